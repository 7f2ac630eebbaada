"""Uses of words, each with the tokens around it. Every method decides from these alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from transforms.senses.targets import Found
from transforms.text.columns import codes_of
from transforms.text.folding import HYPHENS, fold
from transforms.text.tokens import Tokens

REACH = 20  # Tokens on each side: enough for ten words and their punctuation.
TAGS = ("pos", "entity")
_HYPHEN = re.compile(f"[{HYPHENS}]")


@dataclass(frozen=True)
class Uses:
    """Use `i` is of word number `word[i]`, and is written `forms[window[i, REACH]]`.

    `forms[0]` is empty, and stands for whatever lies outside the document. A hyphenated token that holds the word is
    spread over its neighbours' places, and `joined[i]` tells whether a hyphen comes before (1) or after (2) the word.
    `tags` may hold the word's `pos` and `entity`, as codes and their labels.
    """

    forms: list[str]
    window: np.ndarray
    word: np.ndarray
    joined: np.ndarray
    document: np.ndarray
    tags: Mapping[str, tuple[np.ndarray, list[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.word)

    def select(self, rows: np.ndarray | slice) -> "Uses":
        tags = {name: (codes[rows], labels) for name, (codes, labels) in self.tags.items()}
        return Uses(self.forms, self.window[rows], self.word[rows], self.joined[rows], self.document[rows], tags)

    @classmethod
    def concatenated(cls, batches: Sequence["Uses"]) -> "Uses":
        """Without their tags."""
        numbers = {"": 0}
        windows = [
            np.array([numbers.setdefault(form, len(numbers)) for form in uses.forms], np.int32)[uses.window]
            for uses in batches
        ]
        return cls(
            list(numbers),
            np.concatenate(windows),
            np.concatenate([uses.word for uses in batches]),
            np.concatenate([uses.joined for uses in batches]),
            np.concatenate([uses.document for uses in batches]),
        )

    @cached_property
    def folded(self) -> list[str]:
        """Each form folded, or empty if it is not a word."""
        return [fold(form) if form[:1].isalnum() else "" for form in self.forms]

    @cached_property
    def distances(self) -> np.ndarray:
        """For each place of each window, how many words away it is: negative on the left, 0 for all but words."""
        is_word = np.array([bool(key) for key in self.folded])[self.window]
        is_word[:, REACH] = True
        counts = np.cumsum(is_word, axis=1, dtype=np.int32)
        return (counts - counts[:, REACH, None]) * is_word

    def near(self, words: int) -> np.ndarray:
        """The windows, with only the words that are so near to the use."""
        return self.window * ((self.distances != 0) & (abs(self.distances) <= words))

    def text(self, use: int, tokens: int = REACH) -> tuple[str, str, str]:
        """What comes before the word, the word, and what follows."""
        forms = [self.forms[form] for form in self.window[use, REACH - tokens : REACH + tokens + 1]]
        before, after = "-" * (self.joined[use] & 1), "-" * (self.joined[use] >> 1)
        return " ".join(forms[:tokens]).strip() + before, forms[tokens], after + " ".join(forms[tokens + 1 :]).strip()


def uses_in(tokens: Tokens, found: Found, columns: Mapping[str, pa.Array] | None = None) -> Uses:
    first, length, word, place = found
    tags = {name: codes_of(columns[name].take(first)) for name in TAGS if columns and name in columns}
    steps = np.arange(-REACH, REACH + 1, dtype=np.int32)
    at = first.astype(np.int32)[:, None] + steps
    at[:, REACH + 1 :] += (length[:, None] - 1).astype(np.int32)
    document = np.searchsorted(tokens.documents, first, "right")
    window = tokens.word.take(at, mode="clip") + 1
    window *= (at >= tokens.documents[document - 1, None]) & (at < tokens.documents[document, None])

    forms, joined = ["", *tokens.words], np.zeros(len(first), np.uint8)
    places = int(place.max(initial=0)) + 1
    centres = window[:, REACH] * np.int64(places) + place
    order = np.argsort(centres, kind="stable")
    distinct, starts = np.unique(centres[order], return_index=True)
    numbers: dict[str, int] = {}
    for centre, start, end in zip(distinct.tolist(), starts, [*starts[1:], len(order)], strict=False):
        form, before = divmod(centre, places)
        if len(parts := _HYPHEN.split(forms[form])) > 1:
            rows, parts = order[start:end], parts[max(0, before - REACH) : before + 1 + REACH]
            before = min(before, REACH)
            inner = np.tile([numbers.setdefault(part, len(forms) + len(numbers)) for part in parts], (len(rows), 1))
            spread = np.hstack([window[rows, before:REACH], inner, window[rows, REACH + 1 :]])
            window[rows] = spread[:, : 2 * REACH + 1]
            joined[rows] = (before > 0) + 2 * (before < len(parts) - 1)
    forms += numbers

    used = np.zeros(len(forms), np.bool_)  # Work on each form is then done only for those near a use.
    used[0] = True
    used[window] = True
    near = [forms[number] for number in np.flatnonzero(used).tolist()]
    distinct_forms = {form: number for number, form in enumerate(dict.fromkeys(near))}
    renumbered = np.zeros(len(forms), np.int32)
    renumbered[used] = np.fromiter(map(distinct_forms.__getitem__, near), np.int32, len(near))
    return Uses(list(distinct_forms), renumbered.take(window), word, joined, document - 1, tags)
