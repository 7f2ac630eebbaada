"""Rebuild the bundled macron restorer."""

import argparse
import tempfile
from collections.abc import Collection
from pathlib import Path

import kohinga
from training import texts
from transforms.profile import load_profile

CREDIT = """A lexicon, a linear model of the neighbouring words for words with several spellings, and a model of letter
windows for unknown words. Patchily marked lines were left out. Licence: CC BY-SA 4.0.

Trained on: New Zealand Hansard (compiled by Te Hiku Media), the Māori Bible and New Zealand Acts (no copyright);
OLDI Seed, FLORES-200, SIB-200, NTREX, Wikipedia, NZETC and CS Unplugged (CC BY-SA); Scratch (BSD-3-Clause);
iNaturalist (MIT); Creative Commons' licence text (CC0); lingua's sentences (Apache-2.0); Tatoeba (CC BY 2.0 FR);
Te Ngutu Kura (CC BY 3.0); Unilex (Unicode licence); the Universal Declaration of Human Rights; LINZ place names
(nzherald/nz-placenames, MIT). No speaker of Māori has reviewed its output.

Scores, with a source held out of training, are in docs/figures.md (`python -m benchmarks.spelling DATA`).
Rebuild: `python -m training.macrons DATA`."""


def train(data: Path, out: Path, held_out: Collection[str] = ()) -> None:
    sources = {name: lines for name, lines in texts.maori(data).items() if name not in held_out}
    # The Acts' double vowels are for testing, and an unmarked name in the gazetteer may only lack its macrons.
    sources["legislation"] = [line for line in sources["legislation"] if not line.isascii()]
    marked = [*texts.word_counts(data)["mi"]["unilex"], *" ".join(texts.place_names(data)).split()]
    sources["words"] = [*texts.dictionary(data), *(word for word in marked if not word.isascii())]
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in sources.items():
            Path(folder, f"{name}.txt").write_text("\n".join(lines), "utf-8")
        kohinga.train("macrons", sorted(Path(folder).iterdir()), out, credit=CREDIT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    train(parser.parse_args().data, load_profile().folder / "macrons")
