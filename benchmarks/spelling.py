"""Macron restoration and conversion, with each test source held out of a freshly trained model."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.measure import print_table
from training import macrons, texts
from transforms.cleaning.normaliser import Normaliser
from transforms.orthography import kind
from transforms.text.tokeniser import tokenise


def _words(lines: list[str]) -> np.ndarray:
    return np.array([form for form in tokenise(lines).forms() if form[0].isalpha()], object)


def _agreement(normaliser: Normaliser, written: list[str], standard: list[str]) -> str:
    return f"{np.mean(_words(normaliser.normalise(written).text.strings()) == _words(standard)):.2%}"


def _acts(data: Path, normaliser: Normaliser) -> None:
    """There is no macronised text of these Acts, so show how often the result is a known spelling, and what is not."""
    rows = []
    for file in (next((data / "maori/legislation-md").glob(name)) for name in ("Ngaa_*", "Waikato_*")):
        lines = [line for line in texts.lines_of(file) if texts.maori_share(line) > 0.85 and len(line.split()) >= 8]
        written, standard = _words(lines), _words(normaliser.normalise(["\n\n".join(lines)]).text.strings())
        doubled = [
            (old, new.lower())
            for old, new in zip(written, standard, strict=True)
            if re.search(r"([aeiou])\1", old.lower())
        ]
        unknown = Counter(f"{old} → {new}" for old, new in doubled if not normaliser.lexicon.fitting(new))
        rows.append(
            [file.stem.split("_Claims")[0].replace("_", " "), len(doubled), f"{1 - unknown.total() / len(doubled):.1%}"]
        )
    print_table(["Act", "Words with a double vowel", "Result is in the lexicon"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    sources = texts.maori(data)
    # Settings were chosen on the first 500 lines of each.
    tests = {"ntrex": sources["ntrex"][500:], "flores": sources["flores"][500:1012]}
    restoration, conversion = [], []
    for name, lines in tests.items():
        with tempfile.TemporaryDirectory() as model:
            macrons.train(data, Path(model), held_out=[name])
            normaliser = kind.load(Path(model))
        for row in kind.score_restoration(normaliser, lines).rows:
            group, count, *shares = row.values()
            restoration.append([name, group, f"{count:,}", *(f"{share:.2%}" for share in shares)])
        lines = normaliser.repaired(lines).strings()
        vowels = normaliser.lexicon.vowels
        doubled = [re.sub(r"\w+", lambda word, vowels=vowels: vowels.doubled(word[0]), line) for line in lines]
        once = normaliser.normalise([vowels.bare(line) for line in lines]).text.strings()
        for unit, group in (("sentence", list), ("file", lambda lines: ["\n\n".join(lines)])):
            pairs = [(doubled, lines), (lines, lines), (once, once)]
            conversion.append([name, unit, *(_agreement(normaliser, group(a), group(b)) for a, b in pairs)])
    print_table(["Held out", "Words", "Count", "Left bare", "Commonest form", "Kohinga"], restoration)
    print_table(
        ["Held out", "A document is a", "From double vowels", "Marked text unchanged", "Second pass unchanged"],
        conversion,
    )
    _acts(data, normaliser)


if __name__ == "__main__":
    main()
