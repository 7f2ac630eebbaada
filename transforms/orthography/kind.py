"""Training, scoring and loading a macron restorer."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms import models
from transforms.cleaning.normaliser import Normaliser
from transforms.learning.scoring import ScoreTable
from transforms.orthography.training import learn
from transforms.profile import DEFAULT_LANGUAGE, load_profile
from transforms.text.decoding import read_lines
from transforms.text.tokeniser import tokenise
from transforms.text.word_lists import word_list


def train(kind: str, files: Sequence[Path], out: Path, *, language: str = DEFAULT_LANGUAGE, credit: str = "") -> None:
    profile = load_profile(language)
    if not profile.long_vowels:
        raise UsageError(f"{profile.folder / 'profile.toml'} names no long_vowels, so there is nothing to restore")
    contents = [(lines, word_list(lines)) for lines in map(_lines, files)]
    texts = [lines for lines, words in contents if words is None]
    if not any(vowel in line for lines in texts for line in lines for vowel in profile.long_vowels):
        raise UsageError(f"give at least one file of running text that marks its long vowels ({profile.long_vowels})")
    model = learn(profile, texts, [words for _, words in contents if words is not None])
    credit = credit or f"Trained on {', '.join(file.name for file in files)}, whose licences apply."
    card = f"# Macron restorer\n\nIt knows {len(model.lexicon.weights):,} spellings.\n\n{credit}\n"
    with models.new_model(out, kind, {"language": profile.code}, card) as folder:
        model.save(folder)


def evaluate(model: Path, file: Path) -> ScoreTable:
    """Take the macrons off each line of a well-marked file, and count the words that come back right."""
    lines = _lines(file)
    if not lines:
        raise UsageError(f"{file} is empty")
    return score_restoration(load(model), lines)


def load(model: Path) -> Normaliser:
    """Its language is the folder that it lies in, or else the bundled one that it was trained for."""
    in_folder = (model.parent / "profile.toml").is_file()
    return Normaliser(load_profile(model.parent if in_folder else models.describe(model)["language"]), model)


def score_restoration(normaliser: Normaliser, lines: list[str]) -> ScoreTable:
    lexicon = normaliser.lexicon
    lines = normaliser.repaired(lines).strings()
    gold, restored = tokenise(lines), normaliser.normalise([lexicon.vowels.bare(line) for line in lines]).tokens
    bare = [lexicon.vowels.bare(word.lower()) for word in gold.words]
    options = [lexicon.spellings(word) for word in bare]
    right = np.array(gold.forms(), object) == np.array(restored.forms(), object)

    def of_tokens(flags: list[bool]) -> np.ndarray:
        return np.array(flags, np.bool_)[gold.word]

    is_word = of_tokens([word[0].isalpha() for word in gold.words])
    native = of_tokens([bool(normaliser.profile.word.fullmatch(word)) for word in bare])
    names = native & of_tokens([word[0].isupper() for word in gold.words])
    names[gold.sentences[:-1]] = False
    unmarked = of_tokens([word.lower() == key for word, key in zip(gold.words, bare, strict=True)])
    commonest = of_tokens(
        [word.lower() == [*own, key][0] for word, own, key in zip(gold.words, options, bare, strict=True)]
    )
    groups = {
        "all words": is_word,
        "ambiguous": of_tokens([len(own) > 1 for own in options]),
        "unseen": native & of_tokens([not own for own in options]),
        "names": names,
    }
    answers = {"left bare": unmarked, "commonest form": commonest, "restored": right}
    rows = [
        {"group": name, "words": int(group.sum()), **{how: float(hits[group].mean()) for how, hits in answers.items()}}
        for name, group in groups.items()
        if group.any()
    ]
    return ScoreTable({"accuracy": float(right[is_word].sum() / max(is_word.sum(), 1))}, rows)


def _lines(file: Path) -> list[str]:
    return [line for line in read_lines(file) if line.strip()]
