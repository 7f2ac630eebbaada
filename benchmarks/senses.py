"""Accuracy of the sense methods: `python -m benchmarks.senses DATA [PART...]`. All parts take about five minutes."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import v_measure_score

import kohinga
from benchmarks.measure import print_table
from benchmarks.senses_data import SenseSet, coarse_wsd, indonesian_wsd
from kohinga.senses import compare_sense_methods
from training.senses import FOLDS, MADE_UP, MAORI, TAGGERS
from transforms import models
from transforms.senses.clusters import cluster_labels
from transforms.senses.comparison import TITLES
from transforms.senses.embedding import Embedding
from transforms.senses.evaluation import cross_validate
from transforms.senses.labelled import lexicon_of, read_labelled, senses_of, uses_of

MAORI_USES = "maori-labelled/geographic-senses.tsv"


def maori(data: Path, scratch: Path, development: bool) -> None:
    scores = {TITLES[name]: own for name, own in compare_sense_methods(data / MAORI_USES, FOLDS).methods.items()}
    bundled, examples = models.load(MAORI / "senses"), read_labelled([data / MAORI_USES])
    made_up = read_labelled([MADE_UP])
    for title, taggers, extra in (
        ("+ corpus vectors", [], []),
        ("+ made-up sentences (bundled, alone)", [], made_up),
        ("+ word classes and names (bundled, in a build)", TAGGERS, made_up),
    ):
        result, _ = cross_validate(bundled.method, bundled.arrays, examples, FOLDS, taggers, extra)
        scores[title] = result.as_json()
    rows = [
        [title, *(f"{own['mean'][name]:.3f}" for name in ("precision", "recall", "f1")), f"{own['accuracy']:.3f}"]
        for title, own in scores.items()
    ]
    print_table(["Method", "Mean precision", "Mean recall", "Mean F1", "Accuracy"], rows)
    bands = np.digitize(result.confidence, [0.7, 0.9])
    right = result.gold == result.predicted
    rows = [
        [title, f"{inside.sum()}", f"{result.confidence[inside].mean():.3f}", f"{right[inside].mean():.3f}"]
        for title, inside in zip(
            ("below 0.7", "0.7 to 0.9", "0.9 or more"), (bands == n for n in range(3)), strict=True
        )
    ]
    print_table(["Confidence", "Uses", "Mean confidence", "Accuracy"], rows)


def _sets(data: Path, scratch: Path, development: bool) -> Iterator[SenseSet]:
    return (written(data, scratch, development) for written in (coarse_wsd, indonesian_wsd))


def _row(senses: SenseSet, title: str, file: Path, scratch: Path, **options: Any) -> list[str]:
    scores = kohinga.evaluate(kohinga.train("senses", file, scratch / "model", **options), senses.test).as_json()
    accuracy = scores["accuracy"] * scores["uses"] / (scores["uses"] + scores["skipped"])
    return [senses.name, title, f"{100 * scores['mean']['accuracy']:.1f}", f"{100 * accuracy:.1f}"]


def _most_frequent(senses: SenseSet) -> list[str]:
    counts = Counter((example.word, example.sense) for example in read_labelled([senses.train]))
    commonest, test = dict(pair for pair, _ in reversed(counts.most_common())), read_labelled([senses.test])
    words, right = np.array([e.word for e in test]), np.array([commonest.get(e.word) == e.sense for e in test])
    mean = np.mean([right[words == word].mean() for word in np.unique(words)])
    return [senses.name, "most frequent sense in training", f"{100 * mean:.1f}", f"{100 * right.mean():.1f}"]


def supervised(data: Path, scratch: Path, development: bool) -> None:
    rows = []
    for senses in _sets(data, scratch, development):
        rows += [
            _most_frequent(senses),
            _row(senses, "svm", senses.train, scratch, method="svm"),
            _row(senses, "default", senses.train, scratch),
            _row(senses, "default, --reference", senses.train, scratch, reference=[senses.text]),
        ]
    print_table(["Data", "Method", "Mean accuracy of words", "Accuracy of uses"], rows)


def dictionary(data: Path, scratch: Path, development: bool) -> None:
    rows = []
    for senses in _sets(data, scratch, development):
        more = {"hybrid": {"wordnet": senses.wordnet, "reference": [senses.text, *senses.other_text]}}
        rows.append(_most_frequent(senses))
        for method in ("lesk", "yarowsky", "hybrid"):
            options = {"method": method, "inventory": [senses.inventory], **more.get(method, {})}
            rows.append(_row(senses, method, senses.text, scratch, **options))
    print_table(["Data", "Method", "Mean accuracy of words", "Accuracy of uses"], rows)


def clusters(data: Path, scratch: Path, development: bool) -> None:
    examples, embedding = read_labelled([data / MAORI_USES]), Embedding(models.load(MAORI / "senses").arrays)
    lexicon = lexicon_of(examples)
    uses, senses, scores = uses_of(examples, lexicon), senses_of(examples, lexicon), []
    for word in range(len(lexicon.words)):
        gold = senses[uses.word == word]
        found = cluster_labels(uses.select(uses.word == word), embedding)[0]
        shuffled = np.random.default_rng(0).permutation(found)
        scores.append([[own.max() + 1, _purity(gold, own), v_measure_score(gold, own)] for own in (found, shuffled)])
    means = zip(("by vectors", "at random, same sizes"), np.mean(scores, axis=0), strict=True)
    print_table(
        ["Clusters", "Mean number", "Purity", "V-measure"], [[t, *(f"{v:.2f}" for v in row)] for t, row in means]
    )


def _purity(gold: np.ndarray, found: np.ndarray) -> float:
    return sum(np.bincount(gold[found == cluster]).max() for cluster in np.unique(found)) / len(gold)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (maori, supervised, dictionary, clusters)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; by default, all")
    parser.add_argument("--development", action="store_true", help="score on part of the training data, for tuning")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](options.data, Path(folder), options.development)
