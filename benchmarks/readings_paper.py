"""Table 1 and Figure 1 of Ens et al. (2019). Needs the `readings` extra; a split takes a few minutes."""

import argparse
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from benchmarks.readings_data import TEST_TENTHS, TREEBANKS, Treebank
from transforms.morphology import ranker_training
from transforms.morphology.comparisons import KINDS, Alternatives
from transforms.morphology.evaluation import top_k
from transforms.morphology.plots import plot_top_k

TRIALS = 1000


def alternatives(treebank: Treebank, split: int, strict: bool) -> list[Alternatives]:
    """Of the analyser's readings under the fixed mapping: nothing is learned from the treebank's words."""

    def choices(sentences: list) -> list:
        return [[analysis.reading for analysis in treebank.analyser.analyses(w.form)] for s in sentences for w in s]

    return [Alternatives.of(sentences, choices(sentences), strict) for sentences in treebank.split(split)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", type=int, default=1, choices=range(1, len(TEST_TENTHS) + 1))
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--pairs", action="store_true", help="also train on each pair of languages")
    parser.add_argument("--strict", action="store_true", help="gold is the analysis nearest to the treebank's reading")
    parser.add_argument("--plot", type=Path, help="write the top-k figure to this file")
    options = parser.parse_args()
    treebanks = {language: Treebank.read(options.data, language) for language in TREEBANKS}
    models = [(language,) for language in TREEBANKS] + list(combinations(TREEBANKS, 2) if options.pairs else [])
    accuracies, curves = defaultdict(list), defaultdict(list)
    for split in range(options.splits):
        parts = {language: alternatives(treebank, split, options.strict) for language, treebank in treebanks.items()}
        random = np.random.default_rng(split)
        tests = {language: test.comparisons(TRIALS, random) for language, (_, _, test) in parts.items()}
        for trained_on in models:
            ranker = ranker_training.fit([tuple(parts[name][:2]) for name in trained_on], options.epochs, split)
            for language in trained_on if len(trained_on) > 1 else TREEBANKS:
                accuracies["+".join(trained_on), language].append([ranker.accuracy(tests[language][k]) for k in KINDS])
            if len(trained_on) == 1:
                curves[trained_on[0]].append(top_k(ranker, parts[trained_on[0]][2], TRIALS, random))
    print_table(
        ["Trained on", "Tested on", *KINDS, "Gv1 of each split"],
        [
            [*key, *(f"{mean:.3f}" for mean in np.mean(runs, 0)), " ".join(f"{run[0]:.3f}" for run in runs)]
            for key, runs in accuracies.items()
        ],
    )
    means = {language: np.mean(runs, 0) for language, runs in curves.items()}
    tops = (1, 2, 3, 5, 10)
    print_table(
        ["Language", *(f"Top {k}" for k in tops)],
        [[language, *(f"{curve[k - 1]:.3f}" for k in tops)] for language, curve in means.items()],
    )
    if options.plot:
        plot_top_k(means, options.plot)


if __name__ == "__main__":
    main()
