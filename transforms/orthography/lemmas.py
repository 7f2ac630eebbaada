"""Bases without their passive suffix. Many bases merely end alike, so the lexicon and the texts decide."""

from collections import Counter

import numpy as np

from transforms.orthography.lexicon import LISTED, Lexicon
from transforms.profile import Profile
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

SHORTEST_BASE = 3
PLAIN_SUFFIX = 3  # A suffix this long seldom ends a base by chance.
VERBAL_SHARE = 0.1  # Passives follow a verb marker at least this often.


def split_suffix(form: str, profile: Profile, lexicon: Lexicon) -> tuple[str, str] | None:
    """The likeliest known base and suffix that make up a word."""
    best, best_weight = None, 0.0
    for suffix in profile.suffixes:
        if form.endswith(suffix) and len(stem := form[: -len(suffix)]) >= SHORTEST_BASE - (len(suffix) >= PLAIN_SUFFIX):
            weight = lexicon.weight(stem) * len(suffix)
            if weight > best_weight:
                best, best_weight = (stem, suffix), weight
    return best


def learn_lemmas(profile: Profile, lexicon: Lexicon, texts: list[Tokens]) -> dict[str, str]:
    uses: Counter[str] = Counter()
    as_verb: Counter[str] = Counter()
    as_name: Counter[str] = Counter()
    for tokens in texts:
        keys = [fold(word) for word in tokens.words]
        after_marker = tokens.word[1:][np.isin(keys, profile.verb_markers)[tokens.word[:-1]]]
        totals, verbs = (np.bincount(words, minlength=len(keys)).tolist() for words in (tokens.word, after_marker))
        for word, key, total, verb in zip(tokens.words, keys, totals, verbs, strict=True):
            uses[key] += total
            as_verb[key] += verb
            as_name[key] += total * word[0].isupper()
    lemmas = {}
    for form in lexicon.weights:
        if not (split := split_suffix(form, profile, lexicon)):
            continue
        (base, suffix), key = split, fold(form)
        base_key = fold(base)
        if as_name[key] > 0.7 * uses[key]:
            continue
        verbal = as_verb[key] >= max(1, VERBAL_SHARE * uses[key])
        base_is_verb = as_verb[base_key] >= max(2, 0.02 * uses[base_key]) and lexicon.weight(base) > LISTED
        if len(suffix) >= PLAIN_SUFFIX:
            passive = len(base) > 4 or verbal or (uses[key] < 10 and len(base) > 3)
        else:
            passive = (base_is_verb and (verbal or (uses[key] < 10 and len(base) > 4))) or (len(base) > 6 and verbal)
        if passive:
            lemmas[form] = base
    return lemmas
