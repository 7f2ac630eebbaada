"""Bases without their passive suffix. Many bases merely end alike, so the lexicon and the texts decide."""

from collections import Counter

import numpy as np

from transforms.orthography.lexicon import LISTED, Lexicon
from transforms.profile import Profile
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

SHORTEST_BASE = 3
PLAIN_SUFFIX = 3  # A suffix this long seldom ends a base by chance.
RARE = 10
VERBAL_SHARE = 0.1  # Passives follow a verb marker at least this often.


def splits(form: str, profile: Profile, lexicon: Lexicon) -> list[tuple[str, str]]:
    """The known bases and suffixes that make up a word, commonest base first."""
    found = [(form[: -len(suffix)], suffix) for suffix in profile.suffixes if form.endswith(suffix)]
    # A base has at least two beats; anything shorter is a particle.
    found = [
        pair for pair in found if lexicon.weight(pair[0]) and len(lexicon.vowels.doubled(pair[0])) >= SHORTEST_BASE
    ]
    return sorted(found, key=lambda pair: -lexicon.weight(pair[0]) * len(pair[1]))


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
        key = fold(form)
        if not (found := splits(form, profile, lexicon)) or as_name[key] > 0.7 * uses[key] > 0:
            continue
        base, suffix = found[0]
        verbal = as_verb[key] >= max(1, VERBAL_SHARE * uses[key])
        base_is_verb = as_verb[fold(base)] >= max(2, 0.02 * uses[fold(base)]) and lexicon.weight(base) > LISTED
        rare_and_long = uses[key] < RARE and len(base) > 4
        if len(suffix) >= PLAIN_SUFFIX:
            passive = verbal or len(base) > 4 or suffix == profile.suffixes[0] or (uses[key] < RARE and len(base) > 3)
        else:
            passive = (base_is_verb and (verbal or rare_and_long)) or (verbal and len(base) > 6)
        # What takes a suffix itself is a base: `whakatinanahia` shows that `whakatinana` is one.
        takes_suffix = sum(lexicon.weight(form + ending) for ending in profile.suffixes if len(ending) >= PLAIN_SUFFIX)
        if passive and takes_suffix <= max(LISTED, 0.05 * lexicon.weight(form)):
            lemmas[form] = base
    return lemmas
