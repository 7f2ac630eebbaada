"""From a treebank and an analyser to a disambiguator."""

import importlib.util
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from schemas.errors import UsageError, check_choice
from transforms.morphology.analysers import Analyser
from transforms.morphology.comparisons import Alternatives
from transforms.morphology.disambiguator import Disambiguator
from transforms.morphology.lattice_training import Examples, count_entries, examples_of, fit
from transforms.morphology.lexicon import Lexicon, entry_of
from transforms.morphology.reading import Sentence, Word

METHODS = ("lstm", "lattice")
RANKER_WEIGHT = 0.3  # Beside the lattice's log odds. Chosen on development sentences of four languages.
_VALIDATION_EVERY = 10


@dataclass(frozen=True)
class Language:
    sentences: Sequence[Sentence]
    analyser: Analyser


def check_method(method: str, epochs: int, seed: int) -> None:
    check_choice("a method for readings", method, METHODS)
    if epochs < 1 or seed < 0:
        raise UsageError("--epochs must be at least 1, and --seed at least 0")
    if method == "lstm" and not all(map(importlib.util.find_spec, ("jax", "optax"))):
        raise UsageError("training the LSTM needs `pip install jax optax`; --method lattice does without them")


def train_disambiguator(
    language: Language,
    method: str,
    epochs: int,
    seed: int,
    related: Sequence[Language] = (),
    target: Analyser | None = None,
) -> Disambiguator:
    """`related` languages train the ranker too. With a `target`, the model is for that analyser's language."""
    languages = [Language(_with_lemmas(each), each.analyser) for each in (language, *related)]
    examples = [examples_of(each.sentences, each.analyser, with_lexicon=target is None) for each in languages]
    lexicon = Lexicon(Counter() if target else count_entries(languages[0].sentences, language.analyser))
    model = Disambiguator(target or language.analyser, lexicon, fit(examples[0]))
    if method == "lstm":
        from transforms.morphology import ranker_training

        parts = [_training_and_validation(each.sentences, own) for each, own in zip(languages, examples, strict=True)]
        if not any(own.distances.any() for own, _ in parts):
            raise UsageError("no word has readings that differ in their tags, so there is nothing to rank; "
                             "use --method lattice")  # fmt: skip
        model.ranker, model.ranker_weight = ranker_training.fit(parts, epochs, seed), RANKER_WEIGHT
    return model


def _with_lemmas(language: Language) -> list[Sentence]:
    """Where the treebank gives no lemma, the analyser's stands in."""

    def filled(word: Word) -> Word:
        if word.reading.lemma != "_":
            return word
        lemma = entry_of(word, language.analyser.analyses(word.form)).analysis.lemma or word.form
        return Word(word.form, word.reading._replace(lemma=lemma))

    return [list(map(filled, sentence)) for sentence in language.sentences]


def _training_and_validation(sentences: Sequence[Sentence], examples: Examples) -> tuple[Alternatives, Alternatives]:
    lattice = examples.lattice
    choices = [[examples.readings[c] for c in lattice.candidate[start:end]] for start, end in pairwise(lattice.nodes)]
    spans = list(pairwise(lattice.sentences))

    def part(numbers: Sequence[int]) -> Alternatives:
        own = (readings for number in numbers for readings in choices[slice(*spans[number])])
        return Alternatives.of([sentences[number] for number in numbers], own, strict=True)

    everything = range(len(sentences))
    held_out = everything[_VALIDATION_EVERY - 1 :: _VALIDATION_EVERY]
    return part([number for number in everything if number not in held_out]), part(held_out or everything)


def cross_validation(
    sentences: Sequence[Sentence], analyser: Analyser, folds: int, method: str, epochs: int, seed: int
) -> Iterator[tuple[Disambiguator, Sequence[Sentence]]]:
    """For each fold, a model trained without it, and its sentences."""
    check_method(method, epochs, seed)
    if not 2 <= folds <= len(sentences):
        raise UsageError(f"--folds must be from 2 to the number of sentences, {len(sentences)}")
    for fold in range(folds):
        rest = [sentence for number, sentence in enumerate(sentences) if number % folds != fold]
        yield train_disambiguator(Language(rest, analyser), method, epochs, seed), sentences[fold::folds]
