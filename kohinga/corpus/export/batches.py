"""The documents to export, a part at a time. Every format reads from here, so none can miss a rule."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.export import public
from kohinga.corpus.parts import Part, Scope
from schemas.tables import RIGHTS, TOKENS
from transforms.cores import in_parallel
from transforms.sinks.parquet import with_schema
from transforms.text.folding import APOSTROPHES
from transforms.text.tokens import Tokens

Result = TypeVar("Result")
TEXT_FORMS = ("standard", "original", "paper")
TOTALS = pa.schema(
    [
        *((name, pa.string()) for name in ("source", *RIGHTS)),
        *((name, pa.int64()) for name in ("documents", "words", "withheld")),
    ]
)
_PAPER_STEPS = (
    (rf"<user>|<link>|\p{{Mn}}|[{APOSTROPHES}]", ""),
    (r"[^\p{Latin}0-9\n]+", " "),
    (r"(?m)^ | $", ""),
)


def paper_form(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lower case, with no macron, punctuation or non-Latin letter."""
    texts = pc.utf8_normalize(pc.utf8_lower(texts), "NFD")
    for pattern, replacement in _PAPER_STEPS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _without_unused_labels(column: pa.Array) -> pa.Array:
    """Parquet would store a dictionary whole."""
    if not pa.types.is_dictionary(column.type):
        return column
    used = column.indices.unique().drop_null()
    places = np.zeros(len(column.dictionary), np.int32)
    places[used] = np.arange(len(used))
    return pa.DictionaryArray.from_arrays(
        pa.array(places).take(column.indices), column.dictionary.take(used), safe=False
    )


@dataclass(frozen=True)
class Batch:
    documents: pa.Table
    _part: Part
    _taken: np.ndarray  # Of the part's kept documents.
    _has_original: np.ndarray

    @cached_property
    def _is_taken(self) -> pa.Array:
        return pa.array(np.repeat(self._taken, np.diff(self._part.offsets)))

    def columns(self, names: Sequence[str]) -> dict[str, pa.Array]:
        """Label columns keep the part's whole dictionary, with the words of documents that are not taken."""
        arrays = {name: self._part.array(name) for name in names}
        return arrays if self._taken.all() else {name: array.filter(self._is_taken) for name, array in arrays.items()}

    @cached_property
    def tokens(self) -> Tokens:
        return self._part.tokens.select(self._taken)

    def token_table(self) -> pa.Table:
        columns = {name: _without_unused_labels(column) for name, column in self.columns(TOKENS.names).items()}
        shown = np.repeat(self._has_original, np.diff(self._part.offsets)[self._taken])
        for name in ("original_start", "original_end"):  # They give the length of a masked name.
            columns[name] = pa.array(columns[name].to_numpy(), mask=~shown)
        return with_schema(list(columns.values()), TOKENS)

    def paragraph_starts(self) -> np.ndarray:
        """A flag for each sentence."""
        tokens, texts = self.tokens, self.documents["text"].to_pylist()
        first = tokens.sentences[:-1]
        gaps = zip(
            *(own.tolist() for own in (tokens.document[first], tokens.end[first - 1], tokens.start[first])), strict=True
        )
        flags = np.array(["\n\n" in texts[document][start:end] for document, start, end in gaps], np.bool_)
        flags[tokens.document_sentences[:-1]] = True
        return flags


@dataclass
class Batches:
    """Go through it once; `totals` then says what was given."""

    scope: Scope
    is_public: bool
    text_form: str
    _totals: list[dict[str, object]] = field(default_factory=list)

    def map(self, work: Callable[[Batch], Result]) -> Iterator[Result]:
        """In the corpus's order, though several parts are worked on at once."""

        def of_part(name: str) -> list[Result]:
            batch = self._batch(self.scope.part(name))
            return [work(batch)] if batch else []

        return chain.from_iterable(in_parallel(of_part, self.scope.names))

    def _batch(self, part: Part) -> Batch | None:
        documents = part.documents().take(part.rows)
        taken, withheld = self.scope.selection.takes(documents), np.zeros(len(documents), np.bool_)
        if self.is_public:
            taken = taken & public.are_open(documents)
            withheld = taken & public.name_someone(documents)
        if not taken.any():
            return None
        rights = documents.select(["source", *RIGHTS])[:1].to_pylist()[0]  # A part has one source.
        documents = documents.filter(taken := taken & ~withheld)
        words = pc.sum(documents["words"], min_count=0).as_py()
        self._totals.append({**rights, "documents": len(documents), "words": words, "withheld": withheld.sum()})
        if not len(documents):
            return None
        documents = self._in_text_form(public.redacted(documents) if self.is_public else documents)
        return Batch(documents, part, taken, np.asarray(documents["text_original"].is_valid()))

    def _in_text_form(self, documents: pa.Table) -> pa.Table:
        text = documents["text"]
        if self.text_form != "standard":
            text = paper_form(text) if self.text_form == "paper" else pc.coalesce(documents["text_original"], text)
        return documents.set_column(documents.column_names.index("text"), "text", text)

    @property
    def totals(self) -> pa.Table:
        keys, counts = TOTALS.names[:-3], TOTALS.names[-3:]
        groups = pa.Table.from_pylist(self._totals, TOTALS).group_by(keys, use_threads=False)
        sums = groups.aggregate([(name, "sum") for name in counts])
        return sums.rename_columns([name.removesuffix("_sum") for name in sums.column_names]).sort_by(
            [(key, "ascending") for key in keys]
        )
