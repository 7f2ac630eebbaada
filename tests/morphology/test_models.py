import json
import random
import shutil
import subprocess
import sys

import pytest

import kohinga
from transforms import models
from transforms.text.tokeniser import tokenise


def annotate(annotator, *texts):
    columns = annotator.annotate(tokenise(texts), {})
    assert list(columns) == ["lemma", "pos", "features"]
    return list(zip(*(column.to_pylist() for column in columns.values()), strict=True))


@pytest.fixture
def train(cli, example, tmp_path):
    def train(*options, treebank=example / "train.conllu", analyser=example / "readings.tsv", method="lattice"):
        options = ["--method", method, "--out", tmp_path / "model", *options]
        return cli("train", "readings", treebank, *options, *(["--analyser", analyser] if analyser else []))

    return train


def test_context_decides_and_unknown_words_are_null(model):
    assert annotate(models.load(model), "Mi belun belun belun. Xyz nubopazit")[1:] == [
        ("beluda", "VERB", "Mood=Ind|Number=Sing|Person=1|Tense=Pres|VerbForm=Fin"),
        ("belu", "NOUN", "Case=Gen|Number=Sing"),
        ("belu", "NOUN", "Case=Acc|Number=Sing"),
        (".", "PUNCT", "_"),
        (None, None, None),
        ("nubopazi", "NOUN", "Case=Nom|Number=Plur"),
    ]
    assert annotate(models.load(model), "", " ") == []


def test_a_document_does_not_depend_on_its_batch(model):
    chance, annotator = random.Random(0), models.load(model)
    words = ["mi", "belun", "dako", "gorut", "dol", "xyz", "."]
    texts = [" ".join(chance.choices(words, k=chance.randrange(12))) for _ in range(30)]
    assert annotate(annotator, *texts) == [row for text in texts for row in annotate(annotator, text)]


def test_a_sentence_with_too_many_readings_to_list(model):
    rows = annotate(models.load(model), "belun " * 5000 + "dol")
    assert rows[-2] == ("belu", "NOUN", "Case=Gen|Number=Sing")


def test_evaluate_shows_the_model_above_the_baseline(cli, model, example, tmp_path):
    scores = json.loads(cli("evaluate", model, example / "test.conllu", "--json", "--plots", tmp_path).out)
    assert (scores["words"], scores["without_reading"]) == (81, 0)
    assert scores["accuracy"]["model"]["all"] > 0.95
    assert scores["accuracy"]["baseline"]["all"] == pytest.approx(54 / 81)
    assert (tmp_path / "accuracy.png").read_bytes().startswith(b"\x89PNG")


def test_a_word_with_no_reading_is_wrong(cli, model, write):
    file = write("gold.conllu", "1\tdol\tdol\tADP\t_\tAdpType=Post\t_\t_\t_\t_\n2\txyz\txyz\tX\t_\t_\t_\t_\t_\t_\n")
    assert set(kohinga.evaluate(model, file).accuracy["model"].values()) == {0.5}
    assert "2 words, 1 of them with no reading" in cli("evaluate", model, file).out


def test_cross_validation_scores_every_sentence_once(cli, model, example):
    scores = kohinga.evaluate(model, example / "test.conllu", folds=2)
    assert scores.words == 81
    assert scores.accuracy["unknown_words"]["all"] > 0.5
    assert "--folds must be from 2" in cli("evaluate", model, example / "test.conllu", "--folds", 1).err


@pytest.mark.parametrize("name", ["analyser.hfstol", "readings.tsv"])
def test_the_folder_holds_its_analyser_and_is_reproducible(train, example, tmp_path, name):
    analyser = shutil.copy(example / name, tmp_path)
    assert train(analyser=analyser).status == 0
    digest = models.digest(tmp_path / "model")
    assert train(analyser=analyser).status == 0
    (tmp_path / name).unlink()
    assert models.digest(tmp_path / "model") == digest
    assert annotate(models.load(tmp_path / "model"), "Mi zevan")[1][:2] == ("zevada", "VERB")


def test_a_model_for_a_language_with_no_treebank(train, write, tmp_path):
    table = write("other.tsv", "ja\tja+Pron+Pers+Sg1+Nom\nsolm\tsol+N+Sg+Gen\nsolm\tsolat+V+Ind+Prs+Sg1\nke\tke+Po\n")
    assert train("--target-analyser", table).status == 0
    lemmas = [row[0] for row in annotate(models.load(tmp_path / "model"), "ja solm solm ke belu")]
    assert lemmas == ["ja", "solat", "sol", "ke", None]


def test_unknown_tags_need_a_tag_map(train, write, tmp_path):
    table = write("own.tsv", "belu\tbelu+Kupu\nwoxa\twoxa+Mahi\nbelun\tbelu+Kupu\n")
    assert "such as `Kupu`; explain them with --tag-map" in train(analyser=table).err
    assert train("--tag-map", write("tags.tsv", "Kupu\tNOUN\nMahi\tINTJ\n"), analyser=table).status == 0
    assert annotate(models.load(tmp_path / "model"), "woxa") == [("woxa", "INTJ", "_")]


def test_one_sentence_without_lemmas_is_enough_to_train(train, write, tmp_path):
    assert train(treebank=write("one.conllu", "1\tgorut\t_\tNOUN\t_\tCase=Nom|Number=Plur\t_\t_\t_\t_\n")).status == 0
    assert annotate(models.load(tmp_path / "model"), "gorut") == [("goru", "NOUN", "Case=Nom|Number=Plur")]


def test_wrong_usage_gets_one_line(train, write, example, tmp_path):
    line = "1\tbelu\tbelu\tNOUN\t_\t_\t_\t_\t_\t_\n"
    for result, message in [
        (train(analyser=None), "--analyser"),
        (train(analyser=tmp_path / "absent"), "there is no analyser"),
        (train(analyser=write("other.tsv", "ke\tke+Po\n")), "knows no word"),
        (train(method="crf"), "choose from lstm, lattice"),
        (train("--epochs", 0), "--epochs"),
        (train("--related", example / "test.conllu", example / "readings.tsv"), "--related trains the LSTM"),
        (train(treebank=write("short.conllu", line + "2\tdako\n")), "short.conllu, line 2"),
        (train(treebank=write("bare.conllu", line + "\n" + line.replace("NOUN", "_"))), "bare.conllu, line 3"),
        (train(treebank=write("empty.conllu", "")), "empty.conllu"),
    ]:
        assert (result.status, result.err.count("\n")) == (2, 1)
        assert message in result.err
    assert not (tmp_path / "model").exists()


def test_without_the_extra_training_says_what_to_install(train, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    result = train(method="lstm")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert "pip install jax optax" in result.err


@pytest.mark.parametrize("name", ["lexicon.parquet", "lattice.json", "lattice-pairs.npy"])
def test_a_damaged_model_is_named(cli, model, example, tmp_path, name):
    copy = shutil.copytree(model, tmp_path / "copy")
    (copy / name).write_bytes(b"")
    assert "copy is damaged" in cli("evaluate", copy, example / "test.conllu").err


def test_loading_a_model_imports_nothing_heavy(model):
    code = (
        "import sys, pathlib; from transforms import models; models.load(pathlib.Path(sys.argv[1]));"
        "print({'jax', 'sklearn', 'apache_beam', 'choix', 'scipy.sparse', 'scipy.optimize'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, model], text=True) == "set()\n"
