"""Applying a ranker, which needs no neural library."""

import numpy as np
import pytest

from transforms.morphology import storage
from transforms.morphology.comparisons import KINDS, Alternatives, distance
from transforms.morphology.evaluation import top_k
from transforms.morphology.ranker import Ranker, number_words
from transforms.morphology.reading import Reading, Word, tag_set
from transforms.text.tokens import Tokens

NOUN, VERB = Reading("a", "NOUN", "Case=Nom|Number=Sing"), Reading("a", "VERB", "Number=Sing|Person=3")
N, V = tag_set(NOUN), tag_set(VERB)


def ranker_that_likes(tag):
    """One cell that forgets at once, and fires on the tag."""
    weights = {"embedding": [[1]], "input": [[0, 0, 0, 3]], "recurrent": [[0] * 4], "bias": [9, -9, 9, 0], "head": [9]}
    return Ranker([tag], {name: np.array(values, np.float32) for name, values in weights.items()})


def nouns(*lengths, strict=True, gold=NOUN):
    return Alternatives.of([[Word("a", gold)] * n for n in lengths], [[NOUN, VERB]] * sum(lengths), strict)


def test_a_tag_set_keeps_only_what_bears_on_syntax():
    assert tag_set(Reading("a", "VERB", "Clitic=Add|Number[subj]=Sing|Person[subj]=3")) == V
    assert distance([N, V, N], [V, V, N]) == 4


def test_encodings_equal_a_textbook_lstm():
    random = np.random.default_rng(0)
    shapes = {"embedding": (3, 4), "input": (4, 20), "recurrent": (5, 20), "bias": 20, "head": 5}
    w = {name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes.items()}
    readings = [[frozenset(random.choice(list("abcz"), 2)) for _ in range(n)] for n in random.integers(1, 7, 300)]
    for reading, encoding in zip(readings, Ranker(list("abc"), w).encode(*number_words(readings)), strict=True):
        output, cell, total = np.zeros((3, 5))
        for word in reading:
            gates = [tag in word for tag in "abc"] @ w["embedding"] @ w["input"] + output @ w["recurrent"] + w["bias"]
            enter, keep, emit = np.split(1 / (1 + np.exp(-2 * gates[:15])), 3)
            cell = keep * cell + enter * np.tanh(gates[15:])
            output = emit * np.tanh(cell)
            total += output
        assert encoding == pytest.approx(total, abs=1e-5)


def test_comparisons_lie_in_the_papers_bins():
    bins = {"G": range(1), "1": range(1, 10), "2": range(10, 20), "3": range(20, 99)}
    comparisons = nouns(1, 4, 7, 8).comparisons(50, np.random.default_rng(0))
    assert list(comparisons) == KINDS == ["Gv1", "Gv2", "Gv3", "1v2", "1v3", "2v3"]
    for kind, pairs in comparisons.items():
        assert len(pairs) == 50
        for pair in pairs:
            assert all(distance(r, [N] * len(r)) in bins[name] for r, name in zip(pair, kind.split("v"), strict=True))
    assert list(nouns(2).comparisons(5, np.random.default_rng(0))) == ["Gv1"]
    assert {distance(*pair) for pair in nouns(1, 5).near_misses(30, np.random.default_rng(0))} == {4}


def test_strict_gold_is_one_of_the_analysers_readings():
    gold = Reading("a", "NOUN", "Case=Nom")
    assert nouns(1, gold=gold).gold.tolist() == [N]
    assert nouns(1, gold=gold, strict=False).gold.tolist() == [tag_set(gold)]


def test_luce_ranking_orders_readings_and_ties_equal_ones():
    one, none, two, again = ranker_that_likes("NOUN").strengths([[N, V], [V, V], [N, N], [N, V]])
    assert two > one == again > none


@pytest.mark.parametrize(("tag", "accuracy", "first"), [("NOUN", 1, 1), ("VERB", 0, 0), ("ADJ", 0.5, 0)])
def test_a_good_a_bad_and_a_blind_ranker_score_as_they_should(tag, accuracy, first):
    ranker, random = ranker_that_likes(tag), np.random.default_rng(0)
    assert ranker.accuracy(nouns(3, 6).comparisons(20, random)["Gv1"]) == accuracy
    curve = top_k(ranker, nouns(3, 6), 3, random)
    assert (curve[0], curve[18], curve[19]) == (first, first, 1)


@pytest.mark.parametrize("case", ["Gen", "Acc"])
def test_the_ranker_decides_close_calls_only(model, case):
    disambiguator = storage.load(model)
    disambiguator.weights.facts.clear()
    disambiguator.weights.facts["form pazin Case=Gen NOUN Number=Sing"] = 5
    disambiguator.weights.pairs[:] = 0
    disambiguator.ranker, disambiguator.ranker_weight = ranker_that_likes(f"Case={case}"), 10
    picks = disambiguator.pick_tokens(Tokens.of_sentences([["dol"] * 9 + ["nubon", "pazin"], ["nubon"]])).each()
    assert [pick.reading.features[5:8] for pick in picks[9:]] == [case, "Gen", case]
    assert disambiguator.pick_tokens(Tokens.of_sentences([["dol"]])).each()[0].reading.pos == "ADP"
