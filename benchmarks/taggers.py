"""The taggers' accuracy on Masakhane's test sets and on held-out Māori. A table takes a few minutes."""

import argparse
import random
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import kohinga
from benchmarks.measure import print_table
from training import taggers as maori
from transforms.learning.scoring import percent
from transforms.tagging.augmentation import without_accents
from transforms.tagging.evaluation import Tagged
from transforms.tagging.labelled import Sentence, read_forms, read_labelled
from transforms.tagging.selection import sentence_key
from transforms.tagging.tagger import Tagger

SETS = {"pos": ("masakhapos", ("swa", "kin", "lug", "zul", "luo")), "ner": ("masakhaner2", ("swa", "lug", "zul"))}
MISREADINGS = {"e": "c", "i": "l", "h": "b", "n": "u", "u": "n", "m": "rn", "t": "l", "a": "s", "o": "c", "r": "t"}


def score(model: Path, sentences: list[Sentence]) -> float:
    return Tagged.by(Tagger.load(model), (), sentences).score


def unlabelled(data: Path, language: str, scratch: Path) -> list[Path]:
    """The words of MasakhaNER's training file, if the language has one, less any sentence that MasakhaPOS tests."""
    file = data / "annotated/masakhaner2" / language / "train.txt"
    if not file.exists():
        return []
    tested = set(map(sentence_key, read_forms(data / "annotated/masakhapos" / language / "test.txt")))
    lines = (" ".join(forms) for forms in read_forms(file) if sentence_key(forms) not in tested)
    (scratch / "unlabelled.txt").write_text("\n".join(lines), "utf-8")
    return [scratch / "unlabelled.txt"]


def masakhane(kind: str, data: Path, scratch: Path) -> None:
    name, languages = SETS[kind]
    folder, rows = data / "annotated" / name, []
    methods: dict[str, dict[str, Any]] = {
        "CRF, the Mizo paper's features": {"features": "mizo"},
        "CRF, default": {},
        "Memory-based": {"method": "memory"},
    }
    for title, options in methods.items():
        scores = []
        for language in languages:
            text = unlabelled(data, language, scratch) if kind == "pos" and not options else []
            model = kohinga.train(kind, folder / language / "train.txt", scratch / "model", unlabelled=text, **options)
            scores.append(score(model, read_labelled(folder / language / "test.txt", kind)))
        rows.append([title, *map(percent, [*scores, fmean(scores)])])
    print_table([name, *languages, "mean"], rows)


def misread(sentence: Sentence) -> Sentence:
    """No macrons, and a letter in fifty misread."""
    chance = random.Random(" ".join(sentence.forms))
    forms = without_accents(sentence).forms
    return replace(
        sentence,
        forms=["".join(MISREADINGS.get(c, c) if chance.random() < 0.02 else c for c in form) for form in forms],
    )


def held_out_maori(data: Path, scratch: Path) -> None:
    development, held_out = maori.split_labelled(data, scratch)
    blocks = held_out.read_text("utf-8").strip().split("\n\n")
    changes: list[Callable[[Sentence], Sentence]] = [replace, without_accents, misread]
    rows = []
    for kind, options in maori.resources(data, scratch).items():
        test = read_labelled(held_out, kind)
        newspapers = [sentence for sentence, block in zip(test, blocks, strict=True) if "= niupepa-" in block]
        models = {
            "the Mizo paper's features": kohinga.train(kind, development, scratch / "paper", features="mizo"),
            "as bundled": maori.train(kind, [development], scratch / "bundled", **options),
        }
        for title, model in models.items():
            scores = [*(score(model, [*map(change, test)]) for change in changes), score(model, newspapers)]
            rows.append([f"{kind}, {title}", *map(percent, scores)])
    real = f"Niupepa OCR ({len(newspapers)} sentences)"
    print_table([f"Māori, {len(test)} sentences", "as written", "no macrons", "simulated OCR", real], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--table", choices=["pos", "ner", "maori"], default="maori")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.table == "maori":
            held_out_maori(arguments.data, Path(folder))
        else:
            masakhane(arguments.table, arguments.data, Path(folder))
