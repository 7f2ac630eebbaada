"""The documents to export, a part at a time. Every format reads from here, so none can miss a rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kohinga.corpus.export import public
from kohinga.corpus.parts import Part, Scope
from schemas.tables import RIGHTS, TOKENS
from transforms.text.characters import Words, offsets_of
from transforms.text.columns import codes_of
from transforms.text.folding import APOSTROPHES
from transforms.text.tokens import Tokens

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
        return {name: self._part.array(name).filter(self._is_taken) for name in names}

    @cached_property
    def tokens(self) -> Tokens:
        form, start, end = self.columns(["form", "start", "end"]).values()
        word, words = codes_of(form)
        sentences = np.flatnonzero(np.append(self._part.opens_sentence[np.asarray(self._is_taken)], True))
        documents = offsets_of(np.diff(self._part.offsets)[self._taken])
        return Tokens(Words(words), word, start.to_numpy(), end.to_numpy(), sentences, documents)

    def token_table(self) -> pa.Table:
        """As plain text, since Parquet would store a dictionary whole."""
        columns = self.columns(TOKENS.names)
        shown = np.repeat(self._has_original, np.diff(self.tokens.documents))
        for name in ("original_start", "original_end"):  # They give the length of a masked name.
            columns[name] = pc.if_else(shown, columns[name], None)
        return pa.table(columns).cast(TOKENS)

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

    def __iter__(self) -> Iterator[Batch]:
        for part in map(self.scope.part, self.scope.names):
            documents = part.documents().take(part.rows)
            taken, withheld = self.scope.selection.takes(documents), np.zeros(len(documents), np.bool_)
            if self.is_public:
                taken = taken & public.are_open(documents)
                withheld = taken & public.name_someone(documents)
            if not taken.any():
                continue
            rights = documents.select(["source", *RIGHTS])[:1].to_pylist()[0]  # A part has one source.
            documents = documents.filter(taken := taken & ~withheld)
            words = pc.sum(documents["words"], min_count=0).as_py()
            self._totals.append({**rights, "documents": len(documents), "words": words, "withheld": withheld.sum()})
            if len(documents):
                documents = self._in_text_form(public.redacted(documents) if self.is_public else documents)
                has_original = np.asarray(documents["text_original"].is_valid())
                yield Batch(documents, part, taken, has_original)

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
        return sums.rename_columns([name.removesuffix("_sum") for name in sums.column_names]).sort_by("source")
