"""The default method and the bags of words. All sentences are made up."""

import json
import random
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

import kohinga
from transforms import models
from transforms.profile import load_profile
from transforms.senses.labelled import Example, lexicon_of, read_labelled, uses_of
from transforms.senses.training import fitted
from transforms.text.columns import label_column
from transforms.text.tokeniser import tokenise

MAORI = load_profile().folder


@pytest.fixture(scope="module")
def bundled():
    return models.load(MAORI / "senses")


def test_bundled_model_tells_the_senses_apart(bundled, decided):
    assert decided(bundled, "Ko wai tērā e hoe ana ki te motu o Kapiti?") == [("wai", "other"), ("motu", "geographic")]
    assert decided(bundled, "Ka mihi ki te tangata whenua.") == [("whenua", "other")]
    assert decided(bundled, "I haere ratou ki te KAINGA i te taha o te awa.") == [("KAINGA", "geographic")]
    assert decided(bundled, "He kura tēnei.") == decided(bundled, "") == []


def test_a_hyphenated_word_takes_the_sense_of_the_word_inside(bundled, decided):
    assert decided(bundled, "Ka rere ki Te Moana-nui-a-Kiwa.") == [("Moana-nui-a-Kiwa", "geographic")]
    assert decided(bundled, "Ko te hui ā-motu.") == [("ā-motu", "other")]
    assert len(decided(bundled, "a-" * 60 + "motu" + "-a" * 60)) == 1


def test_words_of_another_language_are_left_alone(bundled):
    languages = label_column(np.array([0, 1, -1]), ["en", "mi"])
    result = bundled.annotate(tokenise(["tai tai tai"]), {"lang": languages})
    assert result["sense_method"].to_pylist() == [None, "context", "context"]
    assert result["sense"].is_null().to_pylist() == result["sense_confidence"].is_null().to_pylist()


def test_word_classes_are_used_when_given(bundled):
    tokens = tokenise(["te motu"])

    def geographic(pos):
        columns = {"pos": label_column(np.arange(2), ["DET", pos]), "entity": label_column(np.zeros(2), ["O"])}
        sense, _, confidence = (column[1].as_py() for column in bundled.annotate(tokens, columns).values())
        return confidence if sense == "geographic" else 1 - confidence

    assert geographic("NOUN") > geographic("VERB")


def test_a_document_does_not_depend_on_its_batch(bundled):
    draw = random.Random(1)
    words = ["te", "motu", "wai", "ā-motu", "Wai-o-tapu", "ko", ",", ".", "-", "whenua", "pae", "Tai", "ka", "9"]
    texts = [" ".join(draw.choices(words, k=draw.randrange(40))) for _ in range(40)]
    together = bundled.annotate(tokenise(texts), {})
    alone = [bundled.annotate(tokenise([text]), {}) for text in texts]
    for name, column in together.items():
        assert column.to_pylist() == [value for result in alone for value in result[name].to_pylist()]
    assert all(0.5 <= value <= 1 for value in together["sense_confidence"].drop_null().to_pylist())


