import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from schemas.errors import UsageError
from tests.conftest import require_program
from transforms.morphology.analysers import Analyser
from transforms.morphology.tables import read_tag_meanings
from transforms.morphology.tag_mapping import TagMapping, parts_of

FINITE = "Mood=Ind|Number=Plur|Person=1|Tense=Pres|VerbForm=Fin"


def readings(analyser, form):
    return [tuple(analysis.reading) for analysis in analyser.analyses(form)]


@pytest.mark.parametrize(
    ("form", "text", "reading"),
    [
        ("belume", "beluda+V+IV+Ind+Prs+Pl1", ("beluda", "VERB", FINITE)),
        ("belume", "[WORD_ID=beluda][UPOS=VERB][MOOD=INDV][TENSE=PRESENT][PERS=PL1]", ("beluda", "VERB", FINITE)),
        ("belume", "beluda<vblex><pri><p1><pl>", ("beluda", "VERB", FINITE)),
        ("Belun", "Belu+N+Prop+Sem/Plc+Sg+Gen", ("Belu", "PROPN", "Case=Gen|Number=Sing")),
        ("belus", "belu+N+Nom+PxDu2", ("belu", "NOUN", "Case=Nom|Number[psor]=Dual|Person[psor]=2")),
        ("belui", "beluda+V+Inf+Der/Ag+N+Nom", ("beluda", "NOUN", "Case=Nom|Derivation=Ag")),
        ("ku", "ku+Pron+Indef", ("ku", "PRON", "PronType=Ind")),
        ("belundakot", "belu+N+Sg+Gen+Cmp#dako+N+Pl", ("belun#dako", "NOUN", "Number=Plur")),
        ("Belu-dako", "[WORD_ID=belu][UPOS=ADJ][WORD_ID=dako][UPOS=NOUN]", ("belu-#dako", "NOUN", "_")),
        ("beludako", "belu<adj>+dako<n>", ("belu#dako", "NOUN", "_")),
        ("+", "++PUNCT", ("+", "PUNCT", "_")),
        ("#", "#+PUNCT", ("#", "PUNCT", "_")),
        ("]", "[WORD_ID=]][UPOS=PUNCT]", ("]", "PUNCT", "_")),
        ("belu", "@P.Cap.No@belu+N@D.Cap@", ("belu", "NOUN", "_")),
    ],
)
def test_tags_become_ud(form, text, reading):
    assert TagMapping().analysis(form, parts_of(text)).reading == reading


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab-:İ", min_size=1), st.lists(st.sampled_from([*"ab+#<>[]-", "N", "+Sg", "[WORD_ID="]), min_size=1))
def test_any_analysis_gives_a_whole_reading(form, pieces):
    assert all(TagMapping().analysis(form, parts_of("".join(pieces))).reading)


