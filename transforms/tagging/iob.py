"""Names as spans, and as IOB tags."""

from collections.abc import Sequence

import numpy as np

OUTSIDE = "O"
_OUTSIDE_SPELLINGS = ("O", "o", "0", "_", "-", "")


def standard_tag(tag: str) -> str:
    """`b-per` gives `B-PER`, and a bare type is inside a name. The Kīkamba paper prints `O` as a zero."""
    tag = tag.upper()
    if tag in _OUTSIDE_SPELLINGS:
        return OUTSIDE
    if tag[1:2] in ("-", "_") and tag[0] in "BISUEL":
        return ("B-" if tag[0] in "BSU" else "I-") + tag[2:]
    return f"I-{tag}"


def spans_of(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """Start, end and type of each name, from IOB1 or IOB2."""
    spans: list[tuple[int, int, str]] = []
    for place, tag in enumerate(tags):
        if tag.startswith("I-") and spans and spans[-1][1:] == (place, tag[2:]):
            spans[-1] = (spans[-1][0], place + 1, tag[2:])
        elif tag != OUTSIDE:
            spans.append((place, place + 1, tag[2:]))
    return spans


def to_iob2(tags: Sequence[str]) -> list[str]:
    result = list(tags)
    for start, _, name_type in spans_of(tags):
        result[start] = f"B-{name_type}"
    return result


def repair(codes: np.ndarray, sentences: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """`to_iob2` over a batch of codes, in place. Every `I-` tag in `tags` has its `B-` tag there too."""
    opener = np.array([tags.index(f"B-{tag[2:]}") if tag.startswith("I-") else code for code, tag in enumerate(tags)])
    inside = np.flatnonzero((opener != np.arange(len(tags)))[codes])
    first = np.zeros(len(codes) + 1, np.bool_)
    first[sentences] = True
    stray = inside[first[inside] | (opener[codes[inside - 1]] != opener[codes[inside]])]
    codes[stray] = opener[codes[stray]]
    return codes
