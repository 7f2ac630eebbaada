"""Files of uses, a row each: `word`, `sense`, and either `left`, `target` and `right` or a whole `sentence`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from schemas.errors import UsageError
from transforms import models
from transforms.ingest.tables.rows import tidy_rows
from transforms.learning.unlabelled import in_context
from transforms.senses.lexicon import GEOGRAPHIC, OTHER, Lexicon, spelling_of
from transforms.senses.targets import Found
from transforms.senses.uses import Uses, uses_in
from transforms.text.folding import fold
from transforms.text.tokeniser import tokenise

UNCLEAR = "unclear"


@dataclass(frozen=True)
class Example:
    word: str
    sense: str  # Empty if it is unlabelled or unclear.
    left: str
    target: str
    right: str


def read_examples(file: Path) -> list[Example]:
    examples = []
    spelled = {GEOGRAPHIC: GEOGRAPHIC, OTHER: OTHER, UNCLEAR: ""}
    for place, row in tidy_rows(file, ["word", "sense"], ["left", "target", "right", "sentence"]):
        sense = spelled.setdefault(row["sense"].casefold().rstrip("."), row["sense"])
        if not spelling_of(row["word"]):
            raise UsageError(f"{place}: the word is empty")
        if {"left", "right"} <= row.keys():
            context = row["left"], row.get("target") or row["word"], row["right"]
        elif "sentence" in row:
            context = split_at(row["sentence"], row.get("target") or row["word"]) or ("", "", "")
        else:
            raise UsageError(f"{file} needs the columns left, target and right, or else sentence")
        if not any(character.isalnum() for character in context[1]):
            raise UsageError(f"{place}: no use of {row['word']!r} is given")
        examples.append(Example(row["word"], sense, *context))
    return examples


def read_labelled(files: Sequence[Path]) -> list[Example]:
    examples = [example for file in files for example in read_examples(file) if example.sense]
    if not examples:
        raise UsageError(f"there is no labelled use in {', '.join(map(str, files))}")
    return examples


def split_at(sentence: str, word: str) -> tuple[str, str, str] | None:
    """Around the word's first use, or failing that the first longer word that holds it."""
    pattern = re.escape(fold(word))
    match = re.search(rf"\b{pattern}\b", fold(sentence)) or re.search(rf"\b\w*{pattern}\w*", fold(sentence))
    return (
        (sentence[: match.start()], sentence[match.start() : match.end()], sentence[match.end() :]) if match else None
    )


def lexicon_of(examples: Sequence[Example]) -> Lexicon:
    senses = defaultdict(list)
    for word, sense in sorted({(example.word, example.sense) for example in examples}, key=lambda pair: pair[::-1]):
        senses[word].append(sense)
    lexicon = Lexicon.of(dict(sorted(senses.items())), forms_of(examples))
    return Lexicon(lexicon.words, [sorted(own) for own in lexicon.senses], lexicon.spellings)


def forms_of(examples: Sequence[Example]) -> list[tuple[str, str]]:
    return sorted({(example.word, example.target) for example in examples})


def senses_of(examples: Sequence[Example], lexicon: Lexicon) -> np.ndarray:
    """The number of each example's sense among those of its word."""
    return np.array([lexicon.senses[lexicon.number_of(e.word)].index(e.sense) for e in examples], np.int64)


def uses_of(examples: Sequence[Example], lexicon: Lexicon, taggers: Sequence[Path] = ()) -> Uses:
    """Each example is a document of its own."""
    placed = [in_context(example.left, example.target, example.right) for example in examples]
    tokens = tokenise([text for text, _ in placed])
    first, length, word, place = np.zeros((4, len(examples)), np.int64)
    for row, (example, (text, start)) in enumerate(zip(examples, placed, strict=True)):
        own = slice(*tokens.documents[row : row + 2])
        first[row] = own.start + np.searchsorted(tokens.end[own], start, "right")
        length[row] = own.start + np.searchsorted(tokens.start[own], start + len(example.target)) - first[row]
        word[row] = lexicon.number_of(example.word)
        place[row] = fold(text[tokens.start[first[row]] : start]).count("-")
    columns: dict[str, pa.Array] = {}
    for tagger in map(Path, taggers):
        models.describe(tagger, "pos", "ner")
        columns |= models.load(tagger).annotate(tokens, columns)
    return uses_in(tokens, Found(first, length, word, place), columns)
