"""Altered copies of the training sentences, which keep a CRF from leaning on any one clue."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from transforms.tagging import iob
from transforms.tagging.labelled import Sentence
from transforms.tagging.names import Name
from transforms.text.folding import fold


def without_accents(sentence: Sentence) -> Sentence:
    def bare(character: str) -> str:
        return unicodedata.normalize("NFD", character)[0] if fold(character).isascii() else character

    return replace(sentence, forms=["".join(map(bare, form)) for form in sentence.forms])


def with_other_names(sentences: Sequence[Sentence], listed: Sequence[Name], chance: random.Random) -> list[Sentence]:
    """Each name swapped for another of its type, from the sentences or from the lists."""
    seen, in_lists = defaultdict(list), defaultdict(list)
    for sentence in sentences:
        for start, end, name_type in iob.spans_of(sentence.tags):
            seen[name_type].append(sentence.forms[start:end])
    for words, name_type in listed:
        in_lists[name_type].append(words)
    copies = []
    for sentence in sentences:
        forms, tags = list(sentence.forms), list(sentence.tags)
        for start, end, name_type in reversed(iob.spans_of(tags)):
            words = chance.choice(chance.choice([seen, in_lists])[name_type] or seen[name_type])
            forms[start:end], tags[start:end] = words, [f"B-{name_type}"] + [f"I-{name_type}"] * (len(words) - 1)
        copies.append(Sentence(forms, tags))
    return copies


def thinned(features: list[dict[str, float]], share: float, chance: random.Random) -> list[dict[str, float]]:
    """A sentence's features, with that share of them left out."""
    draw = chance.random
    return [{name: amount for name, amount in token.items() if draw() >= share} for token in features]
