"""Withdrawing records at their owners' request."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from beam_jobs import withdraw as job
from beam_jobs.runner import check_runner, is_dry_run, use_file_systems
from kohinga.progress_bars import showing_progress
from schemas.errors import KohingaError, UsageError
from schemas.paths import AnyPath
from schemas.recipe import Withdrawn
from transforms.staging.catalogue import id_texts
from transforms.staging.withdrawal import by_authors
from transforms.storage.snapshots import Snapshot, open_snapshot, read_identity

_COLUMNS = ["id", "source", "author", "date", "title", "path", "status", "duplicate_of"]
_ROWS_SHOWN = 20
Values = str | Sequence[str]


@dataclass(frozen=True)
class Withdrawal:
    """Tables of `id`, `source`, `author`, `date`, `title`, `path`, `status` and `duplicate_of`."""

    removed: pa.Table
    copies_left: pa.Table  # Other people's copies of the removed texts.
    lost_snapshots: list[str]  # Made by another release or with models now gone, so deleted and not rewritten.
    entries: Withdrawn
    done: bool = False

    def __str__(self) -> str:
        lines = [
            f"{'Removed' if self.done else 'This will remove'} {len(self.removed):,} documents:",
            *_listing(self.removed),
        ]
        if len(self.copies_left):
            lines += [
                "",
                f"{len(self.copies_left):,} copies by other people stay:",
                *_listing(self.copies_left, limit=None),
            ]
        if self.lost_snapshots:
            lines += ["", f"These old snapshots cannot be rewritten, and go whole: {', '.join(self.lost_snapshots)}"]
        if self.done:
            lines += [
                "",
                "This corpus remembers it. To keep them out of a new one, add to the recipe:",
                "",
                "[withdrawn]",
            ]
            lines += [f"{name} = {json.dumps(values, ensure_ascii=False)}" for name, values in self.entries if values]
        return "\n".join(lines)


def _listing(table: pa.Table, limit: int | None = _ROWS_SHOWN) -> list[str]:
    rows = table.select(["id", "status", "source", "date", "author", "title"])[:limit].to_pylist()
    lines = ["  " + "  ".join(repr(value)[1:-1][:60] for value in row.values() if value) for row in rows]
    return lines + [f"  and {len(table) - len(rows):,} more"] * (len(table) > len(rows))


def withdraw(
    corpus: AnyPath,
    *,
    ids: Values = (),
    authors: Values = (),
    sources: Values = (),
    confirm: Callable[[Withdrawal], bool] | None = None,
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    progress: bool = False,
) -> Withdrawal:
    """Remove records for good. `confirm` is shown the plan first, and may decline it."""
    given = {"ids": ids, "authors": authors, "sources": sources}
    asked = Withdrawn(
        **{name: (values,) if isinstance(values, str) else tuple(values) for name, values in given.items()}
    )
    if asked == Withdrawn():
        raise UsageError("say what to withdraw, with --id, --author or --source")
    if is_dry_run(beam_options):
        raise UsageError("a withdrawal has no dry run; leave out --yes to see what it would remove")
    use_file_systems(beam_options)
    store = open_snapshot(corpus).store
    check_runner(beam_options, [store.root])
    with store.locked():
        current = open_snapshot(corpus)
        plan = _plan(current, asked)
        job.check_servers(store)
        if confirm and not confirm(plan):
            return plan
        with showing_progress(progress):
            after = job.withdraw(current, plan.entries, workers, beam_options).table("documents", _COLUMNS)
    return replace(plan, copies_left=after.filter(pc.is_in(after["id"], plan.copies_left["id"])), done=True)


def _plan(current: Snapshot, asked: Withdrawn) -> Withdrawal:
    snapshots = job.current_first(current)
    removed, copies, lost, ids, fingerprints = [], [], [], set(asked.ids), set()
    known: dict[str, set[str]] = {"sources": set(), "authors": set()}
    for snapshot in snapshots:
        table = snapshot.table("documents", _COLUMNS)
        cluster = pc.coalesce(table["duplicate_of"], table["id"])
        by_id = _among(cluster, cluster.filter(_among(table["id"], asked.ids)))
        going = by_id | _among(table["source"], asked.sources) | by_authors(table["author"], asked.authors)
        removed.append(table.filter(going))
        copies.append(table.filter(_among(cluster, cluster.filter(going)) & ~going))
        ids.update(table["id"].filter(by_id).to_pylist())
        known["sources"].update(source["source"] for source in snapshot.manifest["sources"])
        known["authors"].update(table["author"].drop_null().unique().to_pylist())
        if (catalogue := job.catalogue_of(snapshot, Withdrawn())) is None:
            if snapshot is current:
                raise KohingaError(
                    "Kohinga or a model has changed since this corpus was built: refresh it, then withdraw"
                )
            lost.append(snapshot.folder)
        elif by_id.any() and len(catalogue):
            staged = catalogue.read(["id", "fingerprint"])
            numbers = staged["id"].to_numpy()
            chosen = _among(id_texts(numbers, catalogue.repeats(numbers)), sorted(ids))
            fingerprints.update(id_texts(staged["fingerprint"].to_numpy()[chosen]).to_pylist())
    everything = pa.concat_tables(removed)
    everything = everything.take(np.sort(np.unique(everything["id"].to_numpy(), return_index=True)[1]))
    _check_found(asked, everything, known, Withdrawn(**read_identity(current.store)["withdrawn"]))
    return Withdrawal(everything, copies[0], lost, asked | Withdrawn(ids=tuple(ids), fingerprints=tuple(fingerprints)))


def _among(column: pa.ChunkedArray, values: Sequence[str] | pa.ChunkedArray) -> np.ndarray:
    wanted = values if isinstance(values, pa.ChunkedArray) else pa.array(values, pa.string())
    return pc.is_in(column, wanted).to_numpy(zero_copy_only=False)


def _check_found(asked: Withdrawn, found: pa.Table, known: dict[str, set[str]], earlier: Withdrawn) -> None:
    """A slip of the finger must not pass for a withdrawal. An earlier one may be run again, to finish it."""
    exists = {
        "ids": lambda value: _among(found["id"], [value]).any(),
        "authors": lambda value: by_authors(found["author"], (value,)).any(),
        "sources": lambda value: value in known["sources"],
    }
    for kind, test in exists.items():
        for value in getattr(asked, kind):
            if not test(value) and value not in getattr(earlier, kind):
                names = sorted(known.get(kind, ()))
                near = [name for name in names if value.lower() in name.lower()][:5] or get_close_matches(
                    value, names, 3
                )
                hint = f"; did you mean {' or '.join(map(repr, near))}?" if near else ""
                raise UsageError(f"no document has the {kind[:-1]} {value!r}{hint}")
