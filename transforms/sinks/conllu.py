"""Annotated tokens as CoNLL-U."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import pyarrow as pa

from transforms.text.columns import codes_of
from transforms.text.tokens import Tokens

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
_MISC = {"Lang": "lang", "NER": "entity", "Sense": "sense"}


def _values(column: pa.Array | None, length: int) -> list[str | None]:
    if column is None:
        return [None] * length
    codes, labels = codes_of(column)
    # A tab, a line break or a bar inside a value would end its field.
    safe = [*(" ".join(label.split()) or None for label in labels), None]
    return [safe[code] for code in codes.tolist()]


def sentences(tokens: Tokens, columns: Mapping[str, pa.Array], first_id: int = 1, prefix: str = "") -> Iterator[str]:
    """Each sentence with its comments and closing blank line. `columns` are label columns; any may be absent."""
    forms = tokens.forms()
    lemmas, tags, features = (_values(columns.get(name), len(forms)) for name in ("lemma", "pos", "features"))
    notes = [(label, _values(columns[name], len(forms))) for label, name in _MISC.items() if name in columns]
    joined = [*(tokens.end[:-1] == tokens.start[1:]).tolist(), False]
    for number, (first, last) in enumerate(pairwise(tokens.sentences.tolist()), first_id):
        joined[last - 1] = False
        text = "".join(forms[i] if joined[i] else f"{forms[i]} " for i in range(first, last))
        lines = [f"# sent_id = {prefix}{number}", f"# text = {text[:-1]}"]
        for i in range(first, last):
            misc = [f"{label}={value.replace('|', '/')}" for label, values in notes if (value := values[i])]
            misc += ["SpaceAfter=No"] * joined[i]
            upos, xpos = (tags[i], "_") if tags[i] in UNIVERSAL_TAGS else ("_", tags[i] or "_")
            fields = (i - first + 1, forms[i], lemmas[i], upos, xpos, features[i], "_", "_", "_", "|".join(misc))
            lines.append("\t".join(str(field or "_") for field in fields))
        yield "\n".join(lines) + "\n\n"
