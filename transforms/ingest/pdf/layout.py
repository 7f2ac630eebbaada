"""Lines with their places to text: reading order, paragraphs, and no running heads or page numbers."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from transforms.ingest.printed import join_blocks

_EDGE_ROWS = 3  # How many rows at the top and the foot of a page may be furniture.
_NUMBER = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–—\[(|\s]*(?:page |p\. ?|wh[aā]rangi )?(\d{1,4}|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|o|/) ?\d+)?[-–—\])|\s]*"
)


class Line(NamedTuple):
    """In points, from the top left of the page as it is read."""

    text: str
    left: float
    right: float
    top: float
    height: float

    @property
    def bottom(self) -> float:
        return self.top + self.height


def document_text(pages: list[list[Line]]) -> str:
    pages = [in_reading_order(lines) for lines in without_furniture(pages)]
    leading = _leading([pair for lines in pages[:40] for pair in pairwise(lines)]) or 1.0
    return join_blocks(block for lines in pages if lines for block in _paragraphs(lines, leading))


def without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Furniture stands apart at a page's edge, and is a number or recurs in the same place on nearby pages."""
    edges = [_edge_lines(lines) for lines in pages]
    seen: dict[tuple[str, bool], list[tuple[int, Line]]] = defaultdict(list)
    for number, edge in enumerate(edges):
        for line, at_top, _ in edge:
            seen[_pattern(line), at_top].append((number, line))
    furniture = {
        (number, line)
        for places in seen.values()
        for at, (number, line) in enumerate(places)
        if _recurs(number, line, places[max(at - 4, 0) : at + 5], len(pages))
    }
    # A head that changes with the chapter or the day is known by its place, where most others are furniture.
    places_of: dict[tuple[int, int], list[tuple[int, Line]]] = defaultdict(list)
    for number, edge in enumerate(edges):
        for line, _, outermost in edge:
            places_of[round(line.top / 4), round(line.height)].append((number, line))
            if outermost and _is_page_number(line, len(pages)):
                furniture.add((number, line))
    for places in places_of.values():
        if sum(place in furniture for place in places) >= max(4, 0.6 * len(places)):
            furniture.update(places)
    if 2 * sum(len(line.text) for _, line in furniture) > sum(len(line.text) for lines in pages for line in lines):
        # Pages with so little on them, such as slides or cards, are alike because that is their text.
        furniture -= {(at, max(lines, key=lambda line: len(line.text))) for at, lines in enumerate(pages) if lines}
    return [[line for line in lines if (number, line) not in furniture] for number, lines in enumerate(pages)]


def _pattern(line: Line) -> str:
    return "".join(_NUMBER.sub("", line.text).lower().split())


def _is_page_number(line: Line, pages: int) -> bool:
    match = _PAGE_NUMBER.fullmatch(line.text)
    return match is not None and not (len(match[1]) == 4 and match[1].isdigit() and pages < 1000)  # That is a year.


def _recurs(number: int, line: Line, places: list[tuple[int, Line]], pages: int) -> bool:
    """Its numbers must stay the same or keep step with the pages: `Chapter 1` and `Chapter 2` are headings."""
    figures = _NUMBER.findall(line.text[:200])
    matches = set()
    for other_number, other in places:
        distance = other_number - number
        if (
            0 < abs(distance) <= 6
            and abs(other.top - line.top) < line.height
            and abs(other.height - line.height) < line.height / 3
        ):
            steps = {int(b) - int(a) for a, b in zip(figures, _NUMBER.findall(other.text[:200]), strict=False)}
            if steps <= {0, distance} or distance in steps:
                matches.add(other_number)
    return len(matches) >= (2 if pages > 4 else 1)


