"""From a split of the input to staged parts of records, as they were written."""

from schemas.records import Reject
from transforms import progress
from transforms.ingest.reading import read_split
from transforms.ingest.record_tables import record_batches, records_table, rejects_table
from transforms.ingest.splits import Split
from transforms.staging.job import Job, split_key
from transforms.staging.parts import Part, StagedSplit, write_staged
from transforms.staging.withdrawal import digests_of


def stage_split(job: Job, source: int, split: Split) -> StagedSplit:
    staged = StagedSplit.find(job.store, key := split_key(job, split), source)
    unreported = split.size
    if staged is None or not set(staged.withdrawals) <= digests_of(job.recipe.withdrawn):
        folder = StagedSplit(key, source, (), 0).folder
        parts: list[Part] = []
        rejects: list[Reject] = []
        for records in record_batches(read_split(split), rejects):
            parts.append(Part(f"{folder}/{len(parts)}", len(records), sum(len(record.text) for record in records)))
            write_staged(job.store, parts[-1].records_file, records_table(records, split.source.name))
            progress.report("Reading", step := min(parts[-1].characters, unreported))
            unreported -= step
        staged = StagedSplit(key, source, tuple(parts), len(rejects))
        if rejects:
            write_staged(job.store, staged.rejects_file, rejects_table(rejects))
        staged.save(job.store)
    progress.report("Reading", unreported)
    return staged
