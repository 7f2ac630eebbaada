"""From the user's files and options to a sense model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from schemas.errors import UsageError, check_range
from schemas.paths import AnyPath
from transforms.ingest.tables.rows import tidy_rows
from transforms.learning.unlabelled import Text
from transforms.senses import rules
from transforms.senses.embedding import Embedding
from transforms.senses.labelled import Example, forms_of, lexicon_of, read_labelled, senses_of, uses_of
from transforms.senses.lexicon import GEOGRAPHIC, OTHER, Lexicon
from transforms.senses.methods import METHODS, RULES
from transforms.senses.model import SenseModel
from transforms.vectors.word_vectors import MOST_DIMENSIONS, WordVectors

DIMENSIONS = 200


def embedding_from(
    texts: Sequence[Text], reference: Sequence[Text], vectors: AnyPath | None, dimensions: int | None = None
) -> Embedding:
    """The given vectors, or else ones counted from all the text."""
    if vectors and (reference or dimensions):
        raise UsageError("--reference and --dimensions are for making vectors, so they do not go with --vectors")
    if vectors:
        return Embedding.of(WordVectors.load(Path(vectors)))
    from transforms.vectors.count_vectors import count_vectors

    check_range("--dimensions", dimensions, 1, MOST_DIMENSIONS)
    return Embedding.of(count_vectors([*texts, *reference], dimensions or DIMENSIONS))


def split_rule_files(files: Sequence[Path]) -> tuple[list[Path], list[Example]]:
    """A rule is trained on lists of terms, on labelled uses, or on both."""
    lists = [file for file in files if any("term" in row for _, row in tidy_rows(file, [], ["term"]))]
    labelled = [file for file in files if file not in lists]
    return lists, read_labelled(labelled) if labelled else []


def lexicon_for(method: str, examples: Sequence[Example], terms: Sequence[str] = ()) -> Lexicon:
    if method not in RULES:
        return lexicon_of(examples)
    if strays := sorted({example.sense for example in examples} - {GEOGRAPHIC, OTHER}):
        raise UsageError(f"the method {method} knows only the senses {GEOGRAPHIC} and {OTHER}, not {strays[0]!r}")
    words = [*sorted({example.word for example in examples}), *terms]
    return Lexicon.of(dict.fromkeys(words, (GEOGRAPHIC, OTHER)), forms_of(examples))


def rule_resources(lists: Sequence[Path], particles: AnyPath | None) -> tuple[list[str], dict[str, np.ndarray]]:
    terms = rules.read_terms(map(Path, lists or [rules.TERMS]))
    return list(terms), rules.given(terms, Path(particles or rules.PARTICLES))


def fitted(
    method: str,
    lexicon: Lexicon,
    given: Mapping[str, np.ndarray],
    examples: Sequence[Example],
    taggers: Sequence[Path] = (),
    language: str | None = None,
) -> SenseModel:
    uses, senses = uses_of(examples, lexicon, taggers), senses_of(examples, lexicon)
    return SenseModel(method, lexicon, METHODS[method].trainer.fit(method, lexicon, given, uses, senses), language)