def _edge_lines(lines: list[Line]) -> list[tuple[Line, bool, bool]]:
    """Lines parted from the rest by a gap or by smaller type: each, if it is at the top, and if it is outermost."""
    ordered = sorted(lines, key=lambda line: line.top)
    found = []
    for at_top, inward in ((True, ordered), (False, ordered[::-1])):
        rows, candidates = 0, []
        for line, following in pairwise(inward):
            candidates.append((line, at_top, rows == 0))
            step, size = abs(following.top - line.top), min(line.height, following.height)
            if step > size / 2:
                rows += 1
                gap = following.top - line.bottom if at_top else line.top - following.bottom
                if gap > 0.6 * size or line.height < 0.88 * following.height:
                    found += candidates
                    candidates = []
                # What lies beyond a wide gap is the page's own text, however alike the pages are.
                if rows == _EDGE_ROWS or gap > 2 * size:
                    break
    return found


def in_reading_order(lines: list[Line], depth: int = 0) -> list[Line]:
    """Columns are read one after another, between the lines that span them."""
    gutter = _gutter(lines) if depth < 8 and len(lines) < 3000 else None
    if gutter is None:
        return _top_down(lines)
    ordered: list[Line] = []
    sides: tuple[list[Line], list[Line]] = ([], [])
    for line in [*sorted(lines, key=lambda line: line.top), None]:
        if line is None or line.left < gutter < line.right:
            for side in sides:
                members = set(side)
                ordered += in_reading_order([other for other in lines if other in members], depth + 1) if side else []
                side.clear()
            ordered += [line] if line else []
        else:
            sides[line.left >= gutter].append(line)
    return ordered


def _gutter(lines: list[Line]) -> float | None:
    """Just left of the first column of prose that has prose beside it. The cells of a table are shorter."""
    prose = [line for line in lines if line.text.count(" ") > 2]
    if len(prose) < 4 or max(line.left for line in prose) < min(line.right for line in prose):
        return None
    by_left: dict[int, list[Line]] = defaultdict(list)
    for line in prose:
        by_left[round(line.left / 4)].append(line)
    for _, column in sorted(by_left.items()):
        gutter = min(line.left for line in column) - 1
        beside = [line for line in prose if line.right <= gutter] if len(column) > 1 else []
        if sum(any(a.top < b.bottom and b.top < a.bottom for b in beside) for a in column[:80]) > 1:
            return gutter
    return None


def _top_down(lines: list[Line]) -> list[Line]:
    """Lines that were drawn one under another stay together, and pieces of one row are joined."""
    runs: list[list[Line]] = []
    for line in lines:
        if runs and -line.height / 2 < line.top - runs[-1][-1].top < 1.7 * line.height:
            runs[-1].append(line)
        else:
            runs.append([line])
    ordered: list[Line] = []
    for run in sorted(runs, key=lambda run: (round(run[0].bottom / 3), run[0].left)):
        for line in run:
            if ordered and abs(line.top - (last := ordered[-1]).top) < line.height / 2 and line.left > last.left:
                ordered[-1] = last._replace(text=f"{last.text} {line.text}", right=line.right)
            else:
                ordered.append(line)
    return ordered


def _leading(pairs: list[tuple[Line, Line]]) -> float | None:
    """The usual step from one line of a paragraph to the next, in heights of its type."""
    steps = sorted(step for above, line in pairs if 0.5 < (step := (line.top - above.top) / line.height) < 2.6)
    return steps[len(steps) // 4] if steps else None


def _paragraphs(lines: list[Line], leading: float) -> list[str]:
    """A paragraph ends at a wider gap than usual, a change of type size, or an indent after a full stop."""
    pairs = list(pairwise(lines))
    widest = 1.25 * ((len(pairs) > 12 and _leading(pairs)) or leading)
    parts = [lines[0].text]
    for above, line in pairs:
        step, height = line.top - above.top, line.height
        resized = abs(height - above.height) > 0.15 * height
        indented = line.left - above.left > 0.6 * height and above.text[-1] in '.!?:"”’'
        parts += ("\0" if step > widest * height or step < 0 or resized or indented else "\n", line.text)
    return "".join(parts).split("\0")
