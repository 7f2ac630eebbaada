"""Reading labelled sentences: CoNLL-U, a token a line, `word/TAG` lines, and spreadsheets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from schemas.errors import UsageError
from transforms.learning.grids import Grid, Line, grid_of, is_spreadsheet
from transforms.tagging import iob
from transforms.text.tokens import Tokens

MOST_TAGS = 500
_NAME_TAG = re.compile(r"[BIESUL][-_]\w.*|[O0]", re.IGNORECASE)


@dataclass(frozen=True)
class Sentence:
    forms: Sequence[str]
    tags: Sequence[str]
    pos: Sequence[str] | None = None  # Beside the tags of names, where the file has both.


def tokens_of(sentences: Sequence[Sentence]) -> Tokens:
    return Tokens.of_sentences([sentence.forms for sentence in sentences])


def tags_of(sentences: Sequence[Sentence]) -> list[str]:
    return [tag for sentence in sentences for tag in sentence.tags]


def read_labelled(file: Path, kind: str, xpos: bool = False) -> list[Sentence]:
    """The file's parts of speech or, for the kind `ner`, its names in IOB2."""
    grid = grid_of(file)
    column_of = grid.columns or _columns_by_content(file, grid)
    if "xpos" in column_of and (xpos or "pos" not in column_of or not _has_values(grid, column_of["pos"])):
        column_of = {**column_of, "pos": column_of["xpos"]}
    if kind not in column_of or not _has_values(grid, column_of[kind]):
        raise UsageError(f"{file} holds no {'part-of-speech tags' if kind == 'pos' else 'name tags, such as B-PER'}")
    sentences = [_sentence(file, lines, column_of, kind) for lines in grid.sentences]
    if (count := len(set(tags_of(sentences)))) > MOST_TAGS:
        raise UsageError(f"{file} has {count:,} different tags, and the limit is {MOST_TAGS}; do the words come first?")
    return _in_one_case(sentences) if kind == "pos" and is_spreadsheet(file) else sentences


def _in_one_case(sentences: list[Sentence]) -> list[Sentence]:
    """A drop-down list lets `verb` be typed for `VERB`. Each tag takes its commonest spelling."""
    spelling_of = {tag.casefold(): tag for tag, _ in reversed(Counter(tags_of(sentences)).most_common())}
    return [Sentence(sentence.forms, [spelling_of[tag.casefold()] for tag in sentence.tags]) for sentence in sentences]


def read_forms(file: Path) -> list[list[str]]:
    """The sentences of a labelled file, whatever its labels."""
    grid = grid_of(file)
    word = (grid.columns or _columns_by_content(file, grid))["word"]
    return [[unicodedata.normalize("NFC", line.cells[word]) for line in lines] for lines in grid.sentences]


def _sentence(file: Path, lines: Sequence[Line], column_of: dict[str, int], kind: str) -> Sentence:
    def column(role: str) -> list[str]:
        return [unicodedata.normalize("NFC", line.cells[column_of[role]]) for line in lines]

    forms, tags = column("word"), column(kind)
    for line, form, tag in zip(lines, forms, tags, strict=True):
        if not form:
            raise UsageError(f"{file}, {line.locator}: the word is missing")
        if kind == "pos" and tag in ("", "_"):
            raise UsageError(f"{file}, {line.locator}: {form!r} has no tag")
        if _is_malformed(tag, kind):
            raise UsageError(f"{file}, {line.locator}: {tag!r} is not a tag; it has a space, or lacks a type")
    if kind == "pos":
        return Sentence(forms, tags)
    pos = column("pos") if "pos" in column_of else [""]
    return Sentence(forms, iob.to_iob2([*map(iob.standard_tag, tags)]), None if {"", "_"} & set(pos) else pos)


@lru_cache(maxsize=4096)
def _is_malformed(tag: str, kind: str) -> bool:
    return bool(re.search(r"\s", tag)) or (kind == "ner" and iob.standard_tag(tag) in ("B-", "I-", "I-B", "I-I"))


def _has_values(grid: Grid, column: int) -> bool:
    return any(line.cells[column] not in ("", "_") for lines in grid.sentences for line in lines)


def _columns_by_content(file: Path, grid: Grid) -> dict[str, int]:
    """With no header: perhaps the token's number, then the word, then its part of speech, its name tag or both."""
    columns = list(zip(*(line.cells for lines in grid.sentences for line in lines), strict=True))
    word = int(len(columns) > 2 and all(map(str.isdigit, columns[0])))
    others = range(word + 1, len(columns))
    named = {at: sum(n for tag, n in Counter(columns[at]).items() if _NAME_TAG.fullmatch(tag)) for at in others}
    names = [at for at in others if named[at] > 0.7 * len(columns[at])]
    rest = [at for at in others if at not in names]
    if len(rest) > 1:
        raise UsageError(f"{file}: more than one column could hold the tags; add a header, such as: word lemma pos")
    return {"word": word, "pos": (rest or names)[0], **({"ner": names[-1]} if names else {})}
