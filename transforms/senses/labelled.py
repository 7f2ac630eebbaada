"""Files of uses, a row each: `word`, `sense`, and either `left`, `target` and `right` or a whole `sentence`."""

import csv
import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transforms.text.decoding import read_text
from transforms.text.folding import HYPHENS, fold
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

UNCLEAR = "unclear"


@dataclass(frozen=True)
class Example:
    word: str
    sense: str  # Empty if it is unlabelled or unclear.
    left: str
    target: str
    right: str


def read_examples(file: Path) -> Iterator[Example]:
    for row in csv.DictReader(io.StringIO(unicodedata.normalize("NFC", read_text(file))), delimiter="\t"):
        sense = "" if row["sense"] == UNCLEAR else row["sense"]
        yield Example(row["word"], sense, row["left"], row["target"], row["right"])


def tokens_of(examples: Sequence[Example]) -> tuple[Tokens, np.ndarray, np.ndarray, np.ndarray]:
    """A document an example, with each target's first token, length in tokens, and place in a hyphenated token."""
    lefts = [e.left if e.left.endswith(tuple(HYPHENS)) else f"{e.left} " for e in examples]
    rights = [e.right if e.right.startswith(tuple(HYPHENS)) else f" {e.right}" for e in examples]
    tokens = tokenise([left + e.target + right for left, e, right in zip(lefts, examples, rights, strict=True)])
    first, length, place = np.zeros((3, len(examples)), np.int64)
    for row, (left, example) in enumerate(zip(lefts, examples, strict=True)):
        own = slice(*tokens.documents[row : row + 2])
        first[row] = own.start + np.searchsorted(tokens.end[own], len(left), "right")
        length[row] = own.start + np.searchsorted(tokens.start[own], len(left) + len(example.target)) - first[row]
        place[row] = fold(left[tokens.start[first[row]] :]).count("-")
    return tokens, first, length, place
