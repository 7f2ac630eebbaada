"""Annotated tokens as CoNLL-U."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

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
from transforms.text.tokens import Tokens

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
COLUMNS = ("lemma", "pos", "features", "lang", "entity", "sense", "spelling")
_SPACED, _GLUED, _LAST = _AFTER = ("space", "glue", "end")


def as_conllu(tokens: Tokens, columns: Mapping[str, pa.Array], ids: pa.Array, heads: pa.Array | str = "") -> memoryview:
    """`columns` are label columns, and any may be absent. Each sentence has an id, and may have comments above it."""
    nothing = Column(np.zeros(len(tokens), np.int32), pa.array([""]))
    lemmas, *tags = (Column.of(columns[name]) if name in columns else nothing for name in COLUMNS)
    forms, after = Column(tokens.word, pa.array(tokens.words, pa.string())), glued_to_next(tokens).astype(np.int32)
    after[tokens.sentences[1:] - 1] = _AFTER.index(_LAST)
    written = [Column(forms.codes, one_line(forms.labels)), Column(after, pa.array([" ", "", "\n"]))]
    comments = joined(heads, "# sent_id = ", ids, "\n# text = ", spelt_out(written, tokens.sentences))
    places = np.arange(len(tokens)) - tokens.sentences[tokens.sentence]
    numbers = Column(places, joined(pc.cast(np.arange(1, places.max() + 2), pa.string()), "\t"))
    rest = combined([*tags, Column(after, pa.array(_AFTER))], _after_lemma)
    pieces = [before_sentences(tokens, comments), numbers, field(forms), field(lemmas), rest]
    return bytes_of(spelt_out(pieces, tokens.sentences[[0, -1]]))


def _after_lemma(pos: str, features: str, lang: str, entity: str, sense: str, spelling: str, after: str) -> str:
    # Nearly every spelling is attested, so that goes unsaid.
    notes = {"Lang": lang, "NER": entity, "Sense": sense, "Spelling": spelling * (spelling != "attested")}
    notes["SpaceAfter"] = "No" * (after == _GLUED)
    misc = "|".join(f"{name}={value.replace('|', '/')}" for name, value in notes.items() if value)
    universal = pos in UNIVERSAL_TAGS
    cells = (pos * universal, pos * (not universal), features, "", "", "", misc)
    return "\t".join(cell or "_" for cell in cells) + "\n" + "\n" * (after == _LAST)
