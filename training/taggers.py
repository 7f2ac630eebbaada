"""Rebuild the bundled Māori taggers, and score them for their cards."""

import argparse
import csv
import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import kohinga
from training import texts
from transforms.profile import load_profile
from transforms.text.folding import fold

PROFILE = load_profile()
HERE = Path(__file__).parent
TEXT_SOURCES = ("hansard", "bible", "oldi-seed", "nzetc", "wikipedia", "flores", "ntrex")
SETTLEMENTS = ("Locality", "Suburb", "Town", "City", "Village")
ENGLISH_GENERIC = re.compile(r"^(Mount|Lake|Cape) | (Stream|River|Bay|Island|Point|Harbour|Range|Hill|Beach)$")
CREDIT = """**Every label that it learnt from was made by a language model, and checked by no speaker of Māori.**
A score shows agreement with that model. Licence: CC BY-SA 4.0.

- Model-labelled sentences from New Zealand Hansard (compiled by Te Hiku Media), Niupepa and the Māori Bible (no
  copyright), and from OLDI Seed, NZETC and Wikipedia (CC BY-SA).
- Made-up, model-labelled sentences, and model-labelled lists of names and words, in `training/`.
- Unlabelled text of the same sources but Niupepa, and of FLORES-200, SIB-200 and NTREX (CC BY-SA).
- LINZ place names (nzherald/nz-placenames, MIT).

{measure}: **{score:.1f}**, on {tokens:,} tokens of paragraphs held out of a model trained the same way.
This model then learnt from those too. Rebuild: `python -m training.taggers DATA`."""


def split_labelled(data: Path, folder: Path) -> tuple[Path, Path]:
    """Files of the labelled sentences: four fifths of the paragraphs, and the fifth that nothing is tuned on."""
    files = folder / "development.conllu", folder / "held-out.conllu"
    parts: tuple[list[str], list[str]] = [], []
    for block in (data / "maori-labelled/pos-ner.conllu").read_text("utf-8").strip().split("\n\n"):
        paragraph = block.partition("\n")[0].split("-")[1]
        parts[zlib.crc32(paragraph.encode()) % 5 == 0].append(f"{block}\n\n")
    for file, blocks in zip(files, parts, strict=True):
        file.write_text("".join(blocks), "utf-8")
    return files


def _listed_names() -> Iterator[tuple[str, str]]:
    """Whether *Te* is part of a name is up to the writer's capital, so most names are listed both ways."""
    for file in sorted((HERE / "maori_names").glob("*.txt")):
        for name in texts.lines_of(file):
            yield name, file.stem
            if name.startswith("Te ") and (name.count(" ") > 1 or len(name) > 9):
                yield name.removeprefix("Te "), file.stem
            elif not name.startswith("Te ") and file.stem in ("ORG", "TITLE"):
                yield f"Te {name}", file.stem


def _places(data: Path) -> Iterator[tuple[str, str]]:
    """Many are also common words or people's names, so they get types of their own, for the tagger to weigh."""
    with open(data / "maori/gazetteer/aotearoa-nz.csv", encoding="utf-8", newline="") as rows:
        for row in csv.DictReader(rows):
            bare = ENGLISH_GENERIC.sub("", row["name"])
            if row["feat_type"] in SETTLEMENTS:
                yield row["name"], "TOWN"
            elif all(map(PROFILE.word.fullmatch, fold(bare).split())):
                yield bare, "FEATURE"


def resources(data: Path, folder: Path) -> dict[str, dict[str, Any]]:
    """Writes the unlabelled text and the name list, and returns each kind's options."""
    sources, text, names = texts.maori(data), folder / "unlabelled.txt", folder / "names.txt"
    text.write_text("".join(f"{line}\n" for source in TEXT_SOURCES for line in sources[source]), "utf-8")
    listed = list(_listed_names())
    known = {fold(name) for name, _ in listed}
    listed += sorted({place for place in _places(data) if fold(place[0]) not in known})
    names.write_text("".join(f"{name}\t{name_type}\n" for name, name_type in listed), "utf-8")
    words = sorted((HERE / "maori_words").glob("*.txt"))
    # The L1 penalty drops the weights that do little, so that the rest fit in the processor's cache.
    pos = {"unlabelled": text, "names": [names, *words], "l1": 0.08, "l2": 0.4}
    return {"pos": pos, "ner": {"unlabelled": text, "names": names}}


def train(kind: str, labelled: Sequence[Path], out: Path, **options: Any) -> Path:
    return kohinga.train(kind, [*labelled, HERE / "maori_sentences.tsv"], out, **options)


def rebuild(data: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        development, held_out = split_labelled(data, Path(scratch))
        for kind, options in resources(data, Path(scratch)).items():
            scores = kohinga.evaluate(train(kind, [development], Path(scratch, kind), **options), held_out).as_json()
            measure, key = ("Accuracy", "accuracy") if kind == "pos" else ("Entity F1", "entity_f1")
            credit = CREDIT.format(measure=measure, score=100 * scores[key], tokens=scores["tokens"])
            train(kind, [development, held_out], PROFILE.folder / kind, credit=credit, **options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    rebuild(parser.parse_args().data)
