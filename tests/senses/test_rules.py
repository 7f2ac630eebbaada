"""The Māori paper's rules, against values worked out by hand."""

import json
import random

import pytest

import kohinga
from transforms import models
from transforms.senses import rules
from transforms.senses.evaluation import cross_validate
from transforms.senses.labelled import Example, lexicon_of, uses_of
from transforms.text.tokeniser import tokenise

TERMS = {"awa": 6, "pae": 3, "maunga": 6, "pae maunga": 7, "motu": 6}
GIVEN = rules.given(TERMS, rules.PARTICLES)


def score(method, left, right):
    examples = [Example("motu", "other", left, "motu", right)]
    return rules.Rule(method, GIVEN).scores(uses_of(examples, lexicon_of(examples)))[0]


@pytest.mark.parametrize(
    ("left", "right", "count", "particle", "weighted"),
    [
        ("te", "", 0, 0, 0),
        ("NGA awa , me te", "", 1, 1, 6 / 7 / 3),
        ("te pae maunga", "", 1, 1, 7 / 7),
        ("", "o te pae-maunga", 1, 1, 7 / 7 / 3),
        ("pae", "maunga", 2, 0, 3 / 7 + 6 / 7),
        ("te , awa", "", 1, 0, 6 / 7),
        ("", "x , " * 9 + "awa awa", 1, 0, 6 / 7 / 10),
    ],
)
def test_scores(left, right, count, particle, weighted):
    found = [score(method, left, right) for method in ("count", "particle", "weighted")]
    assert found == pytest.approx([count, particle, weighted], abs=1e-6)


def test_the_index_follows_the_papers_equation():
    draw = random.Random(0)
    for _ in range(50):
        sides = [draw.choices(["awa", "pae", "te", "x"], k=draw.randrange(15)) for _ in range(2)]
        expected = sum(TERMS.get(word, 0) / 7 / (between + 1) for s in sides for between, word in enumerate(s[:10]))
        assert score("weighted", " ".join(sides[0][::-1]), " ".join(sides[1])) == pytest.approx(expected, abs=1e-6)


def test_rules_need_no_labels_and_decide_every_term(tmp_path, decided):
    model = models.load(kohinga.train("senses", rules.TERMS, tmp_path / "m", method="count"))
    for term in rules.read_terms([rules.TERMS]):
        assert [sense for _, sense in decided(model, term)] == ["other"] * len(term.split()), term
    assert decided(model, "he ngahere kei tērā pae maunga") == [(w, "geographic") for w in ("ngahere", "pae", "maunga")]
    assert model.annotate(tokenise(["he awa"]), {})["sense_method"].to_pylist() == [None, "count"]


def test_thresholds_are_chosen_inside_the_folds():
    def use(sense, terms):
        return Example("motu", sense, "awa " * terms, "motu", "")

    examples = [use("geographic", 3)] * 5 + [use("other", 1)] * 5 + [use("other", 2)]
    scores, fitted = cross_validate("count", GIVEN, examples, len(examples))
    assert sorted(model.arrays["thresholds"][0] for model in fitted) == [2] + [3] * 10
    assert (scores.gold != scores.predicted).tolist() == [False] * 10 + [True]


def test_one_command_gives_table_3_and_figure_1(cli, examples, tmp_path):
    table = cli("senses", "compare", examples / "uses.tsv", "--folds", "3", "--plots", tmp_path).out
    assert " ".join(table.splitlines()[3].split()).startswith("motu 7 8 53% 0.533 1.000 0.696")
    assert (tmp_path / "precision.png").read_bytes().startswith(b"\x89PNG")
    methods = json.loads(cli("senses", "compare", examples / "uses.tsv", "--folds", "3", "--json").out)["methods"]
    assert methods["context"]["accuracy"] > methods["all-geographic"]["accuracy"] == pytest.approx(14 / 27)
