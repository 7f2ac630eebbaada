"""An evaluation that is one table."""

from dataclasses import dataclass
from typing import Any

from tabulate import tabulate


@dataclass(frozen=True)
class ScoreTable:
    summary: dict[str, Any]
    rows: list[dict[str, Any]]

    def as_json(self) -> dict[str, Any]:
        return {**self.summary, "groups": self.rows}

    def as_text(self) -> str:
        lines = [
            f"{name}: {value:.4g}" if isinstance(value, float) else f"{name}: {value}"
            for name, value in self.summary.items()
        ]
        return "\n".join([*lines, "", tabulate(self.rows, "keys", floatfmt=".4f")])
