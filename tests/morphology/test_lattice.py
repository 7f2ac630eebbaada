from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from transforms.arrays import offsets_of
from transforms.morphology.lattice import Lattice
from transforms.morphology.lexicon import Lexicon, entry_of
from transforms.morphology.reading import Analysis, Reading, Word


@pytest.mark.parametrize("seed", range(10))
def test_probabilities_equal_those_of_listing_every_path(seed):
    random = np.random.default_rng(seed)
    candidates, sentences = offsets_of(random.integers(1, 4, 5)), offsets_of(random.integers(1, 5, 3))
    lattice = Lattice.of(sentences, random.integers(0, 5, sentences[-1]), candidates)
    scores, pairs = random.normal(size=candidates[-1]), random.normal(size=(6, 6))
    cues = random.integers(1, 6, (candidates[-1], 3)).astype(np.int32)
    cues[random.random(len(cues)) < 0.5, 1:] = -1
    expected, expected_counts, expected_total = np.zeros(lattice.nodes[-1]), np.zeros((6, 6)), 0
    for first, last in pairwise(sentences):
        paths = list(product(*(range(*ends) for ends in pairwise(lattice.nodes[first : last + 1]))))
        counts = np.zeros((len(paths), 6, 6))
        for path, count in zip(paths, counts, strict=True):
            seen = [[0], *(row[row >= 0] for row in cues[lattice.candidate[list(path)]]), [0]]
            for left, right in pairwise(seen):
                for pair in product(left, right):
                    count[pair] += 1
        weights = np.exp(scores[lattice.candidate[np.array(paths)]].sum(1) + (counts * pairs).sum((1, 2)))
        np.add.at(expected, np.array(paths), weights[:, None] / weights.sum())
        expected_counts += np.tensordot(weights / weights.sum(), counts, 1)
        expected_total += np.log(weights.sum())
    found_counts = np.zeros((6, 6))
    probabilities, log_total = lattice.probabilities(scores, cues, pairs, found_counts)
    assert probabilities == pytest.approx(expected)
    assert found_counts == pytest.approx(expected_counts)
    assert log_total == pytest.approx(expected_total)
    assert lattice.best(probabilities).tolist() == [a + probabilities[a:b].argmax() for a, b in pairwise(lattice.nodes)]


def lexicon_of(*rows):
    return Lexicon(Counter(entry_of(Word(form, Reading(*gold)), [Analysis(Reading(*a), ())]) for form, gold, a in rows))


def proposed(lexicon, form, *analysis):
    return [tuple(c.reading) for c in lexicon.candidates(form, [Analysis(Reading(*analysis), ())])]


def test_a_treebanks_way_with_tags_reaches_new_words():
    stems = ("belu", "dako", "goru")
    lexicon = lexicon_of(*((s, (s, "VERB", "Mood=Ind"), (s, "VERB", "Mood=Ind|VerbForm=Fin")) for s in stems))
    assert proposed(lexicon, "zeva", "zeva", "VERB", "Mood=Ind|VerbForm=Fin") == [("zeva", "VERB", "Mood=Ind")]


def test_what_belongs_to_a_lemma_reaches_its_new_forms():
    lexicon = lexicon_of(*[("belu", ("Belu", "PROPN", "Animacy=Hum|Case=Nom"), ("belu", "NOUN", "Case=Nom"))] * 3)
    assert proposed(lexicon, "belun", "belu", "NOUN", "Case=Gen") == [("Belu", "PROPN", "Animacy=Hum|Case=Gen")]


@pytest.mark.parametrize(("gold", "lemma"), [("belu#dako", "nubo#pazi"), ("beludako", "nubo-pazi")])
def test_compounds_are_marked_only_if_the_treebank_marks_them(gold, lemma):
    lexicon = lexicon_of(("beludako", (gold, "NOUN", "_"), ("belu#dako", "NOUN", "_")))
    assert proposed(lexicon, "nubo-pazi", "nubo-#pazi", "NOUN", "_") == [(lemma, "NOUN", "_")]


def test_the_baseline_prefers_the_form_then_the_lemma_then_the_tags():
    noun, verb = ("belu", "NOUN", "_"), ("dakoda", "VERB", "_")
    lexicon = lexicon_of(("belu", noun, noun), *[("dako", verb, verb)] * 2)
    new_verb, new_noun = Reading("beluda", "VERB", "_"), Reading("zeva", "NOUN", "_")
    assert lexicon.most_frequent("Belu", [Reading(*verb), Reading(*noun)]) == noun
    assert lexicon.most_frequent("belun", [new_verb, Reading(*noun)]) == noun
    assert lexicon.most_frequent("zeva", [new_noun, new_verb]) == new_verb
