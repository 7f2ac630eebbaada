"""The public sense-labelled sets, written as Kohinga's tables."""

import csv
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from transforms.senses.labelled import split_at

EXAMPLES_A_WORD = 200
Rows = list[tuple[str, ...]]


@dataclass(frozen=True)
class SenseSet:
    name: str
    train: Path
    test: Path
    text: Path  # Every training sentence, without labels.
    inventory: Path
    wordnet: list[Path]
    other_text: list[Path]  # Unrelated text in the same language.


def coarse_wsd(data: Path, folder: Path, development: bool) -> SenseSet:
    """Labels for 200 training examples a word, drawn at random."""
    train, test, text = [], [], []
    for word in sorted(file.parent for file in (data / "annotated/coarsewsd20").glob("*/classes_map.txt")):
        rows = _coarse_rows(word, "train")
        random.Random(0).shuffle(rows)
        size = min(EXAMPLES_A_WORD, len(rows) * 3 // 4 if development else len(rows))
        train += rows[:size]
        test += rows[size : size + 400] if development else _coarse_rows(word, "test")
        text += rows[:size] + rows[size + 400 :] if development else rows
    with (data / "annotated/english_glosses/coarsewsd20.tsv").open(encoding="utf-8") as file:
        # Some senses have no gloss, so the words of a sense's name, such as `bank (geography)`, count for all.
        senses = [
            (row["word"], row["sense"], re.sub("[_|]", " ", f"{row['sense']} {row['lemmas']} {row['gloss']}"))
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        ]
    other = [data / "maori/oldi-seed/eng_Latn", data / "languages/flores200/eng_Latn.devtest"]
    return _written("CoarseWSD-20", folder, train, test, text, senses, [], other)


def _coarse_rows(folder: Path, split: str) -> Rows:
    names = json.loads((folder / "classes_map.txt").read_text("utf-8"))
    lines, labels = (
        (folder / f"{split}.{part}.txt").read_text("utf-8").strip().split("\n") for part in ("data", "gold")
    )
    rows: Rows = []
    for line, label in zip(lines, labels, strict=True):
        place, sentence = line.split("\t")
        at, words = int(place), sentence.split(" ")
        # A few places are off by a token or two.
        at = min((n for n, word in enumerate(words) if word == folder.name), key=lambda n: abs(n - at), default=at)
        rows.append((folder.name, names[label], " ".join(words[:at]), words[at], " ".join(words[at + 1 :])))
    return rows


def indonesian_wsd(data: Path, folder: Path, development: bool) -> SenseSet:
    """Trains on the sentences whose annotators did not disagree, and tests on every gold row that has a label."""
    home = data / "annotated/indonesian_wsd_55"
    files = sorted((home / "training_set").glob("*.csv"))
    train = [row for file in files if "disagree" not in file.name for row in _indonesian_rows(file, "kata")]
    disputed = [row for file in files if "disagree" in file.name for row in _indonesian_rows(file, "kata")]
    test = _indonesian_rows(home / "gold_standard.csv", "word")
    if development:
        random.Random(0).shuffle(train)
        train, test = train[:7000], train[7000:]
    senses: Rows = [
        (
            word.findtext("text", "").strip(),
            f"{word.attrib['wid']:0>2}{sense.attrib['sid']:0>2}",
            sense.findtext("gloss", ""),
        )
        for word in ElementTree.parse(home / "55WordSenses.xml").iter("word")
        for sense in word.iterfind("senses/sense[@sid]")
    ]
    wordnet = [data / "annotated/wordnet_bahasa/wn-data-ind.tab"]
    other = [data / "languages/flores200/ind_Latn.devtest", data / "languages/ntrex/newstest2019-ref.ind.txt"]
    return _written("indonesian_wsd_55", folder, train, test, train + disputed, senses, wordnet, other)


def _indonesian_rows(file: Path, word: str) -> Rows:
    with file.open(encoding="utf-8-sig", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["sense"].strip()]
    # Where a sentence lacks its word, the word is put first, so that no row is dropped.
    return [
        (r[word], r["sense"].strip(), *(split_at(r["kalimat"], r[word]) or ("", r[word], r["kalimat"]))) for r in rows
    ]


def _written(
    name: str, folder: Path, train: Rows, test: Rows, text: Rows, senses: Rows, wordnet: list[Path], other: list[Path]
) -> SenseSet:
    header = ("word", "sense", "left", "target", "right")
    sentences = dict.fromkeys(" ".join(" ".join(row[2:]).split()) for row in text)
    (folder / f"{name}.txt").write_text("\n".join(sentences), "utf-8")
    return SenseSet(
        name,
        _table(folder / f"{name}-train.tsv", header, train),
        _table(folder / f"{name}-test.tsv", header, test),
        folder / f"{name}.txt",
        _table(folder / f"{name}-senses.tsv", ("word", "sense", "definition"), senses),
        wordnet,
        other,
    )


def _table(file: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Path:
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, delimiter="\t").writerows([header, *rows])
    return file
