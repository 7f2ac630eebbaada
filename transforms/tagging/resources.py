"""Reading what helps a tagger besides labelled sentences: name lists, and unlabelled text."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow.parquet as pq

from schemas.errors import UsageError
from transforms.ingest.tables import read_table
from transforms.tagging.names import Name
from transforms.text.decoding import read_text
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

MOST_CHARACTERS = 100_000_000
LONGEST_NAME = 20


def read_names(file: Path) -> list[Name]:
    """A table with the columns `name` and `type`, or a name a line in a file that is named for their type."""
    if file.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        entries = [(row.locator, row.cells["name"], row.cells["type"]) for row in read_table(file, ["name", "type"])]
    else:
        lines = [(number, *line.partition("\t")[::2]) for number, line in enumerate(read_text(file).splitlines(), 1)]
        entries = [(f"line {at}", name, label.strip() or file.stem) for at, name, label in lines if name.strip()]
    tokens = tokenise([unicodedata.normalize("NFC", name) for _, name, _ in entries])
    forms = tokens.forms()
    names: list[Name] = []
    for (locator, _, name_type), start, end in zip(entries, tokens.documents, tokens.documents[1:], strict=False):
        if not (0 < end - start <= LONGEST_NAME and name_type.strip()):
            raise UsageError(f"{file}, {locator}: expected a name of 1 to {LONGEST_NAME} words, and its type")
        names.append((forms[start:end], "_".join(name_type.upper().split())))
    return names


def corpus_files(corpus: Path, table: str) -> list[Path]:
    if not (files := sorted((corpus / "current" / table).glob("*.parquet"))):
        raise UsageError(f"{corpus} is not a Kohinga corpus with a {table} table")
    return files


def texts_in(source: Path) -> Iterator[str]:
    """The kept documents of a corpus, or the lines of a text file."""
    if not source.is_dir():
        yield from unicodedata.normalize("NFC", read_text(source)).splitlines()
        return
    for file in corpus_files(source, "documents"):
        for batch in pq.ParquetFile(file).iter_batches(1024, columns=["text", "status"]):
            yield from (row["text"] for row in batch.to_pylist() if row["status"] == "kept")


def read_unlabelled(sources: Sequence[Path], more: Sequence[str]) -> Tokens:
    """`more`, then the sources, up to MOST_CHARACTERS."""
    texts, size = list(more), 0
    for text in (text for source in sources for text in texts_in(source)):
        texts.append(text[: MOST_CHARACTERS - size])
        if (size := size + len(text)) >= MOST_CHARACTERS:
            break
    return tokenise(texts)
