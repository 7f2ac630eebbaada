"""Learning where macrons go from marked text and word lists."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from transforms.arrays import sums_by
from transforms.orthography import chooser
from transforms.orthography.features import context_features, letter_features
from transforms.orthography.lemmas import learn_lemmas
from transforms.orthography.lexicon import LISTED, Lexicon, entry_of, pieces
from transforms.orthography.macron_model import LONG, PAIR, MacronModel
from transforms.orthography.vowels import Vowels
from transforms.orthography.word_classes import learn_classes
from transforms.orthography.word_spellings import RESTORED, WordSpellings
from transforms.profile import Profile
from transforms.text.folding import fold
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens
from transforms.text.word_cache import TextPool

WELL_MARKED = 0.93  # Of the words that need a macron, in a line and its neighbours.
EVEN_SIZE = 30_000  # A longer text counts by the square root of its size, so that no house style rules.
PASSES = 6


def learn(profile: Profile, texts: Sequence[list[str]], word_lists: Sequence[Counter[str]]) -> MacronModel:
    """Patchily marked lines teach word classes and lemmas, but not spelling."""
    vowels = Vowels(profile)
    sources = [tokenise(lines) for lines in texts]
    # The commonest spelling among lines with any macron is enough to tell which words should have one.
    clean = [
        tokens.select(_count(tokens, [vowels.bare(word) != word for word in tokens.words]) > 0) for tokens in sources
    ]
    for share in (0.7, 0.9):
        rough = _lexicon(profile, vowels, clean, [])
        clean = [_well_marked(tokens, rough, share) for tokens in sources]
    lexicon = _lexicon(profile, vowels, clean, word_lists)
    empty = MacronModel.load(None, vowels)
    model = replace(
        empty, lexicon=lexicon, classes=learn_classes(sources), lemmas=learn_lemmas(profile, lexicon, sources)
    )
    return replace(model, context_weights=_learn_context(profile, model, clean), letter_weights=_learn_letters(lexicon))


def _count(tokens: Tokens, flags: list[bool]) -> np.ndarray:
    return sums_by(tokens.documents, np.array(flags, np.bool_)[tokens.word])


def _importance(tokens: Tokens) -> float:
    return min(1.0, (EVEN_SIZE / max(len(tokens), 1)) ** 0.5)


def _well_marked(tokens: Tokens, lexicon: Lexicon, usual_share: float) -> Tokens:
    lower = [word.lower() for word in tokens.words]
    bare = [lexicon.vowels.bare(word) for word in lower]
    needs = [
        (total := lexicon.bare_weight(key)) > 0 and lexicon.weight(key) <= total * (1 - usual_share) for key in bare
    ]
    needed = _count(
        tokens,
        [
            need or bool(lexicon.long_pairs(word) if lexicon.vowels.pairs(word) else 0)
            for need, word in zip(needs, lower, strict=True)
        ],
    )
    given = _count(tokens, [need and word != key for need, word, key in zip(needs, lower, bare, strict=True)])
    near_needed, near_given = (np.convolve(counts, np.ones(5))[2 : len(counts) + 2] for counts in (needed, given))
    return tokens.select((near_given >= WELL_MARKED * np.maximum(near_needed, 1)) & (given >= 0.85 * needed))


def _lexicon(profile: Profile, vowels: Vowels, texts: list[Tokens], word_lists: Sequence[Counter[str]]) -> Lexicon:
    def entries(word: str) -> set[str]:
        lower = word.lower()
        if (
            not profile.word.fullmatch(fold(word))
            or not vowels.bare(lower).replace("-", "").isalpha()
            or vowels.bare(lower) != fold(word)
        ):
            return set()
        return {lower, *(entry_of(piece, start, lower) for start, piece in pieces(lower))}

    weights: dict[str, float] = {}
    for tokens in texts:
        for word, count in tokens.counts().items():
            for entry in entries(word):
                weights[entry] = weights.get(entry, 0) + max(count * _importance(tokens), 0.6)
    listed = {entry for words in word_lists for word in words for entry in entries(word)}
    # Spelling lists accept unmarked and double-vowel forms too. Those are not the standard.
    variants = {
        spell(form)
        for form in listed | set(weights)
        if vowels.bare(form) != form
        for spell in (vowels.bare, vowels.doubled)
    }
    for form in listed - variants:
        weights[form] = weights.get(form, 0) + LISTED
    return Lexicon(vowels, dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))))


def _learn_context(profile: Profile, model: MacronModel, texts: list[Tokens]) -> np.ndarray:
    spellings, examples = WordSpellings(profile, model), []
    for source, tokens in enumerate(texts):
        pool = TextPool()
        rows = spellings([model.lexicon.vowels.bare(word) for word in tokens.words], pool)
        matches = rows["forms"][:, RESTORED:] == pool.numbers(tokens.words)[:, None]
        matches &= np.isfinite(rows["priors"])
        chosen = np.flatnonzero(((rows["options"] > 1) & matches.any(axis=1))[tokens.word])
        word = tokens.word[chosen]
        # Features of the source soak up its habits, and are left behind when the model is used.
        habits = [np.full(len(chosen), chooser.combine(1000 + copy, source)) for copy in range(3)]
        features = np.column_stack([context_features(tokens, rows["context"], chosen), *habits])
        importance = np.full(len(chosen), _importance(tokens), np.float32)
        examples.append((features, rows["names"][word], rows["priors"][word], matches.argmax(axis=1)[word], importance))
    features, names, priors, answers, importance = map(np.concatenate, zip(*examples, strict=True))
    return chooser.fit(features, names, priors, answers, importance, PASSES)


def _learn_letters(lexicon: Lexicon) -> np.ndarray:
    vowels = lexicon.vowels
    words: list[str] = []
    examples = []
    for form, weight in lexicon.weights.items():
        bare, long = vowels.bare(form), vowels.long_places(form)
        if "-" in form or form != lexicon.spellings(bare)[0]:
            continue
        # A list's unmarked word may only have lost its marks.
        trust = 1.0 if weight > LISTED else 0.6 if long else 0.2
        examples += [(len(words), i, LONG, i in long, trust) for i, letter in enumerate(bare) if letter in vowels.short]
        doubled, starts = vowels.doubled(form), {place + earlier for earlier, place in enumerate(long)}
        examples += [(len(words) + 1, i, PAIR, i in starts, trust) for i in vowels.pairs(doubled)]
        words += [bare, doubled]
    which, places, questions, answers, importance = np.array(examples, np.float64).reshape(-1, 5).T
    names = np.zeros((len(which), 2, 1), np.uint32)
    names[:, 1, 0] = questions
    features = letter_features(words, which.astype(np.int64), places.astype(np.int64))
    priors = np.zeros((len(which), 2), np.float32)
    return chooser.fit(features, names, priors, answers.astype(np.int64), importance.astype(np.float32), PASSES)
