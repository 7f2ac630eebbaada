"""Changing a batch of texts while remembering where each character came from."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from transforms.arrays import offsets_of
from transforms.kernels import kernel
from transforms.text.characters import Characters
from transforms.text.rewriting import splice
from transforms.text.tokens import Tokens

Edit = tuple[int, int, str]  # Start, end, and what takes their place.


class EditedTexts:
    """Places are counted through the whole batch."""

    def __init__(self, text: Characters) -> None:
        self.text, self._first_offsets = text, text.offsets
        self._steps: list[np.ndarray] = []  # A row for each change of length: its new span, then its old.

    def apply(self, edits: np.ndarray, forms: Sequence[str]) -> None:
        """Each row of `edits` is a start, an end and a place in `forms`. They are in order and do not overlap."""
        if len(edits):
            (start, end, form), new = np.ascontiguousarray(edits.T), Characters.of(forms)
            self.text = splice(self.text, start, end, form, new)
            shift = offsets_of(growth := np.diff(new.offsets)[form] - (end - start))
            if growth.any():
                self._steps.append(np.column_stack([start + shift[:-1], end + shift[1:], start, end])[growth != 0])

    def apply_to_each(self, chosen: np.ndarray, find: Callable[[str], Iterable[Edit]]) -> None:
        """`find` gives the edits to one text, and is called for those whose flag is set."""
        if not chosen.any():
            return
        forms: dict[str, int] = {}
        edits: list[int] = []
        for base, text in zip(self.text.offsets[:-1][chosen].tolist(), self.text.strings(chosen), strict=True):
            for start, end, form in find(text):
                edits += (base + start, base + end, forms.setdefault(form, len(forms)))
        self.apply(np.array(edits, np.int64).reshape(-1, 3), list(forms))

    def original_spans(self, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Where each token was in its document's first text. A token takes the whole of a change that it ends on."""
        if not self._steps:
            return tokens.start, tokens.end
        now, at_first = (
            np.repeat(own[:-1], np.diff(tokens.documents)) for own in (self.text.offsets, self._first_offsets)
        )
        start, end = tokens.start + now, tokens.end + now
        for moves in reversed(self._steps):
            _trace_back(start, moves, 1)
            _trace_back(end, moves, 0)
        return (start - at_first).astype(np.int32), (end - at_first).astype(np.int32)


@kernel
def _trace_back(places: np.ndarray, moves: np.ndarray, is_start: int) -> None:
    """`places` never fall. One that starts a token is past any text that was taken out just before it."""
    move = -1
    for i in range(len(places)):
        while move + 1 < len(moves) and moves[move + 1, 0] < places[i] + is_start:
            move += 1
        if move >= 0:
            new_start, new_end, old_start, old_end = moves[move, 0], moves[move, 1], moves[move, 2], moves[move, 3]
            inside = min(old_start + places[i] - new_start, old_end)
            places[i] = inside if places[i] < new_end else places[i] - new_end + old_end
