"""Changing a text while remembering where each character came from."""

from collections.abc import Iterable

import numpy as np

Edit = tuple[int, int, str]  # Start, end, and what takes their place.


class EditedText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._steps: list[np.ndarray] = []

    def apply(self, edits: Iterable[Edit]) -> None:
        """`edits` are in order and do not overlap."""
        parts: list[str] = []
        moves, done, shift = [(0, 0, 0, 0)], 0, 0
        for start, end, replacement in edits:
            parts += (self.text[done:start], replacement)
            if growth := len(replacement) - (end - start):
                moves.append((start + shift, end + shift + growth, start, end))
            done, shift = end, shift + growth
        if parts:
            self.text = "".join([*parts, self.text[done:]])
        if len(moves) > 1:
            self._steps.append(np.array(moves).T)

    @property
    def moved(self) -> bool:
        return bool(self._steps)

    def original_spans(self, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where these spans were in the first text. A span takes the whole of a change that it ends on."""
        for new_start, new_end, old_start, old_end in reversed(self._steps):
            move = np.searchsorted(new_start, start, "right") - 1
            inside = np.minimum(old_start[move] + start - new_start[move], old_end[move])
            start = np.where(start < new_end[move], inside, start - new_end[move] + old_end[move])
            move = np.searchsorted(new_start, end, "left") - 1
            inside = np.minimum(old_start[move] + end - new_start[move], old_end[move])
            end = np.where(end < new_end[move], inside, end - new_end[move] + old_end[move])
        return start, end