def test_transducer_and_table_agree(example):
    transducer, table = Analyser.open(example / "analyser.hfstol"), Analyser.open(example / "readings.tsv")
    for form in ("fimän", "Fimän", "FIMÄN", "fima\u0308n", "dol", "."):
        assert sorted(readings(transducer, form)) == sorted(readings(table, form)) != []
    assert readings(transducer, "nubopazit") == [("nubo#pazi", "NOUN", "Case=Nom|Number=Plur")]
    for unknown in ("nubopazinubo", "belu😀", "belux", "", "belu" * 5000):  # A flag diacritic forbids the first.
        assert readings(transducer, unknown) == []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('fimä\tfimä+N+Sg\t0.0\n\nxx\txx+?\tinf\n\n"\t"+PUNCT\n', "utf-8"),
        ('My table\r\n\r\nform;analysis\r\nfimä;fimä+N+Sg\r\n;\r\n"""";"""+PUNCT"\r\n', "cp1252"),
        ('form,analysis\n"fimä", "fimä+N+Sg"\n"""","""+PUNCT"\n', "utf-8-sig"),
        ('Form\tLemma\tUPOS\tFeats\nfimä\tfimä\tnoun\tNumber=Sing\n"\t"\tPUNCT\t_\n', "utf-16"),
        ('lemma\tnote\tFEATS\tword form\tPOS\nfimä\tx\tNumber=Sing\tfimä\tNOUN\n"\t\t\t"\tPUNCT\n', "utf-8"),
        ('fimä   fimä+N+Sg\nxx xx\n"  "+PUNCT\n', "utf-8"),
    ],
)
def test_tables_as_people_save_them(write, text, encoding):
    analyser = Analyser.open(write("table.csv", text, encoding))
    assert readings(analyser, "fimä") == [("fimä", "NOUN", "Number=Sing")]
    assert readings(analyser, '"') == [('"', "PUNCT", "_")]
    assert readings(analyser, "xx") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("belu\tbelu+N\ndako\n", "line 2: expected a form"),
        ("belu\tbelu+N\ndako\tdako\tNOUN\tsingular\n", "line 2: expected a form"),
        ("dako\tdako\tNOUN\tsingular\nbelu\tbelu+N\n", "line 1: expected a form"),
        ("just words\n", "has no row"),
        ("HFST\0\x20\0\0version\0003.3\0type\0FOMA\0", "hfst-fst2fst"),
    ],
)
def test_bad_analysers_are_named(write, text, message):
    with pytest.raises(UsageError, match=message):
        Analyser.open(write("bad", text))


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.99])
def test_a_cut_transducer_is_refused(example, tmp_path, kept):
    whole = (example / "analyser.hfstol").read_bytes()
    (tmp_path / "cut.hfstol").write_bytes(whole[: int(kept * len(whole))])
    with pytest.raises(UsageError, match="damaged"):
        Analyser.open(tmp_path / "cut.hfstol")


def compiled(expression, file, lookup_format="-w"):
    commands = f"{require_program('hfst-regexp2fst')} | hfst-fst2fst {lookup_format}"
    file.write_bytes(subprocess.check_output(commands, shell=True, input=expression.encode()))
    return file


@pytest.mark.parametrize("lookup_format", ["-w", "-O"])
@pytest.mark.parametrize("loop", ["[0:x]*", "[0:x 0:y]*", "[0:x [0:y | b | c] | d | e]*"])
def test_an_analyser_with_endless_analyses_is_refused(tmp_path, loop, lookup_format):
    with pytest.raises(UsageError, match="endless"):
        Analyser.open(compiled(f'a 0:"+N" {loop}', tmp_path / "loop.hfstol", lookup_format))


@pytest.mark.parametrize("lookup_format", ["-w", "-O"])
def test_loops_that_read_letters_and_letters_of_two_characters(tmp_path, lookup_format):
    analyser = Analyser.open(compiled('[a | "ng" 0:x]+ 0:"+N"', tmp_path / "good.hfstol", lookup_format))
    assert readings(analyser, "anga") == [("angxa", "NOUN", "_")]
    assert readings(analyser, "ana") == []


@pytest.mark.parametrize("header", [[], [["Form", "Analysis"]]])
def test_a_spreadsheet_keeps_its_first_reading(tmp_path, header):
    book = Workbook()
    for row in [*header, ["belu", "belu+N"], ["dako", "dako+V"]]:
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    analyser = Analyser.open(tmp_path / "table.xlsx")
    assert readings(analyser, "belu") + readings(analyser, "dako") == [("belu", "NOUN", "_"), ("dako", "VERB", "_")]


def test_own_tags_override_the_usual_ones(write):
    meanings = read_tag_meanings(write("tags.csv", "tag,meaning\n+Kupu,noun\nMaha,Number=Plur|Person=3\nGen,_\n"))
    analysis = TagMapping(meanings).analysis("belut", parts_of("belu+Kupu+Maha+Gen"))
    assert analysis.reading == ("belu", "NOUN", "Number=Plur|Person=3")
