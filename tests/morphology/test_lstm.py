"""Training the ranker, which needs the `readings` extra."""

import subprocess
import sys

import numpy as np
import pytest

import kohinga
from kohinga.readings import rank_readings, score_cg
from transforms.morphology.comparisons import Alternatives
from transforms.morphology.ranker import Ranker
from transforms.morphology.reading import Reading, Word

pytestmark = pytest.mark.slow
PRONOUN, VERB, NOUN = "mi+Pron+Pers+Sg1+Nom", "beluda+V+Ind+Prs+Sg1", "belu+N+Sg+Acc"


@pytest.fixture(scope="module")
def lstm(example, tmp_path_factory):
    out = tmp_path_factory.mktemp("lstm") / "model"
    return kohinga.train("readings", example / "train.conllu", out, analyser=example / "analyser.hfstol", epochs=4)


def test_the_ranker_learns_the_grammar(lstm, example, tmp_path):
    scores = kohinga.evaluate(lstm, example / "test.conllu", plots=tmp_path)
    assert min(scores.comparisons["Gv1"], scores.top_k[0], scores.accuracy["model"]["all"]) > 0.9
    assert "Gv1" in scores.as_text() and (tmp_path / "top-k.png").exists()
    assert np.argmax(rank_readings(lstm, [[PRONOUN, NOUN, VERB], [PRONOUN, VERB, NOUN], [PRONOUN, VERB, VERB]])) == 1
    with pytest.raises(kohinga.UsageError, match="one analysis for every word"):
        rank_readings(lstm, [[PRONOUN], [PRONOUN, VERB]])


def test_the_ranker_tells_a_good_grammar_from_a_bad_one(lstm):
    stream = '"<mi>"\n\t"mi" Pron Pers Sg1 Nom\n"<belun>"\n\t{}\n"<.>"\n\t"." CLB\n'
    assert score_cg(lstm, stream.format('"beluda" V Ind Prs Sg1')).ranker_agreement == 1
    assert score_cg(lstm, stream.format('"belu" N Sg Gen')).ranker_agreement <= 0.5


def test_applying_needs_no_neural_library(lstm, example):
    code = "import sys; sys.modules['jax'] = None; from kohinga.cli import main; sys.exit(main())"
    settled = subprocess.check_output([sys.executable, "-c", code, "cg", "settle", lstm, example / "test.cg"])
    assert settled.count(b"\n\t") == settled.count(b'"<') == 81


def test_numpy_computes_what_jax_trained():
    from transforms.morphology import ranker_training

    random, tags = np.random.default_rng(0), list("abc")
    weights = ranker_training._initial_weights(3, random)
    pairs = [tuple([frozenset(random.choice(tags, 2)) for _ in range(n % 7 + 1)] for _ in "ab") for n in range(32)]
    (words,) = ranker_training._batches(pairs, tags, 3, random)
    odds = Ranker(tags, {name: np.asarray(values) for name, values in weights.items()}).preferences(pairs)
    assert float(ranker_training._loss(weights, words)) == pytest.approx(np.log1p(np.exp(-odds)).mean(), abs=1e-5)


def test_a_small_language_counts_as_much_as_a_large_one():
    from transforms.morphology import ranker_training

    def language(gold, size):
        choices = [Reading("a", pos, "_") for pos in (gold, "X")]
        return Alternatives.of([[Word("a", choices[0])]] * size, [choices] * size, strict=True)

    small, large = language("NOUN", 1), language("VERB", 5000)
    ranker = ranker_training.fit([(small, small), (large, large)], epochs=1, seed=0)
    noun, verb = ranker.preferences([([frozenset([pos])], [frozenset("X")]) for pos in ("NOUN", "VERB")])
    assert min(noun, verb) > 0.5 * max(noun, verb) > 0


def test_a_related_language_teaches_the_ranker(example, write, tmp_path):
    treebank = write("tiny.conllu", "1\tdol\tdol\tADP\t_\tAdpType=Post\t_\t_\t_\t_\n")
    options = {"analyser": example / "readings.tsv", "epochs": 3}
    with pytest.raises(kohinga.UsageError, match="nothing to rank"):
        kohinga.train("readings", treebank, tmp_path / "model", **options)
    related = [(example / "train.conllu", example / "analyser.hfstol")]
    model = kohinga.train("readings", treebank, tmp_path / "model", related=related, **options)
    assert kohinga.evaluate(model, example / "test.conllu").comparisons["Gv1"] > 0.9
