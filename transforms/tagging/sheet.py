"""A text's least certain sentences, tagged, in a sheet to correct."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms.arrays import sums_by
from transforms.cores import in_parallel
from transforms.learning.sheets import Column, write_sheet
from transforms.learning.unlabelled import CorpusPart, Text, TextFile
from transforms.storage.tokens_file import TokensFile
from transforms.tagging import iob
from transforms.tagging.labelled import read_forms
from transforms.tagging.selection import LONGEST, SHORTEST, Passage, confidence_of, least_certain, sentence_key
from transforms.tagging.tagger import Tagger
from transforms.text.tokens import Tokens

_HEADINGS = {"pos": "POS", "ner": "NER"}
_FOREIGN_SHARE = 0.2


def write_tagging_sheet(
    models: Sequence[Path], texts: Sequence[Text], out: Path, count: int, skip: Sequence[Path]
) -> int:
    """Returns the number of sentences written."""
    taggers = sorted(map(Tagger.load, models), key=lambda tagger: tagger.kind != "pos")
    done = {sentence_key(forms) for file in skip for forms in read_forms(file)}
    passages = chain.from_iterable(in_parallel(_passages, texts))
    if not (chosen := least_certain(taggers, passages, count, done)):
        raise UsageError(f"the text has no new sentence of {SHORTEST} to {LONGEST} tokens to choose")
    tokens = Tokens.of_sentences([candidate.forms for candidate in chosen])
    tagged = zip(tokens.forms(), *(tagger.labels(tokens) for tagger in taggers), strict=True)
    cells = zip(tagged, confidence_of(taggers, tokens).round(2).tolist(), strict=True)
    rows: list[Sequence[str | float]] = []
    for number, candidate in enumerate(chosen, 1):
        for place, (labels, confidence) in enumerate(islice(cells, len(candidate.forms))):
            whole = (" ".join(candidate.forms), candidate.origin) if place == 0 else ("", "")
            rows.append((number, *labels, confidence, *whole))
        rows.append(("",) * len(rows[-1]))
    labels_columns = [Column(_HEADINGS[tagger.kind], choices=_choices(tagger)) for tagger in taggers]
    notes = [Column("Confidence", 12, shade_below=0.8), Column("Text", 90), Column("From", 34)]
    write_sheet(out, [Column("Sentence", 10), Column("Token", 24), *labels_columns, *notes], rows)
    return len(chosen)


def _choices(tagger: Tagger) -> list[str]:
    if tagger.kind == "pos":
        return sorted(tagger.tags)
    types = sorted({tag[2:] for tag in tagger.tags if tag != iob.OUTSIDE})
    return [iob.OUTSIDE, *(f"{part}-{name_type}" for name_type in types for part in "BI")]


def _passages(text: Text) -> Iterable[Passage]:
    return [_corpus_passage(text.open())] if isinstance(text, CorpusPart) else _file_passages(text)


def _file_passages(file: TextFile) -> Iterator[Passage]:
    first = 1
    for tokens in file.batches():
        lines = range(first, first := first + len(tokens.documents) - 1)
        origins = [f"{file.path.name}, line {line}" for line in lines]
        yield Passage(tokens, origins, np.ones(len(tokens.sentences) - 1, np.bool_))


def _corpus_passage(part: TokensFile) -> Passage:
    """Boilerplate is passed over, and so are sentences with much of a language other than the commonest."""
    sentences, language = part.tokens.sentences, part.column("lang").codes
    foreign = part.is_word & (language != np.bincount(language[part.is_word], minlength=1).argmax())
    usable = sums_by(sentences, foreign) <= _FOREIGN_SHARE * np.diff(sentences)
    ids = part.documents(["id"])["id"].take(part.rows).to_pylist()
    return Passage(part.tokens, ids, usable & ~part.numbers("boilerplate")[sentences[:-1]])
