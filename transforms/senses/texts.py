"""Unlabelled text to learn from: a built corpus, a table of uses, or plain text with a document a line."""

import unicodedata
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from schemas.errors import UsageError
from transforms.senses.labelled import read_examples
from transforms.senses.lexicon import Lexicon
from transforms.senses.rows import TABLE_SUFFIXES
from transforms.senses.targets import Targets
from transforms.senses.uses import Uses, uses_in
from transforms.sinks.corpus import table_files
from transforms.text.decoding import read_text
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

_BATCH_CHARACTERS = 4_000_000


def paths_of(given: str | PathLike[str] | Sequence[str | PathLike[str]]) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [Path(path) for path in given]


def parts_in(paths: Sequence[Path]) -> list[Path]:
    """The files that hold the text."""
    for path in paths:
        if not path.exists():
            raise UsageError(f"{path} does not exist")
    return [Path(part) for path in paths for part in (table_files(path, "documents") if path.is_dir() else [path])]


def documents_in(part: Path) -> list[str]:
    if part.suffix == ".parquet":
        if not {"text", "status"} <= set(pq.read_schema(part).names):
            raise UsageError(f"{part} is not part of a corpus; make one of it with `kohinga build`")
        return pq.read_table(part, columns=["text"], filters=[("status", "=", "kept")])["text"].to_pylist()
    if part.suffix.lower() in TABLE_SUFFIXES:
        return [example.text for example in read_examples(part)]
    return unicodedata.normalize("NFC", read_text(part)).splitlines()


def batches_in(parts: Sequence[Path]) -> Iterator[Tokens]:
    for part in parts:
        documents = documents_in(part)
        batch = np.cumsum([len(document) for document in documents]) // _BATCH_CHARACTERS
        for rows in np.split(np.arange(len(documents)), np.flatnonzero(np.diff(batch)) + 1):
            yield tokenise([documents[row] for row in rows.tolist()])


def uses_by_batch(parts: Sequence[Path], lexicon: Lexicon) -> Iterator[Uses]:
    targets = Targets(lexicon.spellings)
    for tokens in batches_in(parts):
        yield uses_in(tokens, targets.find(tokens))


def sample_uses(parts: Sequence[Path], lexicon: Lexicon, most: int) -> Uses:
    """All uses of each word, or `most` of them drawn evenly from the whole text."""
    random = np.random.default_rng(0)
    kept, lots = uses_in(tokenise([]), Targets({}).find(tokenise([]))), np.zeros(0)
    for number, uses in enumerate(uses_by_batch(parts, lexicon)):
        uses.document[:] += number << 32
        kept, lots = Uses.concatenated([kept, uses]), np.concatenate([lots, random.random(len(uses))])
        order = np.lexsort((lots, kept.word))
        rank = np.arange(len(order)) - np.searchsorted(kept.word[order], kept.word[order])
        rows = np.sort(order[rank < most])
        kept, lots = kept.select(rows), lots[rows]
    return kept
