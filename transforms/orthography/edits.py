"""Changing a text while remembering where each character came from."""

from collections.abc import Iterable, Mapping

import numpy as np

from transforms.text.tokens import Tokens

Edit = tuple[int, int, str]  # Start, end, and what takes their place.


class EditedText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.steps: list[list[tuple[int, int, int, int]]] = []  # Each change of length: its new span, then its old.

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
            self.steps.append(moves)


def original_spans(tokens: Tokens, edited: Mapping[int, EditedText]) -> tuple[np.ndarray, np.ndarray]:
    """Where each token was in its document's first text. A token takes the whole of a change that it ends on."""
    starts, ends = tokens.start.copy(), tokens.end.copy()
    for back in range(1, 1 + max((len(text.steps) for text in edited.values()), default=0)):
        steps = {document: text.steps[-back] for document, text in edited.items() if len(text.steps) >= back}
        # With the document's number in the high bits, one search serves the whole batch.
        moves = np.array([move for step in steps.values() for move in step], np.int64)
        moves += np.repeat(np.fromiter(steps, np.int64) << 32, [len(step) for step in steps.values()])[:, None]
        new_start, new_end, old_start, old_end = np.ascontiguousarray(moves.T)
        touched = np.zeros(len(tokens.documents), np.bool_)
        touched[list(steps)] = True
        own = np.flatnonzero(touched[tokens.document])
        base = tokens.document[own].astype(np.int64) << 32
        for places, is_start in ((starts, 1), (ends, 0)):
            place = places[own] + base
            move = np.searchsorted(new_start, place + is_start) - 1
            inside = np.minimum(old_start[move] + place - new_start[move], old_end[move])
            places[own] = np.where(place < new_end[move], inside, place - new_end[move] + old_end[move]) - base
    return starts, ends