def test_applying_a_model_imports_no_training_library():
    script = (
        "import sys, pathlib; from transforms import models; from transforms.text.tokeniser import tokenise;"
        "models.load(pathlib.Path(sys.argv[1])).annotate(tokenise(['te motu']), {});"
        "print([name for name in ('sklearn', 'scipy.sparse', 'apache_beam', 'gensim') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, MAORI / "senses"], text=True).strip() == "[]"


@pytest.mark.parametrize("method", ["context", "svm", "naive-bayes"])
def test_train_then_tag(cli, examples, tmp_path, method):
    assert cli("train", "senses", examples / "uses.tsv", "--out", tmp_path / "m", "--method", method).status == 0
    tagged = cli("tag", "--model", tmp_path / "m", stdin="Kua motu te taura i te toki.\n\nKa rere te wai ki te awa.\n")
    senses = [line.split("Sense=")[1].split("|")[0] for line in tagged.out.splitlines() if "Sense=" in line]
    assert senses == ["other", "geographic"]
    assert json.loads(cli("evaluate", tmp_path / "m", examples / "uses.tsv", "--json").out)["uses"] == 27


def random_examples(seed, count, senses):
    draw, words = random.Random(seed), [f"w{letter}" for letter in "abcdefghijklmnopqrst"]

    def side():
        return " ".join(draw.choices(words, k=draw.randint(1, 14)))

    return [Example("x", draw.choice(senses), side(), "x", side()) for _ in range(count)]


@pytest.mark.parametrize("senses", ["ab", "abc"])
@pytest.mark.parametrize(("method", "peer"), [("svm", LinearSVC(random_state=0)), ("nb", MultinomialNB(alpha=0.1))])
def test_stored_weights_decide_as_scikit_learn_does(method, peer, senses):
    train, test = random_examples(0, 80, senses), random_examples(1, 200, senses)
    vectoriser = TfidfVectorizer(analyzer=lambda e: e.left.split()[-10:] + e.right.split()[:10])
    expected = peer.fit(vectoriser.fit_transform(train), [e.sense for e in train]).predict(vectoriser.transform(test))
    model = fitted("svm" if method == "svm" else "naive-bayes", lexicon_of(train), {}, train)
    assert [model.labels[code] for code in model.decide(uses_of(test, model.lexicon))[0]] == expected.tolist()


def test_cross_validation_cannot_learn_random_labels(write, tmp_path):
    rows = [f"x\t{e.sense}\t{e.left}\t{e.right}\n" for e in random_examples(2, 120, "ab")]
    file = write("noise.tsv", "word\tsense\tleft\tright\n" + "".join(rows))
    model = kohinga.train("senses", file, tmp_path / "m")
    assert kohinga.evaluate(model, file).as_json()["accuracy"] > 0.9
    held_out = kohinga.evaluate(model, file, folds=4, plots=tmp_path / "plots").as_json()
    assert held_out["accuracy"] < 0.65
    assert held_out["mean_confidence"] < 0.65
    assert (tmp_path / "plots/senses.png").read_bytes().startswith(b"\x89PNG")


def test_vectors_carry_a_sense_to_words_that_training_never_met(write, tmp_path, decided):
    vectors = write("v.vec", "4 2\nawa 1 0 \nmanga 1 0.1 \ntaura 0 1 \naho 0.1 1 \n")
    file = write("uses.csv", "word,sense,sentence\nmotu,land,motu awa\nmotu,cut,motu taura\n")
    model = models.load(kohinga.train("senses", file, tmp_path / "m", vectors=vectors))
    assert decided(model, "motu manga") + decided(model, "motu aho") == [("motu", "land"), ("motu", "cut")]


@pytest.mark.parametrize("method", ["context", "svm", "naive-bayes"])
def test_tiny_and_uneven_training_files(write, tmp_path, decided, method):
    rows = "kaki,foot,kakinya\nbisa,can,dia bisa lari\nbisa,venom,bisa ular\nbisa,venom,ada bisa ular\n"
    file = write("uses.csv", f"word,sense,sentence\n{rows}")
    model = models.load(kohinga.train("senses", file, tmp_path / "m", method=method))
    assert decided(model, "Kakinya kena bisa ular") == [("Kakinya", "foot"), ("bisa", "venom")]


def test_scores_of_a_known_result(write, tmp_path):
    rows = "motu,geographic,motu\n" * 3 + "motu,Other,motu\nmotu,unclear,motu\nzzz,other,zzz\n"
    model = kohinga.train("senses", write("t.csv", "term,weight\nmotu,6\n"), tmp_path / "m", method="0")
    scores = kohinga.evaluate(model, write("uses.csv", f"word,sense,sentence\n{rows}")).as_json()
    assert (scores["uses"], scores["skipped"], scores["accuracy"]) == (4, 1, 0.75)
    assert [scores["mean"][name] for name in ("precision", "recall", "f1")] == pytest.approx([0.75, 1, 6 / 7])


def test_a_corrected_sheet_trains_and_is_not_asked_again(cli, write, tmp_path):
    text = write("text.txt", "=1+1 te motu\nKo te hui ā-motu tēnei\nKo wai koe\nKo wai koe\n")
    assert "3 sentences" in cli("sheet", text, "--model", "senses", "--out", tmp_path / "s.xlsx").out
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    assert {cell.data_type for cell in book.active["C"]} == {"s"}
    book.active["B4"] = "geographic"
    book.save(tmp_path / "s.xlsx")
    examples = read_labelled([tmp_path / "s.xlsx"])
    assert examples[2] == Example("wai", "geographic", "Ko", "wai", "koe")
    assert ("Ko te hui ā-", "motu", "tēnei") in [(use.left, use.target, use.right) for use in examples]
    again = cli("sheet", text, "--model", "senses", "--out", tmp_path / "t.xlsx", "--skip", tmp_path / "s.xlsx")
    assert "no new use" in again.err


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("word,sense,sentence\nmotu,a,te whare\n", [], "line 2: no use of 'motu'"),
        ("word,sense\nmotu,a\n", [], "needs the columns left"),
        ("word,sense,sentence\nmotu,unclear,te motu\n", [], "no labelled use"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--method", "count"], "only the senses geographic and other"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--method", "magic"], "choose from"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--words", "motu"], "--words does not apply"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--dimensions", "0"], "--dimensions must be"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--reference", "absent.txt"], "absent.txt does not exist"),
        ("word,sense,sentence\nmotu,a,te motu\n", ["--method", "lesk"], "--inventory"),
        ("term,weight\nmotu,9\n", ["--method", "count"], "line 2: expected a term and a whole weight"),
    ],
)
def test_mistakes_get_one_line(cli, write, tmp_path, text, options, message):
    result = cli("train", "senses", write("in.csv", text), "--out", tmp_path / "m", *options)
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err
    assert not (tmp_path / "m").exists()


def test_words_and_senses_as_people_type_them(write):
    rows = "Wāhi;Geographic;te;\nwahi.;geographic.;te;\nｗａｈｉ;OTHER;whai;\nwāhi;Unclear;;\n"
    lexicon = lexicon_of(read_labelled([write("uses.csv", f"Word;Sense;Left;Right\n{rows}")]))
    assert (lexicon.spellings, lexicon.senses) == ({"wahi": 0}, [["geographic", "other"]])
