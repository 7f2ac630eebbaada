"""Tagging speed: the CRF beside sklearn-crfsuite, the memory-based tagger beside `mbt`, and the bundled models."""

import argparse
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

import kohinga
from benchmarks.measure import best_seconds, print_table, run_command
from training import texts
from transforms.learning.scoring import percent
from transforms.profile import load_profile
from transforms.tagging.features import features_of
from transforms.tagging.labelled import read_labelled, tokens_of
from transforms.tagging.lexicon_learning import learn_lexicon
from transforms.tagging.tagger import Tagger
from transforms.tagging.training import Trainer
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

MBT_PATTERNS = {"its defaults": ("ddfa", "dFapsss"), "the paper's features": ("ddfa", "dFappssch")}


def crf(data: Path) -> None:
    """Both sides start from lists of words, work out the same features, and remember nothing between runs."""
    sentences = read_labelled(data / "annotated/masakhapos/swa/train.txt", "pos")
    text = [sentence.forms for sentence in read_labelled(data / "annotated/masakhaner2/swa/test.txt", "ner")]
    size, rows = sum(map(len, text)), []
    for features in ("mizo", "default"):
        trainer = Trainer("pos", features=features, lexicon=learn_lexicon([tokens_of(sentences)], []))
        crfsuite = trainer.crfsuite(sentences)
        parts = trainer.fit_crf(crfsuite)[0].parts

        def theirs(trainer: Trainer = trainer, predict=crfsuite.predict) -> list[str]:
            found = features_of(Tokens.of_sentences(text), trainer.templates, trainer.lexicon, trainer.name_list)
            return [tag for sentence in found for tag in predict(sentence)]

        def ours(parts: dict = parts) -> list[str]:
            return Tagger("pos", parts).labels(Tokens.of_sentences(text))

        differing = sum(left != right for left, right in zip(theirs(), ours(), strict=True))
        slow, fast = best_seconds(theirs, 2), best_seconds(ours)
        rows.append([features, f"{size / slow:,.0f}", f"{size / fast:,.0f}", f"{slow / fast:.0f}×", differing])
    print_table(
        ["CRF features", "sklearn-crfsuite, tokens/s", "Kohinga", "ratio", f"tags that differ, of {size:,}"], rows
    )


def _for_mbt(file: Path, copy: Path) -> Path:
    rows = (zip(sentence.forms, sentence.tags, strict=True) for sentence in read_labelled(file, "pos"))
    copy.write_text("".join("".join(f"{form} {tag}\n" for form, tag in row) + "<utt>\n" for row in rows), "utf-8")
    return copy


def memory(data: Path, scratch: Path) -> None:
    """Speed is taken on the test set, and on the larger text of the same language in MasakhaNER."""
    accuracies, speeds = [], []
    for language in ("swa", "lug", "zul"):
        folder = data / "annotated/masakhapos" / language
        train, test = (_for_mbt(folder / f"{part}.txt", scratch / part) for part in ("train", "test"))
        large = _for_mbt(data / "annotated/masakhaner2" / language / "test.txt", scratch / "large")
        row = [language]
        for known, unknown in MBT_PATTERNS.values():
            run_command(["mbtg", "-T", train, "-p", known, "-P", unknown])
            output = run_command(["mbt", "-s", f"{train}.settings", "-T", test, "-o", scratch / "out"]).output
            row.append(percent(float(re.findall(r"correct from \d+ \(([\d.]+)", output)[-1]) / 100))
        model = kohinga.train("pos", train, scratch / "model", method="memory")
        accuracies.append([*row, percent(kohinga.evaluate(model, test).as_json()["accuracy"])])
        for file in (test, large):
            theirs = run_command(["mbt", "-s", f"{train}.settings", "-T", file, "-o", scratch / "out"]).seconds
            whole = run_command([sys.executable, "-m", "kohinga", "evaluate", model, file]).seconds
            ours = best_seconds(partial(kohinga.evaluate, model, file), 1)
            size = len(tokens_of(read_labelled(file, "pos")))
            speeds.append(
                [language, f"{size:,}", f"{theirs:.2f}", f"{ours:.2f}", f"{theirs / ours:.1f}×", f"{whole:.2f}"]
            )
    print_table(["Memory-based, accuracy", *(f"mbt, {name}" for name in MBT_PATTERNS), "Kohinga"], accuracies)
    print_table(
        ["Load, read, tag, score", "tokens", "mbt, s", "Kohinga, s", "ratio", "with Python's start-up, s"], speeds
    )


def bundled(data: Path) -> None:
    sources = texts.maori(data)
    batches = [tokenise(sources[name]) for name in ("hansard", "bible", "oldi-seed")]
    rows = []
    for kind in ("pos", "ner"):
        model = load_profile().folder / kind

        def tag(batches: list[Tokens], model: Path = model) -> None:
            tagger = Tagger.load(model)
            for batch in batches:
                tagger.annotate(batch, {})

        first = best_seconds(partial(tag, [tokenise(["Kia ora koutou."])]))
        each = (best_seconds(partial(tag, batches)) - first) / sum(map(len, batches))
        rows.append([kind, f"{first:.3f}", f"{1e6 * each:.2f}"])
    print_table(["Bundled model", "load and one sentence, s", "µs a token, new words included"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data_folder = parser.parse_args().data.resolve()
    if not shutil.which("mbt"):
        parser.error("install Debian's mbt")
    bundled(data_folder)
    crf(data_folder)
    with tempfile.TemporaryDirectory() as scratch_folder, chdir(scratch_folder):  # mbtg writes where it runs.
        memory(data_folder, Path(scratch_folder))
