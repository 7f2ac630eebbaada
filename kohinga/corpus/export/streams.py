"""The formats that are one stream of text."""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.export.batches import Batch
from schemas.tables import RIGHTS
from transforms.sinks import conllu

FACTS = ("id", "source", "date", "title", "author", "url", *RIGHTS)
VERTICAL_COLUMNS = ("form", "key", "lemma", "pos", "entity", "sense", "lang", "spelling")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # JSON allows them bare, but some readers end a line there.


def _documents(batch: Batch) -> Iterator[tuple[dict[str, str], range]]:
    """Each document's facts, as one line each, and its sentences."""
    rows: list[dict[str, Any]] = batch.documents.select(FACTS).to_pylist()
    for row, (first, last) in zip(rows, pairwise(batch.tokens.document_sentences.tolist()), strict=True):
        yield {name: line for name, value in row.items() if (line := _one_line(value or ""))}, range(first, last)


def _one_line(value: str) -> str:
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f]", " ", value).split())


def as_conllu(batch: Batch) -> Iterator[str]:
    documents, paragraphs = list(_documents(batch)), batch.paragraph_starts().tolist()
    ids = (f"{facts['id']}-{number}" for facts, sentences in documents for number in range(1, len(sentences) + 1))
    blocks = conllu.blocks(batch.tokens, batch.columns(conllu.COLUMNS), ids)
    for facts, sentences in documents:
        head = f"# newdoc id = {facts['id']}\n"
        head += "".join(f"# meta::{name} = {value}\n" for name, value in facts.items() if name != "id")
        body = "".join("# newpar\n" * paragraphs[sentence] + next(blocks) for sentence in sentences)
        yield unicodedata.normalize("NFC", head + body)


def as_vertical(batch: Batch) -> Iterator[str]:
    tokens, paragraphs = batch.tokens, batch.paragraph_starts().tolist()
    fields = (conllu.field(column, escape) for column in batch.columns(VERTICAL_COLUMNS).values())
    glued = np.append(False, tokens.end[:-1] == tokens.start[1:])
    glued[tokens.sentences[:-1]] = False
    glue = pc.if_else(pa.array(glued), "<g/>\n", "")
    lines = pc.binary_join_element_wise(glue, pc.binary_join_element_wise(*fields, "\t"), "\n", "")
    texts = conllu.joined_by_sentence(lines, tokens.sentences)
    for facts, sentences in _documents(batch):
        attributes = "".join(' {}="{}"'.format(name, escape(value, {'"': "&quot;"})) for name, value in facts.items())
        body = "".join("</p>\n<p>\n" * paragraphs[sentence] + f"<s>\n{texts[sentence]}</s>\n" for sentence in sentences)
        yield f"<doc{attributes}>{body.removeprefix('</p>')}</p>\n</doc>\n"


def as_text(batch: Batch) -> Iterator[str]:
    return (f"{text}\n\n" for text in batch.documents["text"].to_pylist())


def as_json_lines(batch: Batch) -> Iterator[str]:
    for row in batch.documents.to_pylist():
        row["metadata"] = dict(row["metadata"] or ())
        yield _LINE_BREAKS.sub(lambda match: json.dumps(match[0])[1:-1], json.dumps(row, ensure_ascii=False)) + "\n"
