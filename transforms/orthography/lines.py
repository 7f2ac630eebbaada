"""Repairs to lines: words broken at their ends, printed lines, and white space."""

import re
import statistics
from collections.abc import Callable, Iterator

from transforms.orthography.edits import Edit
from transforms.orthography.lexicon import LISTED, Lexicon
from transforms.text.folding import fold

_BROKEN_WORD = re.compile(r"(?<=[^\W_])([-‐¬\xad])[ \t\r]*\n[ \t]*(?=([^\W_]+(?:-[^\W_]+)*))")
_WORD_END = re.compile(r"[^\W_]+(?:-[^\W_]+)*$")
_SPACE = re.compile(r"^\s+|\s{2,}|[^\S \n]|\s\Z")
# Each choice starts with a plain letter, which lets the search skip ahead.
_MASKS = re.compile(r"h(?<!\wh)ttps?://\S*[\w/]|p(?<!\wp)ic\.twitter\.com/\w+|@(?<![\w@]@)\w{1,15}\b")
_LONGEST_WORD = 60
_SHORT_LINE = 0.7  # Of the usual width.
_STOPS = tuple('.!?:”"’')


def broken_words(text: str, lexicon: Lexicon, frequencies: Callable[[list[str]], list[float]]) -> Iterator[Edit]:
    """`wha-/nau` loses its hyphen; `Kai-/iwi` and `well-/known` keep theirs."""
    matches = list(_BROKEN_WORD.finditer(text))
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
    match = _WORD_END.search(text[max(end - _LONGEST_WORD, 0) : end])
    return match[0] if match else ""


def printed_lines(text: str) -> Iterator[Edit]:
    """Each line break becomes a space, or a blank line where a paragraph or a heading ends."""
    lines = text.split("\n")
    stripped = [line.strip() for line in lines]
    widths = [len(line) for line in stripped if line]
    short = _SHORT_LINE * statistics.median_high(widths or [0])
    headings = [_is_heading(line) for line in stripped]
    place = -1
    for number in range(len(lines) - 1):
        line, following = stripped[number : number + 2]
        place += len(lines[number]) + 1
        if line and following:
            indent, next_indent = (len(raw) - len(raw.lstrip()) for raw in lines[number : number + 2])
            ends = (
                line.endswith(_STOPS) and not following[0].islower() and (len(line) < short or next_indent > indent + 1)
            )
            yield place, place + 1, "\n\n" if ends or headings[number] or headings[number + 1] else " "


def _is_heading(line: str) -> bool:
    capitals = sum(map(str.isupper, line))
    return capitals >= 4 and capitals > 3 * sum(map(str.islower, line))


def white_space(text: str) -> Iterator[Edit]:
    for match in _SPACE.finditer(text):
        gap = match[0].replace("\r\n", "\n")
        breaks = sum(map(gap.count, "\n\r\u2028")) + 2 * sum(map(gap.count, "\f\u2029"))
        at_edge = match.start() == 0 or match.end() == len(text)
        yield *match.span(), "" if at_edge else "\n" * min(breaks, 2) or " "


def masks(text: str) -> Iterator[Edit]:
    for match in _MASKS.finditer(text):
        yield *match.span(), "<user>" if match[0][0] == "@" else "<link>"
