"""Rebuild the bundled language identifier."""

import argparse
import re
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import kohinga
from training import texts
from transforms.language.evidence import pieces_of
from transforms.profile import load_profile
from transforms.text.tokeniser import tokenise

PROFILE = load_profile()
# Their writers often leave the glottal stop out, so each is learnt both ways.
GLOTTAL = {"haw", "rar", "ty", "sm", "to", "rap"}
DOUBLED = str.maketrans({long: 2 * short for long, short in zip("āēīōū", "aeiou", strict=True)})
CREDIT = """Word frequencies backed by letter 4-grams, for each language below. Licence: CC BY-SA 4.0.

Trained on: New Zealand Hansard (compiled by Te Hiku Media), the Māori Bible and New Zealand Acts (no copyright);
OLDI Seed, FLORES-200, SIB-200, NTREX, Wikipedia, NZETC, CS Unplugged and the Universal Dependencies treebanks of Komi,
Erzya, North Sami and Finnish (CC BY-SA); Scratch (BSD-3-Clause); iNaturalist and Keyman's Cook Islands Māori counts
(MIT); Creative Commons' licence text and dohliam's Hawaiian counts (CC0); lingua's sentences (Apache-2.0); Tatoeba
(CC BY 2.0 FR); Te Ngutu Kura (CC BY 3.0); Unilex (Unicode licence); the Universal Declaration of Human Rights;
*Laieikawai* (public domain); Kieviet 2017 and Nakagawa 2020 (CC BY); LINZ place names (nzherald/nz-placenames, MIT).

Scores, with a source held out of training, are in docs/figures.md (`python -m benchmarks.language DATA`).
Rebuild: `python -m training.language DATA`."""


def _words(lines: Iterable[str]) -> Counter[str]:
    return Counter(tokenise([unicodedata.normalize("NFC", line) for line in lines]).forms())


def _clean(code: str, written: Counter[str]) -> Counter[str]:
    """Folded words, without the foreign ones that every source holds."""
    counts: Counter[str] = Counter()
    for word, count in written.items():
        for piece in pieces_of(word):
            if code == "mi" and not PROFILE.word.fullmatch(piece):
                continue
            if code in GLOTTAL and re.search(r"[^aeiou']$|[^aeiou']{3}|[cdqxyz]", piece):
                continue
            counts[piece] += count
            if code in GLOTTAL and "'" in piece:
                counts[piece.replace("'", "")] += count
                if piece.startswith("'"):
                    counts[piece[1:]] += count
        if (
            code == "mi"
            and (doubled := word.lower().translate(DOUBLED)) != word.lower()
            and PROFILE.word.fullmatch(doubled)
        ):
            counts[doubled] += count // 10
    return +counts


def _blend(sources: list[Counter[str]]) -> Counter[str]:
    """Each source counts by the square root of its size, so that no one genre drowns the rest."""
    blend: Counter[str] = Counter()
    for source in sources:
        scale = min(1.0, (30_000 / source.total()) ** 0.5)
        blend.update({word: count * scale for word, count in source.items()})  # type: ignore[misc]
    return Counter({word: max(1, round(count)) for word, count in blend.items()})


def train(data: Path, out: Path, held_out: Callable[[str, str], bool] = lambda code, source: False) -> None:
    written = {
        code: {name: _words(lines) for name, lines in sources.items() if not held_out(code, name)}
        for code, sources in texts.all_languages(data).items()
    }
    for code, lists in texts.word_counts(data).items():
        written[code].update(lists)
    # The Acts' English is full of Māori words.
    acts = written["en"]["legislation"]
    written["en"]["legislation"] = Counter({word: n for word, n in acts.items() if texts.maori_share(word) == 0})
    blends: dict[str, Counter[str]] = {}
    for code, sources in written.items():
        blends[code] = _blend([_clean(code, source) for source in sources.values()])
    for word in [word for word in blends["en"] if len(word) > 4 and blends["mi"][word] > 100]:
        del blends["en"][word]  # Such as `Maori`, which is Māori wherever it stands.
    listed = _clean("mi", _words([*texts.dictionary(data), *texts.place_names(data)]))
    blends["mi"].update(word for word in listed if word not in blends["mi"] and word not in blends["en"])
    with tempfile.TemporaryDirectory() as folder:
        for code, counts in blends.items():
            Path(folder, f"{code}.tsv").write_text("".join(f"{word}\t{n}\n" for word, n in counts.items()), "utf-8")
        kohinga.train("language", sorted(Path(folder).iterdir()), out, credit=CREDIT)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    train(parser.parse_args().data, PROFILE.folder / "language")
