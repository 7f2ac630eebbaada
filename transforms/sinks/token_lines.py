"""Text with a line for each token, put together from label columns with no Python object for any token."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.arrays import compact, offsets_of
from transforms.text.columns import Column
from transforms.text.tokens import Tokens

_MAY_NEED_TIDYING = "[^!-~¡-ʿ]"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def joined(*pieces: pa.Array | str) -> pa.Array:
    """Row by row."""
    return pc.binary_join_element_wise(*pieces, "")


def one_line(texts: pa.Array) -> pa.Array:
    """In NFC, and with no tab or line break, which would end a field."""
    odd = pc.match_substring_regex(texts, _MAY_NEED_TIDYING)
    tidied = (_CONTROL.sub(" ", unicodedata.normalize("NFC", text)).split() for text in texts.filter(odd).to_pylist())
    return pc.replace_with_mask(texts, odd, pa.array(map(" ".join, tidied), pa.string()))


def field(column: Column) -> Column:
    """With its tab, and `_` for no value."""
    labels = one_line(column.labels)
    return Column(column.codes, joined(pc.if_else(pc.equal(labels, ""), "_", labels), "\t"))


def combined(columns: Sequence[Column], write: Callable[..., str]) -> Column:
    """Columns of few labels as one. `write` is given a label of each, once for each combination that occurs."""
    codes, combinations = np.zeros(len(columns[0].codes), np.int32), list[tuple[Any, ...]]([()])
    for column in columns:
        labels = one_line(column.labels).to_pylist()
        used, codes = compact(codes * np.int64(len(labels)) + column.codes, len(combinations) * len(labels))
        combinations = [(*combinations[code // len(labels)], labels[code % len(labels)]) for code in used.tolist()]
    return Column(codes, pa.array([write(*labels) for labels in combinations], pa.string()))


def before_sentences(tokens: Tokens, texts: pa.Array) -> Column:
    """A text for each sentence's first token, and none for the rest."""
    codes = np.full(len(tokens), len(texts), np.int32)
    codes[tokens.sentences[:-1]] = np.arange(len(texts))
    return Column(codes, pa.concat_arrays([texts, pa.array([""])]))


def glued_to_next(tokens: Tokens) -> np.ndarray:
    glued = np.append(tokens.end[:-1] == tokens.start[1:], False)
    glued[tokens.sentences[1:] - 1] = False
    return glued


def spelt_out(columns: Sequence[Column], runs: np.ndarray) -> pa.Array:
    """For each run of tokens, one string of every token's labels in turn."""
    firsts = offsets_of([len(column.labels) for column in columns]).tolist()
    codes = np.empty((len(columns[0].codes), len(columns)), np.int32)
    for number, column in enumerate(columns):
        np.add(column.codes, np.int32(firsts[number]), out=codes[:, number])
    pieces = pc.take(pa.concat_arrays([column.labels for column in columns]), codes.ravel(), boundscheck=False)
    _, offsets, data = pieces.buffers()
    bounds = np.frombuffer(offsets, np.int32)[runs * len(columns)]
    return pa.StringArray.from_buffers(len(runs) - 1, pa.py_buffer(bounds), data)


def bytes_of(texts: pa.Array) -> memoryview:
    """All the strings, one after another, uncopied."""
    _, offsets, data = texts.buffers()
    first, last = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return memoryview(data)[first:last]
