"""Language ID beside CLD2, heliport and lingua, on sources held out of a freshly trained model."""

import argparse
import random
import re
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.measure import best_seconds, print_table
from training import language, texts
from transforms.language.identifier import Identifier
from transforms.profile import load_profile
from transforms.text.folding import fold
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

HELD_OUT = {
    "mi": ["ntrex", "lingua", "tatoeba"],
    "en": ["ntrex", "tatoeba"],
    "rar": ["udhr"],
    "ty": ["udhr"],
    "haw": ["laieikawai"],
    "sm": ["ntrex"],
    "to": ["ntrex"],
    "fj": ["ntrex"],
    "ja-Latn": ["nakagawa"],
    "sw": ["ntrex"],
    "ms": ["ntrex"],
    "fi": ["ntrex"],
}
LOOK_ALIKES = {
    "a": "eou",
    "e": "aco",
    "i": "lt",
    "o": "ace",
    "u": "na",
    "h": "bk",
    "n": "um",
    "r": "t",
    "t": "fr",
    "k": "h",
}
IsMaori = Callable[[list[str]], list[bool]]


def unmarked(line: str) -> str:
    return unicodedata.normalize("NFD", line).replace("\u0304", "")


def misread(line: str, rng: random.Random) -> str:
    """One letter in twenty is swapped for a look-alike: about one word in six."""
    return "".join(
        rng.choice(LOOK_ALIKES[c]) if c in LOOK_ALIKES and rng.random() < 0.05 else c for c in unmarked(line)
    )


def sentence_sets(data: Path, half: int) -> dict[str, list[str]]:
    everything, sets = texts.all_languages(data), {}
    for code, names in HELD_OUT.items():
        lines = [line for name in names for line in everything[code][name]]
        sets[code] = re.split(r"(?<=[.?!])\s", " ".join(lines)) if code in ("haw", "rar", "ty") else lines
    for code, name in {"haw": "haw", "to": "ton", "wls": "wls"}.items():
        sets[f"{code} (interface text)"] = texts.lines_of(data / f"languages/mediawiki/{name}.txt")
    sets = {name: [line for line in lines[half::2] if len(line.split()) >= 3] for name, lines in sets.items()}
    rng, maori = random.Random(half), sets.pop("mi")
    variants = {"mi, no macrons": list(map(unmarked, maori)), "mi, OCR noise": [misread(line, rng) for line in maori]}
    return {"mi": maori, **variants, **sets}


def cld2(lines: list[str]) -> list[bool]:
    import pycld2

    printable = (line if line.isprintable() else "".join(filter(str.isprintable, line)) for line in lines)
    return [pycld2.detect(line, bestEffort=True)[2][0][1] == "mi" for line in printable]


def peers() -> dict[str, IsMaori]:
    import heliport
    import lingua

    heli, detector = heliport.Identifier(), lingua.LanguageDetectorBuilder.from_all_languages().build()
    return {
        "CLD2": cld2,
        "heliport": lambda lines: [heli.identify(line) == "mri" for line in lines],
        "lingua": lambda lines: [detector.detect_language_of(line) == lingua.Language.MAORI for line in lines],
    }


def word_labels(data: Path, identifier: Identifier, half: int) -> list[tuple[str, bool, bool, str]]:
    """Each scored word: its form, whether it is Māori, whether we say so, and its context."""
    blocks = (data / "maori-labelled/word-language.tsv").read_text("utf-8").strip().split("\n\n")[half::2]
    sentences = [[line.split("\t") for line in block.splitlines()] for block in blocks]
    tokens = Tokens.of_sentences([[form for form, _ in sentence] for sentence in sentences])
    ours, forms = identifier.label(tokens).token == identifier.main, tokens.forms()
    gold = [label for sentence in sentences for _, label in sentence]
    return [
        (forms[i], label == "mi", bool(ours[i]), " ".join(forms[max(i - 4, 0) : i + 5]))
        for i, label in enumerate(gold)
        if label != "_"
    ]


def compare_speed(data: Path) -> None:
    import pycld2

    everything = texts.all_languages(data)
    batches = {
        "Māori": [line for lines in everything["mi"].values() for line in lines],
        "English": [line for lines in everything["en"].values() for line in lines],
    }
    rows = []
    for name, lines in batches.items():
        lines = [line for line in lines if line.isprintable()]
        fresh = [Identifier(load_profile()) for _ in range(3)]  # So that no word is already known.
        ours = best_seconds(lambda lines=lines, fresh=fresh: fresh.pop().label(tokenise(lines)))
        theirs = best_seconds(lambda lines=lines: [pycld2.detect(line, bestEffort=True) for line in lines])
        rows.append([name, f"{sum(len(line.split()) for line in lines):,}", f"{theirs / ours:.2f}×"])
    print_table(["Batch", "Words", "Our speed ÷ CLD2's"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true", help="use the development half, with no peers, and show errors")
    parser.add_argument("--speed", action="store_true", help="time a batch instead")
    parser.add_argument("--model", type=Path, help="keep the held-out model here, and reuse it")
    options = parser.parse_args()
    if options.speed:
        return compare_speed(options.data)
    with tempfile.TemporaryDirectory() as scratch:
        model = options.model or Path(scratch, "model")
        if not model.exists():
            language.train(options.data, model, lambda code, source: source in HELD_OUT.get(code, []))
        identifier = Identifier(load_profile(), model)
    half, rows = int(not options.dev), []
    others = {} if options.dev else peers()
    for name, lines in sentence_sets(options.data, half).items():
        answers = identifier.label(tokenise(lines)).document
        accepted = [[answer == "mi" for answer in answers], *(peer(lines) for peer in others.values())]
        named = np.mean([answer == re.split("[ ,]", name)[0] for answer in answers])
        rows.append([name, len(lines), *(f"{np.mean(flags):.2%}" for flags in accepted), f"{named:.1%}"])
        if options.dev:
            wrong = [
                f"{a}: {line[:150]}"
                for a, line in zip(answers, lines, strict=True)
                if (a == "mi") != name.startswith("mi")
            ]
            print(name, *wrong[:6], sep="\n  ")
    print_table(["Accepted as Māori", "Sentences", "Kohinga", *others, "Kohinga names it rightly"], rows)
    words = word_labels(options.data, identifier, half)
    if options.dev:
        print(
            *(f"{'mi' if gold else 'en'} {form}: {near}" for form, gold, ours, near in words if gold != ours), sep="\n"
        )
    by_sound = np.mean([gold == bool(language.PROFILE.word.fullmatch(fold(form))) for form, gold, _, _ in words])
    in_context = np.mean([gold == ours for _, gold, ours, _ in words])
    print_table(["Mixed words", "Kohinga", "By spelling alone"], [[len(words), f"{in_context:.2%}", f"{by_sound:.2%}"]])


if __name__ == "__main__":
    main()
