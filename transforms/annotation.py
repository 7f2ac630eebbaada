"""A batch's token columns: keys and lemmas, then each trained model in turn."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.arrays import compact
from transforms.cleaning.normaliser import Normaliser
from transforms.models import Annotator
from transforms.text.columns import codes_of, label_column
from transforms.text.tokens import Tokens

Columns = dict[str, pa.Array]


def place_columns(tokens: Tokens) -> Columns:
    first_sentence = np.repeat(tokens.document_sentences[:-1].astype(np.int32), np.diff(tokens.documents))
    return {
        "sentence": pa.array(tokens.sentence - first_sentence),
        "start": pa.array(tokens.start),
        "end": pa.array(tokens.end),
    }


def word_columns(normaliser: Normaliser, tokens: Tokens, lang: np.ndarray) -> Columns:
    """`form`, `lang`, and what the lexicon gives. Words of another language are only folded."""
    rows, pool = normaliser.keys(tokens.words)
    choice = tokens.word * 2 + (lang == normaliser.identifier.main)
    columns = {"form": label_column(tokens.word, tokens.words), "lang": label_column(lang, normaliser.identifier.codes)}
    for number, name in enumerate(("key", "standard_key", "lemma")):
        used, codes = compact(rows[:, number].ravel(), len(pool.texts))
        columns[name] = pa.DictionaryArray.from_arrays(codes.take(choice), pool.as_arrow().take(used), safe=False)
    return columns


def annotate(annotators: Sequence[Annotator], tokens: Tokens, known: Columns) -> Columns:
    """The columns that the models fill. A later model wins wherever it gives a value."""
    filled: Columns = {}
    for annotator in annotators:
        columns = known | filled
        for name, values in annotator.annotate(tokens, columns).items():
            filled[name] = _overlay(values, columns[name]) if name in columns and values.null_count else values
    return filled


def _overlay(top: pa.Array, bottom: pa.Array) -> pa.Array:
    if not pa.types.is_dictionary(top.type):
        return pc.coalesce(top, bottom)
    (top_codes, top_labels), (bottom_codes, bottom_labels) = codes_of(top), codes_of(bottom)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(top_labels + bottom_labels))}
    upper, lower = (np.array([*map(numbers.__getitem__, labels), -1]) for labels in (top_labels, bottom_labels))
    return label_column(np.where(top_codes >= 0, upper[top_codes], lower[bottom_codes]), list(numbers))
