"""Reading one file of a snapshot's tokens, which are in text order, and the documents beside it.

Text columns are read as Parquet stores them, as codes into a dictionary, so work is done once for each distinct word.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from transforms.arrays import changes, offsets_of
from transforms.storage.parquet import read_footer, read_parquet
from transforms.storage.stores import Store
from transforms.text.characters import Words
from transforms.text.columns import Column, codes_of
from transforms.text.tokens import Tokens

_NOTE = "kohinga"


def footer_note(rows: np.ndarray, tokens: Tokens, annotations: Sequence[str]) -> dict[str, str]:
    """What a tokens file says of itself: its documents, which saves reading `document_id`, and what models filled."""
    note = {"rows": rows.tolist(), "tokens": np.diff(tokens.documents).tolist(), "annotations": list(annotations)}
    return {_NOTE: json.dumps(note, separators=(",", ":"))}


class TokensFile:
    """It keeps what it has read, so make one for a piece of work and then let it go."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, name
        self._arrays: dict[str, pa.Array] = {}
        self._columns: dict[str, Column] = {}

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def _note(self) -> dict[str, Any]:
        return json.loads(read_footer(self.store, self.name).metadata[_NOTE.encode()])

    @cached_property
    def offsets(self) -> np.ndarray:
        """Kept document `d` is tokens `offsets[d]` to `offsets[d + 1]`."""
        return offsets_of(self._note["tokens"])

    @cached_property
    def rows(self) -> np.ndarray:
        """Each kept document's row in `documents()`."""
        return np.array(self._note["rows"], np.int64)

    @property
    def annotations(self) -> list[str]:
        return self._note["annotations"]

    def documents(self, columns: Sequence[str] | None = None) -> pa.Table:
        """Every document of the part, kept or not."""
        folder, _, file = self.name.rsplit("/", 2)
        return read_parquet(self.store, f"{folder}/documents/{file}", columns)

    def array(self, name: str) -> pa.Array:
        if name not in self._arrays:
            chunks = read_parquet(self.store, self.name, [name], [name])[name]
            self._arrays[name] = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        return self._arrays[name]

    def numbers(self, name: str) -> np.ndarray:
        return np.asarray(self.array(name))

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column.of(self.array(name))
        return self._columns[name]

    @cached_property
    def opens_document(self) -> np.ndarray:
        flags = np.zeros(len(self) + 1, np.bool_)
        flags[self.offsets] = True
        return flags[:-1]

    @cached_property
    def opens_sentence(self) -> np.ndarray:
        return self.opens_document | changes(self.numbers("sentence"))

    @cached_property
    def is_word(self) -> np.ndarray:
        """Punctuation and numbers have no language."""
        return np.asarray(self.array("lang").is_valid())

    def document_of(self, tokens: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, tokens, "right") - 1

    @cached_property
    def tokens(self) -> Tokens:
        word, words = codes_of(self.array("form"))
        sentences = np.flatnonzero(np.append(self.opens_sentence, True))
        return Tokens(Words(words), word.copy(), self.numbers("start"), self.numbers("end"), sentences, self.offsets)
