"""The formats that are one stream of text. Each gives a batch's share of it, in UTF-8."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.export.batches import Batch
from schemas.tables import RIGHTS
from transforms.arrays import owners_of
from transforms.sinks import conllu
from transforms.sinks.token_lines import (
    before_sentences,
    bytes_of,
    combined,
    field,
    glued_to_next,
    joined,
    one_line,
    spelt_out,
)
from transforms.text.columns import Column

FACTS = ("id", "source", "date", "title", "author", "url", *RIGHTS)
_WORD_COLUMNS, _TAG_COLUMNS = ("form", "key", "lemma"), ("pos", "entity", "sense", "lang", "spelling")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_CLOSINGS = ("", "<g/>\n", "</s>\n", "</s>\n</p>\n", "</s>\n</p>\n</doc>\n")
_LINE_BREAKS = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}  # Some readers of JSON end a line there.


def _replaced(texts: pa.Array, replacements: dict[str, str]) -> pa.Array:
    for old, new in replacements.items():
        texts = pc.replace_substring(texts, old, new)
    return texts


def _facts(batch: Batch, write: Callable[[str, pa.Array], pa.Array]) -> pa.Array:
    """For each document, the facts that it has, each written from its name and value."""
    pieces = []
    for name in FACTS:
        codes, labels = Column.of(batch.documents[name].combine_chunks().dictionary_encode())
        values = one_line(labels)
        pieces.append(pc.if_else(pc.equal(values, ""), "", write(name, values)).take(codes))
    return joined(*pieces)


def _openings(batch: Batch, documents: pa.Array, opens_paragraph: np.ndarray, paragraph: str) -> pa.Array:
    """For each sentence, the head of any document and paragraph that it opens."""
    first = batch.tokens.document_sentences
    codes = np.full(first[-1], len(documents))
    codes[first[:-1]] = np.arange(len(documents))
    return joined(pa.concat_arrays([documents, pa.array([""])]).take(codes), pc.if_else(opens_paragraph, paragraph, ""))


def as_conllu(batch: Batch) -> memoryview:
    def comment(name: str, values: pa.Array) -> pa.Array:
        return joined("# newdoc id = " if name == "id" else f"# meta::{name} = ", values, "\n")

    document = owners_of(first := batch.tokens.document_sentences)
    numbers = pc.cast(np.arange(1, first[-1] + 1) - first[document], pa.string())
    ids = joined(batch.documents["id"].combine_chunks().take(document), "-", numbers)
    heads = _openings(batch, _facts(batch, comment), batch.paragraph_starts(), "# newpar\n")
    return conllu.as_conllu(batch.tokens, batch.columns(conllu.COLUMNS), ids, heads)


def as_vertical(batch: Batch) -> memoryview:
    def attribute(name: str, values: pa.Array) -> pa.Array:
        return joined(f' {name}="', _replaced(values, _ENTITIES | {'"': "&quot;"}), '"')

    def escaped(names: tuple[str, ...]) -> list[Column]:
        columns = map(Column.of, batch.columns(names).values())
        return [Column(codes, _replaced(labels, _ENTITIES)) for codes, labels in columns]

    tokens, opens_paragraph = batch.tokens, batch.paragraph_starts()
    heads = _openings(batch, joined("<doc", _facts(batch, attribute), ">\n"), opens_paragraph, "<p>\n")
    closings = glued_to_next(tokens).astype(np.int32)
    closings[tokens.sentences[1:] - 1] = 2 + np.append(opens_paragraph[1:], True)
    closings[tokens.documents[1:] - 1] = 4
    pieces = [
        before_sentences(tokens, joined(heads, "<s>\n")),
        *map(field, escaped(_WORD_COLUMNS)),
        combined(escaped(_TAG_COLUMNS), lambda *tags: "\t".join(tag or "_" for tag in tags) + "\n"),
        Column(closings, pa.array(_CLOSINGS)),
    ]
    return bytes_of(spelt_out(pieces, tokens.sentences[[0, -1]]))


def as_text(batch: Batch) -> memoryview:
    return bytes_of(joined(batch.documents["text"].combine_chunks(), "\n\n"))


def as_json_lines(batch: Batch) -> memoryview:
    from kohinga.corpus.database import connect

    with connect(documents=batch.documents) as database:
        lines = database.sql("SELECT to_json(documents) FROM documents").to_arrow_table()[0].combine_chunks()
    return bytes_of(joined(_replaced(lines.cast(pa.string()), _LINE_BREAKS), "\n"))
