"""Uses of words, each with the tokens around it. Every method decides from these alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from transforms.text.folding import HYPHENS
from transforms.text.tokens import Tokens

REACH = 20  # Tokens on each side: enough for ten words and their punctuation.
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
    tags: Mapping[str, tuple[np.ndarray, list[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.word)

    def select(self, rows: np.ndarray) -> "Uses":
        tags = {name: (codes[rows], labels) for name, (codes, labels) in self.tags.items()}
        return replace(self, window=self.window[rows], word=self.word[rows], joined=self.joined[rows], tags=tags)


def uses_in(tokens: Tokens, first: np.ndarray, length: np.ndarray, word: np.ndarray, place: np.ndarray) -> Uses:
    """The arguments are those that `Targets.find` returns."""
    steps = np.arange(-REACH, REACH + 1, dtype=np.int32)
    at = first.astype(np.int32)[:, None] + steps
    at[:, REACH + 1 :] += (length[:, None] - 1).astype(np.int32)
    document = np.searchsorted(tokens.documents, first, "right")
    window = tokens.word.take(at, mode="clip") + 1
    window *= (at >= tokens.documents[document - 1, None]) & (at < tokens.documents[document, None])

    forms, joined = ["", *tokens.words], np.zeros(len(first), np.uint8)
    centres = window[:, REACH] * np.int64(REACH) + np.minimum(place, REACH - 1)
    order = np.argsort(centres, kind="stable")
    distinct, starts = np.unique(centres[order], return_index=True)
    numbers: dict[str, int] = {}
    for centre, start, end in zip(distinct.tolist(), starts, [*starts[1:], len(order)], strict=False):
        form, before = divmod(centre, REACH)
        if len(parts := _HYPHEN.split(forms[form])) > 1:
            rows, parts = order[start:end], parts[: before + 1 + REACH]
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
    return Uses(list(distinct_forms), renumbered.take(window), word, joined)
