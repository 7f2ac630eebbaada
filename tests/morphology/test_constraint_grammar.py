import json
import re

import pytest

from kohinga import UsageError
from kohinga.readings import rank_readings, score_cg, settle_cg
from transforms.morphology.cg_stream import Stream

STREAM = """\
<p>
"<Mi>"
	"mi" Pron Pers Sg1 Nom <W:0.0> @SUBJ> #1->2
:\x20
"<belun>"
-	"belu" N Sg Acc <W:0.0>
-	"dako" N Sg Gen
-		"belu" N Cmp
	"beluda" V Ind Prs Sg1 MAP:7
;	"belu" N Sg Gen REMOVE:12:no-genitive
"<nubopazin>"
	"pazi" N Sg Gen
		"nubo" N Cmp
-	"pazi" N Sg Acc
-		"nubo" N Cmp
"<dol>"
	"dol" Po
"<xyz>"
	"xyz" ?
"<">"
	\""" PUNCT
</p>
"""
AMBIGUOUS, SETTLED = re.sub(r"(?m)^-", "", STREAM), re.sub(r"(?m)^-.*\n", "", STREAM)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_settling_drops_the_other_readings_and_nothing_else(cli, model, end):
    assert cli("cg", "settle", model, stdin=AMBIGUOUS.replace("\n", end)).out.splitlines() == SETTLED.splitlines()
    assert settle_cg(model, AMBIGUOUS.replace("\n", end)) == SETTLED.replace("\n", end)
    assert settle_cg(model, SETTLED) == SETTLED
    assert settle_cg(model, "") == ""


def test_a_removed_reading_never_comes_back(model):
    stream = AMBIGUOUS.replace('\t"beluda"', ';\t"beluda"')
    assert settle_cg(model, stream, conllu=True).splitlines()[3].split("\t")[3] == "NOUN"


def test_settling_as_conllu(model):
    first, _, *lines = settle_cg(model, AMBIGUOUS, conllu=True).split("\n")
    assert first == "# sent_id = 1"
    assert lines[2] == "3\tnubopazin\tnubopazi\tNOUN\t_\tCase=Gen|Number=Sing\t_\t_\t_\t_"
    assert lines[4:] == ["5\txyz" + "\t_" * 8, '6\t"\t"\tPUNCT' + "\t_" * 6, "", ""]


@pytest.mark.parametrize(
    ("words", "sentences"),
    [("a a . a", [0, 3, 4]), ("a| a a", [0, 1, 3]), ("a| a| a|", [0, 3]), ("a^ a a", [0, 1, 3])],
)
def test_sentence_ends(words, sentences):
    after = {"": "", "|": "\n", "^": "<STREAMCMD:FLUSH>\n"}
    text = "".join(f'"<{word[0]}>"\n\t"a" N\n{after[word[1:]]}' for word in words.split())
    assert Stream.parse(text, "text").sentences() == sentences


def test_scoring_finds_the_grammars_wrong_rule(cli, model, example):
    scores = json.loads(cli("cg", "score", model, example / "test.cg", "--gold", example / "test.conllu", "--json").out)
    lines = (example / "test.cg").read_text("utf-8").splitlines()
    assert scores["words"] == scores["words_in_gold"] == 81
    assert scores["readings_removed"] == sum(line.startswith(";") for line in lines)
    assert scores["readings_left"] == sum(line.startswith("\t") for line in lines)
    first, settled, best, before = (row["all"] for row in scores["accuracy"].values())
    assert first < settled <= best < before == 1
    by_wrong_rule = [dispute for dispute in scores["disputes"] if "Case=Gen" in dispute["features"]]
    assert by_wrong_rule and all(lines[dispute["line"] - 1] == f'"<{dispute["form"]}>"' for dispute in by_wrong_rule)


def test_an_untraced_stream_gets_its_removals_from_the_analyser(model, example):
    traced = (example / "test.cg").read_text("utf-8")
    scores = score_cg(model, re.sub(r"(?m)^;.*\n", "", traced))
    assert scores.readings_removed == traced.count("\n;")
    assert "Removed readings that the model would pick" in scores.as_text()


def test_gold_may_be_tokenised_differently_but_must_be_the_same_text(model, example):
    stream = '"<extra>"\n\t"extra" N\n' + (example / "test.cg").read_text("utf-8")
    scores = score_cg(model, stream, example / "test.conllu")
    assert (scores.words, scores.words_in_gold) == (82, 81)
    with pytest.raises(UsageError, match="give both the same text"):
        score_cg(model, '"<extra>"\n\t"extra" N\n', example / "test.conllu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Mi belun.\n", "standard input is not a CG-3 stream"),
        ('\t"mi" Pron\n', "line 1"),
        ('"<mi>"\n\t"mi Pron\n', "line 2"),
        ('"<mi>"\n\t"mi" Pron\n"<belun\n', "line 3"),
    ],
)
def test_a_bad_stream_gets_one_line(cli, model, text, message):
    result = cli("cg", "settle", model, stdin=text)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def test_ranking_needs_a_ranker(model):
    with pytest.raises(UsageError, match="--method lstm"):
        rank_readings(model, [["dol+Po"]])
