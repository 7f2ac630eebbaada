import json
import random
import re
import shutil
import subprocess
import sys

import pytest

import kohinga
from transforms import models
from transforms.learning.scoring import LabelScores
from transforms.profile import load_profile
from transforms.tagging import iob
from transforms.tagging.evaluation import Tagged
from transforms.tagging.labelled import Sentence
from transforms.text.tokeniser import tokenise

EVERY_MODEL = [(kind, method) for kind in ("pos", "ner") for method in ("crf", "memory")]


def column(model, texts):
    (values,) = model.annotate(tokenise(texts), {}).values()
    return values.to_pylist()


@pytest.mark.parametrize(("kind", "method"), EVERY_MODEL)
def test_a_document_is_tagged_alike_in_any_batch(trained, examples, kind, method):
    model, chance = models.load(trained(kind, method)), random.Random(0)
    words = [*(examples / "text.txt").read_text("utf-8").split(), "\n\n", "😀", "İ", "x" * 500]
    texts = ["", *(" ".join(chance.choices(words, k=chance.randrange(300))) for _ in range(20))]
    alone = [column(model, [text]) for text in texts]
    assert column(model, texts) == [tag for tags in alone for tag in tags]
    assert column(model, []) == []
    assert kind == "pos" or all(tags == iob.to_iob2(tags) for tags in alone)


@pytest.mark.parametrize("macrons", [True, False])
def test_the_bundled_models_with_and_without_macrons(macrons):
    text = "Ka tūtaki a Rāhera Tīpoki ki ngā kaumātua o Ngāti Tūpari i Whakatāne ."
    text = text if macrons else text.translate(str.maketrans("āīū", "aiu"))
    pos, ner = (" ".join(column(models.load(load_profile().folder / kind), [text])) for kind in ("pos", "ner"))
    assert pos == "AUX VERB DET PROPN PROPN ADP DET NOUN ADP PROPN PROPN ADP PROPN PUNCT"
    assert ner == "O O O B-PER I-PER O O O O B-IWI I-IWI O B-LOC O"


def test_a_very_long_sentence_is_tagged_as_well_at_its_end():
    tags = column(models.load(load_profile().folder / "pos"), ["ka haere te tangata , " * 20_000])
    assert tags == ["AUX", "VERB", "DET", "NOUN", "PUNCT"] * 20_000


def test_applying_a_model_imports_no_training_library(trained):
    script = (
        "import sys, pathlib; from transforms import models; models.load(pathlib.Path(sys.argv[1]));"
        "print(sorted({'sklearn', 'sklearn_crfsuite', 'scipy.sparse', 'apache_beam'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, trained("ner")], text=True) == "[]\n"


def test_training_twice_gives_the_same_model(trained, examples, tmp_path):
    again = kohinga.train("ner", examples / "maori.tsv", tmp_path / "m", names=examples / "names.csv")
    assert models.digest(again) == models.digest(trained("ner"))


@pytest.mark.parametrize(("kind", "method"), EVERY_MODEL)
def test_one_token_is_enough_to_train_on(tmp_path, kind, method):
    (tmp_path / "a.txt").write_text("Mere B-PER\n")
    model = kohinga.train(kind, tmp_path / "a.txt", tmp_path / "m", method=method)
    assert column(models.load(model), ["Ko Mere"]) == ["B-PER", "B-PER"]


def test_an_l1_penalty_gives_a_smaller_model(trained, examples, tmp_path):
    small = kohinga.train("pos", examples / "maori.tsv", tmp_path / "m", names=examples / "names.csv", l1=0.5)
    sizes = [len(models.load(model).parts["weights"].states) for model in (small, trained("pos"))]
    assert 0 < sizes[0] < sizes[1] / 2


def test_label_scores():
    scores = LabelScores.of(list("AAAB"), list("AABC"))
    assert (scores.accuracy, scores.confusion) == (0.5, [[2, 1, 0], [0, 0, 1], [0, 0, 0]])
    assert scores.per_label["A"].as_json() == pytest.approx({"precision": 1, "recall": 2 / 3, "f1": 0.8, "support": 3})


def test_a_name_counts_only_with_both_ends_and_its_type():
    sentence = Sentence(list("abcde"), ["B-X", "I-X", "B-Y", "O", "B-X"])
    summary = Tagged("ner", [sentence], ["B-X", "O", "B-Y", "B-Y", "B-Y"], [True] * 3 + [False] * 2).summary()
    assert (summary["entity_f1"], summary["known_accuracy"], summary["unknown_accuracy"]) == (2 / 7, 2 / 3, 0)


@pytest.mark.parametrize("method", ["crf", "memory"])
def test_cross_validation_never_scores_what_it_trained_on(cli, tmp_path, method):
    chance, file = random.Random(0), tmp_path / "noise.txt"
    file.write_text("".join(f"{chance.getrandbits(40):x}/{chance.choice('ABCD')}\n" for _ in range(60)))
    model = kohinga.train("pos", file, tmp_path / "m", method=method)
    assert kohinga.evaluate(model, file).as_json()["known_accuracy"] == 1
    scores = json.loads(cli("evaluate", model, file, "--folds", 4, "--curve", "--json").out)
    assert (scores["unknown_tokens"], [fold["sentences"] for fold in scores["folds"]]) == (60, [15] * 4)
    assert scores["accuracy"] < 0.5
    assert [point["training_tokens"] for point in scores["curve"]] == [2, 5, 10, 19, 34, 48]


def test_inspect_shows_what_was_learnt(cli, trained):
    view = json.loads(cli("inspect", trained("pos"), "--tag", "NOUN", "--top", 3, "--json").out)
    assert ("DET", "NOUN") in [(step["from"], step["to"]) for step in view["likely_transitions"]]
    assert view["unlikely_transitions"][0]["weight"] < 0 < view["features"][0]["weight"]
    assert re.search(r"Unknown words.*pos\[0\]", cli("inspect", trained("ner", "memory")).out, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--method", "hmm"], "choose from crf, memory"),
        (["--features", "all"], "choose from default, mizo"),
        (["--method", "memory", "--features", "mizo"], "apply to --method crf"),
        (["--l2", "nan"], "run from 0 to 1000"),
        (["--names", "absent.txt"], "cannot read absent.txt"),
    ],
)
def test_a_wrong_option_is_one_line(cli, examples, tmp_path, arguments, message):
    result = cli("train", "pos", examples / "mizo.txt", "--out", tmp_path / "m", *arguments)
    assert (result.status, result.err.count("\n"), message in result.err) == (2, 1, True)
    assert not (tmp_path / "m").exists()


def test_a_damaged_model_is_one_line(cli, trained, tmp_path):
    model = shutil.copytree(trained("pos"), tmp_path / "m")
    (model / "weights.npz").write_bytes((model / "weights.npz").read_bytes()[:500])
    assert "is damaged" in cli("inspect", model).err


def test_plots_are_written(trained, examples, tmp_path):
    kohinga.evaluate(trained("ner", "memory"), examples / "maori.tsv", curve=True, plots=tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == {"confusion.png", "tags.png", "names.png", "curve.png"}
