"""What a run did."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import Snapshot

_REASONS_SHOWN = 6


@dataclass(frozen=True)
class Summary:
    """`read` is the sum of `kept`, `duplicate`, `other_language` and `rejected`. `words` are the kept documents'."""

    folder: str
    read: int
    kept: int
    duplicate: int
    other_language: int
    rejected: int
    withdrawn: int
    words: int
    seconds: float
    is_new: bool  # False if the snapshot was already up to date.
    changes: dict[str, Any] | None  # Since the snapshot before.
    reasons: list[tuple[int, str]]  # How many rejects each reason has, with an example.

    def __str__(self) -> str:
        names = [
            "read",
            "kept",
            "duplicate",
            "other_language",
            "rejected",
            *["withdrawn"] * bool(self.withdrawn),
            "words",
        ]
        lines = [f"{name.replace('_', ' '):<15}{getattr(self, name):>13,}" for name in names]
        lines.append(f"{'time':<15}{self.seconds:>11.1f} s")
        if self.reasons:
            lines += ["", "Rejected (the rejects table has them all):"]
            lines += [f"{count:>9,}  {example}" for count, example in self.reasons[:_REASONS_SHOWN]]
        if not self.is_new:
            lines += ["", "Nothing has changed, so there is no new snapshot."]
        elif self.changes:
            counts = (
                f"{self.changes[name]:,} {name.replace('_', ' ')}"
                for name in ("added", "removed", "edited", "status_changed")
            )
            lines += ["", f"Documents: {', '.join(counts)}."]
            lines += [
                f"Changed {name}: {', '.join(self.changes[name])}."
                for name in ("settings", "models")
                if self.changes[name]
            ]
        return "\n".join([*lines, "", f"The corpus is in {self.folder}/current"])


def summarise(snapshot: Snapshot, is_new: bool, seconds: float) -> Summary:
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for name in snapshot.names("rejects"):
        rejects = read_parquet(snapshot.store, name, ["path", "locator", "reason"])
        first = [(column, "first") for column in ("path", "locator")]
        for row in rejects.group_by("reason", use_threads=False).aggregate([*first, ([], "count_all")]).to_pylist():
            kind, place = row["reason"].partition(": ")[0], f"{row['path_first']} {row['locator_first']}".strip()
            counts[kind] += row["count_all"]
            examples.setdefault(kind, f"{row['reason']} (first: {place})")
    reasons = [(count, examples[kind]) for kind, count in counts.most_common()]
    changes = snapshot.manifest["changes"] if is_new else None
    return Summary(
        snapshot.store.root,
        **snapshot.manifest["counts"],
        seconds=seconds,
        is_new=is_new,
        changes=changes,
        reasons=reasons,
    )
