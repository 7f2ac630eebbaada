"""Where a one-worker build spends its time, beside the floor: reading the input and writing the same Parquet."""

import argparse
import importlib
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

import kohinga
from benchmarks.measure import print_table
from schemas.tables import TABLES
from transforms.sinks.parquet import write_table
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import open_snapshot

# A stage's time leaves out that of the stages that it calls.
STAGES = {
    "Read": ["transforms.cleaning.transform:stage_split"],
    "Repair": ["transforms.orthography.repair:Repairer.repair"],
    "Tokenise": ["transforms.cleaning.normaliser:tokenise", "transforms.sinks.part_tables:tokenise"],
    "Language": ["transforms.language.identifier:Identifier.label"],
    "Spelling": ["transforms.cleaning.normaliser:Normaliser.normalise"],
    "Fingerprints": [
        "transforms.cleaning.cleaned_parts:fingerprint_columns",
        "transforms.cleaning.cleaned_parts:find_units",
    ],
    "Staging": ["transforms.cleaning.transform:clean_part", "transforms.staging.read_parts:write_staged"],
    "Duplicates": [
        f"transforms.dedup.transform:{name}" for name in ("find_pairs", "group_pairs", "cluster_group", "settle")
    ],
    "Keys and lemmas": ["transforms.sinks.part_tables:word_columns"],
    "Word classes and names": ["transforms.tagging.tagger:Tagger.annotate"],
    "Senses": ["transforms.senses.model:SenseModel.annotate"],
    "Assembling tables": ["transforms.sinks.transform:write_part"],
    "Writing Parquet": ["transforms.sinks.part_tables:write_table"],
}
REST = "Beam, models and publishing"


class Clock:
    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._stack, self._since = [REST], time.perf_counter()

    def tick(self) -> None:
        now = time.perf_counter()
        self.seconds[self._stack[-1]] += now - self._since  # type: ignore[assignment]
        self._since = now

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any) -> Any:
            self.tick()
            self._stack.append(stage)
            try:
                return function(*arguments)
            finally:
                self.tick()
                self._stack.pop()

        return wraps(function)(run)


def floor(source: Path, corpus: Path) -> float:
    start = time.perf_counter()
    for file in source.iterdir():
        for line in file.read_bytes().splitlines():
            orjson.loads(line)
    seconds, snapshot = time.perf_counter() - start, open_snapshot(corpus)
    for table, labels in (("documents", []), ("tokens", [f.name for f in TABLES["tokens"] if f.type == pa.string()])):
        for name in snapshot.names(table):
            rows, start = read_parquet(snapshot.store, name, None, labels), time.perf_counter()
            with snapshot.store.create("floor.parquet") as out:
                write_table(out, [rows], rows.schema)
            seconds += time.perf_counter() - start
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="a folder of JSON Lines files, such as make_corpus.py writes")
    source, clock = parser.parse_args().input, Clock()
    for stage, places in STAGES.items():
        for place in places:
            module, _, path = place.partition(":")
            owner, _, name = path.rpartition(".")
            holder = getattr(importlib.import_module(module), owner) if owner else importlib.import_module(module)
            setattr(holder, name, clock.timed(stage, getattr(holder, name)))
    with tempfile.TemporaryDirectory() as out:
        kohinga.build(source, out, workers=1)
        clock.tick()
        least = floor(source, Path(out))
    seconds = {
        **{stage: clock.seconds[stage] for stage in (*STAGES, REST)},
        "All": clock.seconds.total(),
        "Floor": least,
    }
    print_table(
        ["Stage", "Seconds", "÷ floor"],
        [[stage, f"{spent:.1f}", f"{spent / least:.2f}"] for stage, spent in seconds.items()],
    )


if __name__ == "__main__":
    main()
