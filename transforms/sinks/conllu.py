"""Annotated tokens as CoNLL-U."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transforms.text.columns import codes_of, label_column
from transforms.text.tokens import Tokens

UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
_MISC = {"Lang": "lang", "NER": "entity", "Sense": "sense", "Spelling": "spelling"}
_TOKENS_A_RUN = 500_000
COLUMNS = ("lemma", "pos", "features", *_MISC.values())


def field(column: pa.Array | None, write: Callable[[str], str] = str, blank: str = "_") -> pa.Array | str:
    """A label column as text with no null. A tab or a line break inside a value would end its field."""
    if column is None:
        return blank
    codes, labels = codes_of(column)
    safe = (" ".join(label.split()) for label in labels)
    return pa.array([*((label and write(label)) or blank for label in safe), blank]).take(codes % (len(labels) + 1))


def joined_by_sentence(pieces: pa.Array, sentences: np.ndarray) -> list[str]:
    return pc.binary_join(pa.ListArray.from_arrays(sentences.astype(np.int32), pieces), "").to_pylist()


def blocks(tokens: Tokens, columns: Mapping[str, pa.Array], ids: Iterable[str]) -> Iterator[str]:
    """Each sentence with its comments and closing blank line. `columns` are label columns; any may be absent."""
    if not len(tokens):
        return
    forms = label_column(tokens.word, tokens.words).dictionary_decode()
    glued = np.append(tokens.end[:-1] == tokens.start[1:], False)
    glued[tokens.sentences[1:] - 1] = False
    notes = [field(columns.get(name), _note(label), "") for label, name in _MISC.items()]
    misc = pc.binary_join_element_wise(*notes, pc.if_else(glued, "SpaceAfter=No", ""), "")
    lines = pc.binary_join_element_wise(
        pa.array(np.arange(1, len(tokens) + 1) - tokens.sentences[tokens.sentence]).cast(pa.string()),
        forms,
        field(columns.get("lemma")),
        field(columns.get("pos"), lambda tag: tag if tag in UNIVERSAL_TAGS else "_"),
        field(columns.get("pos"), lambda tag: "_" if tag in UNIVERSAL_TAGS else tag),
        field(columns.get("features")),
        "_\t_\t_",
        pc.binary_join_element_wise(pc.if_else(pc.equal(misc, ""), "_", pc.ascii_rtrim(misc, "|")), "\n", ""),
        "\t",
    )
    texts = joined_by_sentence(pc.binary_join_element_wise(forms, pc.if_else(glued, "", " "), ""), tokens.sentences)
    for text, rows, id in zip(texts, joined_by_sentence(lines, tokens.sentences), ids, strict=False):
        yield f"# sent_id = {id}\n# text = {text[:-1]}\n{rows}\n"


def sentences(tokens: Tokens, columns: Mapping[str, pa.Array]) -> Iterator[str]:
    """As `blocks`, numbered from 1, and made a run at a time so that a book takes little memory."""
    for first, last in tokens.runs(_TOKENS_A_RUN):
        offsets = tokens.sentences[first : last + 1] - tokens.sentences[first]
        own = slice(int(tokens.sentences[first]), int(tokens.sentences[last]))
        run = Tokens(tokens.words, tokens.word[own], tokens.start[own], tokens.end[own], offsets, offsets[[0, -1]])
        yield from blocks(run, {name: column[own] for name, column in columns.items()}, map(str, count(first + 1)))


def _note(label: str) -> Callable[[str], str]:
    """Nearly every spelling is attested, so that goes unsaid."""
    return lambda value: "" if (label, value) == ("Spelling", "attested") else f"{label}={value.replace('|', '/')}|"
