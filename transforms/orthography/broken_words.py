"""Joining the words that were broken at the end of a line."""

import re
from collections.abc import Callable, Iterator

from transforms.orthography.edits import Edit
from transforms.orthography.lexicon import LISTED, Lexicon
from transforms.text.folding import fold

# The hyphen comes first, which lets the search skip ahead.
_BROKEN_WORD = re.compile(r"([-‐¬\xad])(?<=[^\W_].)[ \t\r]*\n[ \t]*(?=([^\W_]+(?:-[^\W_]+)*))")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_LONGEST_WORD = 60


def broken_words(text: str, lexicon: Lexicon, frequencies: Callable[[list[str]], list[float]]) -> Iterator[Edit]:
    """`wha-/nau` loses its hyphen; `Kai-/iwi` and `well-/known` keep theirs."""
    if not (matches := list(_BROKEN_WORD.finditer(text))):
        return
    halves = [(_last_word(text, match.start()), match[2]) for match in matches]
    inner = [(left.rpartition("-")[2], right.partition("-")[0]) for left, right in halves]
    rates = iter(frequencies([word for left, right in inner for word in (left + right, left, right)]))
    for match, (left, right), (before, after) in zip(matches, halves, inner, strict=True):
        joined_rate, left_rate, right_rate = next(rates), next(rates), next(rates)
        joined, hyphenated = (lexicon.bare_weight(fold(left + joint + right)) for joint in ("", "-"))
        if match[1] in "¬\xad":
            keep = False
        elif not (before + after).isalpha() or (after[0].isupper() and not before.isupper()):
            keep = True
        elif joined > LISTED or hyphenated:
            keep = hyphenated >= joined
        elif "-" in left + right:
            keep = joined_rate < 1e-5 or min(len(before), len(after)) == 1
        else:
            is_native = lexicon.bare_weight(fold(before)) > LISTED and lexicon.bare_weight(fold(after)) > LISTED
            both_words = min(left_rate, right_rate) > 1e-5 and min(len(before), len(after)) > 2
            keep = (both_words and not joined_rate and not is_native) or (
                is_native and before[0].isupper() and before[-1] == after[0]
            )
            keep |= before.lower() in lexicon.vowels.long
        yield match.start() + keep, match.end(), ""


def _last_word(text: str, end: int) -> str:
    match = _WORD.match(text[max(end - _LONGEST_WORD, 0) : end][::-1])
    return match[0][::-1] if match else ""
