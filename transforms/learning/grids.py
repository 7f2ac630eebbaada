"""The layouts of labelled files, each read as sentences of lines of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from schemas.errors import UsageError
from transforms.ingest.fields import name_key
from transforms.ingest.tables.rows import read_rows
from transforms.text.decoding import read_text

_HEADINGS = {
    "word": "token, tokens, word, words, form, kupu",
    "pos": "pos, pos tag, pos tags, upos, part of speech, word class",
    "xpos": "xpos",
    "ner": "ner, ner tag, ner tags, ner category, entity, named entity, iob, bio",
    "tag": "tag, tags, label",
    "sentence": "sentence, sentence id, sentence number, sent id, sent",
}
_ROLE_OF = {name_key(name): role for role, names in _HEADINGS.items() for name in names.split(", ")}
_CONLLU_COLUMNS = {"word": 1, "pos": 3, "xpos": 4, "ner": 9}
_COMMENT = re.compile(r"#\s*(\w[\w .-]*=|new(doc|par)\b)|# \S+ \S+ \S+ \S")
_LINES_TO_TELL = 2000  # Spread through the file, these show its layout.
_BREAK = re.compile(r"\s*(<utt>|</?s>|-DOCSTART-.*)?\s*")
_MUST_QUOTE = re.compile(r'"(""|[^"]*[,;][^"]*)"')
_SLASHED = re.compile(r"(.+)/([^/]+)")


@dataclass(frozen=True)
class Line:
    number: int
    locator: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Grid:
    sentences: list[list[Line]]
    columns: dict[str, int]  # Where `word`, `pos`, `xpos` and `ner` are, if the file says.


def is_spreadsheet(file: Path) -> bool:
    return file.suffix.lower() in (".xlsx", ".xlsm", ".csv")


def grid_of(file: Path) -> Grid:
    grid = _spreadsheet(file) if is_spreadsheet(file) else _text(file)
    if not grid.sentences:
        raise UsageError(f"{file} holds no labelled sentences")
    return grid


def _text(file: Path) -> Grid:
    lines = enumerate(re.split(r"\r\n?|\n", read_text(file)), 1)
    filled = [(number, text) for number, text in lines if not _BREAK.fullmatch(text)]
    plain = [(number, text) for number, text in filled if "\t" in text.strip() or not _COMMENT.match(text)]
    if not plain:
        return Grid([], {})
    sample = [text for _, text in plain[:: len(plain) // _LINES_TO_TELL + 1]]
    if file.suffix.lower() == ".conllu" or _mostly(re.match(r"[\d.-]+(\t[^\t]*){9}$", text) for text in sample):
        return Grid(_runs(_conllu(file, filled)), _CONLLU_COLUMNS)
    items = [item for text in sample for item in text.split()]
    if sum(map(bool, map(_SLASHED.fullmatch, items))) > 0.6 * len(items):
        return Grid([_slashed(file, number, text) for number, text in plain], {})
    if _mostly("\t" in text.strip() for text in sample):
        rows = [(number, _unquoted([cell.strip() for cell in text.split("\t")])) for number, text in plain]
    elif _mostly(len(text.split()) > 1 for text in sample):
        rows = [(number, text.split()) for number, text in plain]
    else:
        return _spreadsheet(file)
    return _columns(file, [Line(number, f"line {number}", cells) for number, cells in rows if any(cells)])


def _mostly(tests: Iterable[object]) -> bool:
    counts = Counter(map(bool, tests))
    return counts[True] > counts[False]


def _unquoted(cells: list[str]) -> list[str]:
    """A spreadsheet quotes every cell, or just commas and quotes. Any other quotation mark is text."""
    every = all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells)
    return [cell[1:-1].replace('""', '"') if every or _MUST_QUOTE.fullmatch(cell) else cell for cell in cells]


def _conllu(file: Path, lines: Sequence[tuple[int, str]]) -> Iterator[Line]:
    """Lines are renumbered so that only the end of a sentence leaves a gap."""
    count = previous = 0
    for number, text in lines:
        cells = [cell.strip() for cell in text.strip().split("\t")]
        if text.lstrip().startswith("#") or re.fullmatch(r"\d+[-.]\d+", cells[0]):
            continue
        if len(cells) != 10 or not cells[0].isdecimal():
            raise UsageError(f"{file}, line {number}: CoNLL-U has a number and nine more columns, parted by tabs")
        count, previous = count + 1 + (int(cells[0]) <= previous), int(cells[0])
        name = re.search(r"(?:^|\|)(?:NER|NE|name)=([^|]*)", cells[9], re.IGNORECASE)
        yield Line(count, f"line {number}", [*cells[:9], name[1] if name else ""])


def _slashed(file: Path, number: int, text: str) -> list[Line]:
    """The last slash parts word from tag, so `3/4/CD` and `//SYM` are read as meant."""
    lines = []
    for item in text.split():
        if not (match := _SLASHED.fullmatch(item)):
            raise UsageError(f"{file}, line {number}: {item[:40]!r} is not word/TAG")
        lines.append(Line(number, f"line {number}", match.groups()))
    return lines


def _spreadsheet(file: Path) -> Grid:
    rows = list(read_rows(file, optional=_ROLE_OF))
    if not rows:
        return Grid([], {})
    header = Line(rows[0].number - 1, f"above {rows[0].locator}", list(rows[0].cells))
    lines = [Line(row.number, row.locator, [cell.strip() for cell in row.cells.values()]) for row in rows]
    # The first row was taken for a header. It is one, unless its last cell turns up again as a tag.
    is_data = any(line.cells[-1] == header.cells[-1] for line in lines)
    return _columns(file, [header, *lines] if is_data or _roles(header) else lines)


def _roles(line: Line) -> dict[str, int]:
    """What each column holds, if the line is a header. Some tagsets call a word class `WORD` or `TAG`."""
    roles = {
        _ROLE_OF[key]: at for at, cell in reversed([*enumerate(line.cells)]) if (key := name_key(cell)) in _ROLE_OF
    }
    if "word" not in roles or not roles.keys() - {"word", "sentence"}:
        return {}
    return {"pos": roles["tag"], "ner": roles["tag"], **roles} if "tag" in roles else roles


def _columns(file: Path, lines: list[Line]) -> Grid:
    at, roles = next(((at, roles) for at, line in enumerate(lines[:12]) if (roles := _roles(line))), (-1, {}))
    header, lines = lines[at].cells if roles else (), lines[at + 1 :]
    if not lines:
        return Grid([], {})
    if not roles and len({name_key(cell) for cell in lines[0].cells} & _ROLE_OF.keys()) > 1:
        raise UsageError(f"{file}, {lines[0].locator}: the header needs a `token` column, and `pos`, `ner` or `tag`")
    if roles:
        width = len(header)
        lines = [line for line in lines if line.cells != header]
    else:
        width = Counter(
            max(at for at, cell in enumerate(line.cells, 1) if cell or at == 1) for line in lines
        ).most_common(1)[0][0]
    if width < 2:
        raise UsageError(f"{file}, {lines[0].locator}: expected a word and its tag")
    for line in lines:
        if len(line.cells) < width or any(line.cells[width:]):
            raise UsageError(f"{file}, {line.locator}: expected {width} columns, and found {len(line.cells)}")
    lines = [
        line if len(line.cells) == width else Line(line.number, line.locator, line.cells[:width]) for line in lines
    ]
    if "sentence" in roles:
        return Grid(_by_sentence_column(lines, roles["sentence"]), roles)
    runs = _runs(lines)
    return Grid(runs if len(runs) != 1 else _by_full_stops(lines, roles.get("word", 0)), roles)


def _runs(lines: Iterable[Line]) -> list[list[Line]]:
    """An empty line ends a sentence."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or runs[-1][-1].number + 1 != line.number:
            runs.append([])
        runs[-1].append(line)
    return runs


def _by_sentence_column(lines: Iterable[Line], column: int) -> list[list[Line]]:
    """A cell left empty repeats the one above."""
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or line.cells[column] not in ("", runs[-1][0].cells[column]):
            runs.append([])
        runs[-1].append(line)
    return runs


def _by_full_stops(lines: Iterable[Line], column: int) -> list[list[Line]]:
    runs: list[list[Line]] = []
    for line in lines:
        if not runs or (runs[-1][-1].cells[column] in (".", "?", "!") and line.cells[column][:1].isalnum()):
            runs.append([])
        runs[-1].append(line)
    return runs
