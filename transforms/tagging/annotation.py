"""The annotation loop's first half: a corpus's least certain sentences, tagged, in a sheet to correct."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.errors import UsageError
from transforms.tagging import iob
from transforms.tagging.labelled import read_forms
from transforms.tagging.resources import corpus_files, texts_in
from transforms.tagging.selection import LONGEST, SHORTEST, Passage, confidence_of, least_certain, sentence_key
from transforms.tagging.sheet import Column, check_new_sheet, write_sheet
from transforms.tagging.tagger import Tagger
from transforms.text.characters import Words, sums_by
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

MOST_SENTENCES = 5000
_HEADINGS = {"pos": "POS", "ner": "NER"}
_BATCH_TOKENS, _BATCH_LINES = 500_000, 20_000
_FOREIGN_SHARE = 0.2


def write_annotation_sheet(source: Path, out: Path, models: Sequence[Path], count: int, skip: Sequence[Path]) -> int:
    """Returns the number of sentences written."""
    check_new_sheet(out)
    if not 1 <= count <= MOST_SENTENCES:
        raise UsageError(f"--sentences must be from 1 to {MOST_SENTENCES:,}")
    taggers = sorted(map(Tagger.load, models), key=lambda tagger: tagger.kind != "pos")
    if len({tagger.kind for tagger in taggers}) != len(taggers):
        raise UsageError("a sheet takes one pos model, one ner model, or one of each")
    done = {sentence_key(forms) for file in skip for forms in read_forms(file)}
    chosen = least_certain(
        taggers, _corpus_passages(source) if source.is_dir() else _text_passages(source), count, done
    )
    if not chosen:
        raise UsageError(f"{source} has no new sentence of {SHORTEST} to {LONGEST} tokens to choose")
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


def _text_passages(file: Path) -> Iterator[Passage]:
    lines, first = texts_in(file), 1
    while batch := list(islice(lines, _BATCH_LINES)):
        tokens = tokenise(batch)
        origins = [f"{file.name}, line {first + line}" for line in tokens.document[tokens.sentences[:-1]].tolist()]
        yield Passage(tokens, origins, np.ones(len(origins), np.bool_))
        first += len(batch)


def _corpus_passages(corpus: Path) -> Iterator[Passage]:
    for file in corpus_files(corpus, "tokens"):
        columns = ["document_id", "sentence", "form", "lang", "boilerplate"]
        unfinished: list[pa.RecordBatch] = []
        for batch in pq.ParquetFile(file).iter_batches(_BATCH_TOKENS, columns=columns):
            table = pa.Table.from_batches([*unfinished, batch])
            last = _sentence_offsets(table)[-2]
            unfinished = table.slice(last).to_batches()
            if last:
                yield _passage(table.slice(0, last))
        if unfinished:
            yield _passage(pa.Table.from_batches(unfinished))


def _numbered(table: pa.Table, name: str) -> tuple[np.ndarray, list[str]]:
    column = pc.dictionary_encode(table[name].cast(pa.string()).combine_chunks())
    return column.indices.fill_null(-1).to_numpy().copy(), column.dictionary.to_pylist()


def _sentence_offsets(table: pa.Table) -> np.ndarray:
    changes = np.diff(_numbered(table, "document_id")[0]) | np.diff(table["sentence"].to_numpy())
    return np.concatenate([[0], np.flatnonzero(changes) + 1, [len(table)]])


def _passage(table: pa.Table) -> Passage:
    """Boilerplate is passed over, and so are sentences with much of a language other than the commonest."""
    sentences, (word, words) = _sentence_offsets(table), _numbered(table, "form")
    language = np.where(np.array([form[:1].isalpha() for form in words])[word], _numbered(table, "lang")[0], -1)
    foreign = (language >= 0) & (language != np.bincount(language[language >= 0], minlength=1).argmax())
    boilerplate = table["boilerplate"].fill_null(False).to_numpy()
    usable = (sums_by(sentences, foreign) <= _FOREIGN_SHARE * np.diff(sentences)) & ~boilerplate[sentences[:-1]]
    nowhere = np.zeros(len(word), np.int32)
    origins = table["document_id"].take(sentences[:-1]).to_pylist()
    return Passage(Tokens(Words(words), word, nowhere, nowhere, sentences, sentences), origins, usable)
