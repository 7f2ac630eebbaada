"""Whether two texts are one text, read or printed twice."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from transforms.dedup.fingerprints import fold_points
from transforms.text.batching import batches_of
from transforms.text.characters import Characters

LEAST_SIMILARITY = 0.88
# A misread letter is no difference. Other words are: a short formula may have none, and a long text a few.
SHORT_TEXT_WORDS, DIFFERENT_SHARE = 60, 0.05
_LETTERS_A_MISREADING = 5
_LONGEST_ALIGNED_RUN = 2000
_SHORT_TEXT_LETTERS = 400


class Text(NamedTuple):
    """Folded, with its spaces and without."""

    spaced: str
    letters: str


def texts_of(written: Sequence[str]) -> Iterator[Text]:
    for batch in map(Characters.of, batches_of(written)):
        for folded in Characters(fold_points(batch.points), batch.offsets).strings():
            yield Text(spaced := folded.replace("\0", ""), spaced.replace(" ", ""))


def similarity(first: Text, second: Text) -> float:
    """The share of letters that need no edit, or 0 if these are different documents."""
    letters = max(len(first.letters), len(second.letters))
    spare_edits = (1 - LEAST_SIMILARITY) * letters
    # Aligning the words never takes fewer edits than this, which is far quicker to count.
    if letters <= _SHORT_TEXT_LETTERS and Levenshtein.distance(first.letters, second.letters) > spare_edits:
        return 0.0
    words = first.spaced.split(), second.spaced.split()
    spare_words = DIFFERENT_SHARE * max(min(map(len, words)) - SHORT_TEXT_WORDS, 0)
    edits = 0
    for before, left, right in _differences(*words):
        one, other = "".join(left), "".join(right)
        longest = max(len(one), len(other))
        distance = Levenshtein.distance(one, other) if longest <= _LONGEST_ALIGNED_RUN else longest
        other_clause = before.isdigit() and len(one) == len(other) == 1 and (one + other).isalpha()  # 27(b), 27(c)
        if other_clause or not _is_misreading(left, right, one, other, distance):
            spare_words -= max(len(left), len(right))
        edits += distance
        if spare_words < 0 or edits > spare_edits:
            return 0.0
    return 1 - edits / letters


def _differences(first: list[str], second: list[str]) -> list[tuple[str, list[str], list[str]]]:
    """The runs of words between those that match, each with the word before it."""
    runs, left, right = [], 0, 0
    for a, b, size in Levenshtein.editops(first, second, score_hint=len(first) // 8).as_matching_blocks():
        if a > left or b > right:
            runs.append((first[left - 1] if left else "", first[left:a], second[right:b]))
        left, right = a + size, b + size
    return runs


def _is_misreading(left: list[str], right: list[str], one: str, other: str, distance: int) -> bool:
    if distance == 0:
        return True
    if not (one + other).isalpha():
        for edit in Levenshtein.editops(one, other):
            old = one[edit.src_pos] if edit.tag != "insert" else "0"
            new = other[edit.dest_pos] if edit.tag != "delete" else "0"
            if old.isdigit() and new.isdigit():  # `l897` is a misreading of `1897`; `1898` and `189` are not.
                return False
    if len(left) == len(right) > 1 and all(len(a) == len(b) for a, b in zip(left, right, strict=True)):
        return all(Levenshtein.distance(a, b) <= _allowance(a) for a, b in zip(left, right, strict=True))
    return distance <= max(min(len(left), len(right)), _allowance(min(one, other, key=len)))


def _allowance(word: str) -> int:
    return 1 + max(len(word) - 3, 0) // _LETTERS_A_MISREADING
