"""A run's progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from transforms import progress

_SECONDS_BETWEEN_LINES = 10


class _Display:
    def __init__(self) -> None:
        self._amounts: dict[str, list[int]] = {}
        self._bar: Any = None
        self._last_line = 0.0
        self._lock = threading.Lock()

    def __call__(self, stage: str, done: int, to_do: int) -> None:
        with self._lock:
            is_new = stage not in self._amounts
            amounts = self._amounts.setdefault(stage, [0, 0])
            amounts[0] += done
            amounts[1] += to_do
            if stage != next(reversed(self._amounts)):
                return
            if sys.stderr.isatty():
                self._draw(stage, is_new, *amounts)
            elif is_new or time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
                self._last_line = time.monotonic()
                print(f"{stage}: {min(amounts[0] / max(amounts[1], 1), 1):.0%}", file=sys.stderr, flush=True)

    def _draw(self, stage: str, is_new: bool, done: int, total: int) -> None:
        from tqdm import tqdm

        if is_new:
            self.close()
            self._bar = tqdm(desc=stage, leave=False, bar_format="{l_bar}{bar}| {elapsed}, {remaining} left")
        self._bar.total, self._bar.n = max(total, done, 1), done
        self._bar.refresh()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def showing_progress(wanted: bool) -> Iterator[None]:
    display = _Display()
    progress.listeners.extend([display] * wanted)
    try:
        yield
    finally:
        if wanted:
            progress.listeners.remove(display)
        display.close()
