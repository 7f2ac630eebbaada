"""Repairs to printed lines and white space. Each gives edits whose forms are `GAPS`, for the texts that are flagged."""

import numpy as np

from transforms.arrays import offsets_of, owners_of
from transforms.kernels import kernel
from transforms.text.characters import Characters, CharacterTable

GAPS = (" ", "\n", "\n\n", "")  # By the number of line breaks, and then none.
_JOIN, _PARAGRAPH, _NOTHING = 0, 2, 3
_SPACE, _LINE_END, _PAGE_END, _UPPER, _LOWER, _STOP = (1 << bit for bit in range(6))
_SHORT_LINE = 0.7  # Of the usual width.
_NO_EDITS = np.zeros((0, 3), np.int64)
_BLANK, _NEWLINE, _RETURN = map(ord, " \n\r")


def _classify(character: str) -> int:
    return (
        _SPACE * character.isspace()
        | _LINE_END * (character in "\n\r\u2028")
        | _PAGE_END * (character in "\f\u2029")
        | _UPPER * character.isupper()
        | _LOWER * character.islower()
        | _STOP * (character in '.!?:”"’')
    )


_classes_of = CharacterTable(_classify)


def printed_lines(text: Characters, chosen: np.ndarray) -> np.ndarray:
    """Each line break becomes a space, or a blank line where a paragraph or a heading ends."""
    if not chosen.any():
        return _NO_EDITS
    classes = _classes_of(text.points)
    document, start, end, first, last, capitals, small = _measure_lines(text.points, classes, text.offsets, chosen).T
    width, indent, heading = last - first, first - start, (capitals >= 4) & (capitals > 3 * small)
    counts = np.bincount(document)
    counts = counts[counts > 0]
    usual = width[np.lexsort((width, document))][offsets_of(counts)[:-1] + counts // 2][owners_of(offsets_of(counts))]
    this = np.flatnonzero((end[:-1] + 1 == start[1:]) & (document[:-1] == document[1:]))
    following = this + 1
    ends = (classes[last[this] - 1] & _STOP != 0) & (classes[first[following]] & _LOWER == 0)
    ends &= (width[this] < _SHORT_LINE * usual[this]) | (indent[following] > indent[this] + 1)
    gaps = np.where(ends | heading[this] | heading[following], _PARAGRAPH, _JOIN)
    return np.column_stack([end[this], end[this] + 1, gaps])


@kernel
def _measure_lines(points: np.ndarray, classes: np.ndarray, offsets: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each line that is not blank: its text, its span, that span without spaces, and its letters of each case."""
    lines, count = np.empty((len(points) // 2 + len(chosen), 7), np.int64), 0
    for document in range(len(chosen)):
        start, limit = offsets[document], offsets[document + 1]
        while chosen[document] and start < limit:
            end, first, last, capitals, small = start, limit, start, 0, 0
            while end < limit and points[end] != _NEWLINE:
                if not classes[end] & _SPACE:
                    first, last = min(first, end), end + 1
                capitals += classes[end] & _UPPER != 0
                small += classes[end] & _LOWER != 0
                end += 1
            if first < last:
                row = lines[count]
                row[0], row[1], row[2], row[3], row[4], row[5], row[6] = (
                    document,
                    start,
                    end,
                    first,
                    last,
                    capitals,
                    small,
                )
                count += 1
            start = end + 1
    return lines[:count]


def white_space(text: Characters, chosen: np.ndarray) -> np.ndarray:
    """Each run of it becomes one of `GAPS`: none at either end of a text."""
    return _gaps(text.points, _classes_of(text.points), text.offsets, chosen) if chosen.any() else _NO_EDITS


@kernel
def _gaps(points: np.ndarray, classes: np.ndarray, offsets: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    edits, count = np.empty((len(points) // 2 + len(chosen), 3), np.int64), 0
    for document in range(len(chosen)):
        start, limit = offsets[document], offsets[document + 1]
        while chosen[document] and start < limit:
            end, breaks = start, 0
            while end < limit and classes[end] & _SPACE:
                after_return = points[end] == _NEWLINE and end > start and points[end - 1] == _RETURN
                breaks += 2 if classes[end] & _PAGE_END else classes[end] & _LINE_END != 0 and not after_return
                end += 1
            at_edge = start == offsets[document] or end == limit
            if end > start + 1 or (end > start and (at_edge or points[start] not in (_BLANK, _NEWLINE))):
                edits[count, 0], edits[count, 1] = start, end
                edits[count, 2] = _NOTHING if at_edge else min(breaks, _PARAGRAPH)
                count += 1
            start = end + 1
    return edits[:count]
