"""Training, scoring and loading a language identifier."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from schemas.errors import UsageError
from transforms import models
from transforms.language.evidence import pieces_of
from transforms.language.identifier import Identifier
from transforms.language.training import estimate
from transforms.language.word_model import OTHER
from transforms.learning.scoring import ScoreTable
from transforms.profile import DEFAULT_LANGUAGE, Profile, load_profile
from transforms.text.decoding import read_lines
from transforms.text.tokeniser import tokenise
from transforms.text.word_lists import word_list

MOST_LANGUAGES = 120


def train(kind: str, files: Sequence[Path], out: Path, *, credit: str = "") -> None:
    counts: dict[str, Counter[str]] = {}
    for file in files:
        counts.setdefault(_language_of(file), Counter()).update(_count_words(file))
    if not 2 <= len(counts) <= MOST_LANGUAGES:
        raise UsageError(f"give files for 2 to {MOST_LANGUAGES} languages, named like mi.txt and en.txt")
    counts = dict(sorted(counts.items()))
    sizes = "\n".join(f"| {code} | {len(words):,} |" for code, words in counts.items())
    credit = credit or f"Trained on {', '.join(file.name for file in files)}, whose licences apply."
    card = f"# Language identifier\n\n{credit}\n\n| Language | Distinct words |\n|---|--:|\n{sizes}\n"
    with models.new_model(out, kind, {"languages": list(counts)}, card) as folder:
        estimate(counts).save(folder)


def evaluate(model: Path, file: Path) -> ScoreTable:
    """What each line of a file is taken for. The file is named for its true language."""
    truth, lines = _language_of(file), [line for line in read_lines(file) if line.strip()]
    if not lines:
        raise UsageError(f"{file} is empty")
    answers = Counter(load(model).label(tokenise(lines)).document)
    rows = [{"answer": code, "lines": count, "share": count / len(lines)} for code, count in answers.most_common()]
    return ScoreTable({"language": truth, "lines": len(lines), "accuracy": answers[truth] / len(lines)}, rows)


def load(model: Path) -> Identifier:
    """Outside a language's folder, the main language is Māori if the model knows it, or else its first."""
    codes, profile = models.describe(model)["languages"], load_profile(DEFAULT_LANGUAGE)
    if not {profile.code, profile.contact_language} <= set(codes):
        profile = Profile(model, codes[0], contact_language=codes[1])
    return Identifier(profile, model)


def _language_of(file: Path) -> str:
    code = file.name.partition(".")[0]
    if code == OTHER or not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", code):
        raise UsageError(f"{file}: name the file for its language's code, such as mi.txt or mi.news.txt")
    language, dash, rest = code.partition("-")
    return language.lower() + dash + rest


def _count_words(file: Path) -> Counter[str]:
    lines = read_lines(file)
    written = word_list(lines)
    if written is None:
        written = Counter(tokenise(lines).counts())
    counts: Counter[str] = Counter()
    for word, count in written.items():
        for piece in pieces_of(word):
            counts[piece] += count
    if not counts:
        raise UsageError(f"{file} has no words")
    return counts
