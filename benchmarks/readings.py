"""Picking readings, against the most frequent reading: accuracy, and speed. Needs the `readings` extra."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.measure import best_seconds, print_table
from benchmarks.readings_data import TEST_TENTHS, TREEBANKS, Treebank
from transforms.learning.scoring import percent
from transforms.morphology.accuracy import MEASURES
from transforms.morphology.disambiguator import Disambiguator
from transforms.morphology.evaluation import score
from transforms.morphology.kind import EPOCHS
from transforms.morphology.training import Language, train_disambiguator
from transforms.text.tokens import Tokens


def microseconds(model: Disambiguator, tokens: Tokens) -> list[float]:
    """For each token, when every word is new to the model and when none is."""

    def afresh() -> None:
        model.choices_of.cache_clear()
        model.analyser.analyses.cache_clear()
        model.annotate(tokens, {})

    return [1e6 * best_seconds(work, 2) / len(tokens) for work in (afresh, lambda: model.annotate(tokens, {}))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", default=["kpv", "sme"], choices=TREEBANKS)
    parser.add_argument("--splits", type=int, default=1, choices=range(1, len(TEST_TENTHS) + 1))
    options = parser.parse_args()
    accuracies, speeds = defaultdict(list), []
    for language in options.languages:
        treebank = Treebank.read(options.data, language)
        for split in range(options.splits):
            train, _, test = treebank.split(split)
            both = train_disambiguator(Language(train, treebank.analyser), "lstm", EPOCHS, split)
            lattice = Disambiguator(both.analyser, both.lexicon, both.weights)
            alone, together = (score([(model, test)]).accuracy for model in (lattice, both))
            rows = {
                "most frequent reading": alone["baseline"],
                "lattice": alone["model"],
                "lstm": together["model"],
                "best candidate": alone["best_candidate"],
            }
            for name, row in rows.items():
                accuracies[language, name].append(list(row.values()))
        tokens = Tokens.of_sentences([[word.form for word in sentence] for sentence in test])
        for name, model in {"lattice": lattice, "lstm": both}.items():
            speeds.append([language, name, *(f"{value:.1f}" for value in microseconds(model, tokens))])
    print_table(
        ["Language", "Method", *(name.replace("_", " ") for name in MEASURES)],
        [[*key, *(percent(mean, 1) for mean in np.mean(runs, 0))] for key, runs in accuracies.items()],
    )
    print_table(["Language", "Method", "µs a token, new words", "µs a token, words met before"], speeds)


if __name__ == "__main__":
    main()
