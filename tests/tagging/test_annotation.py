import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

import kohinga
from kohinga.taggers import annotation_sheet
from transforms import models
from transforms.tagging import annotation
from transforms.tagging.labelled import read_forms
from transforms.tagging.sheet import Column, write_sheet
from transforms.text.tokens import Tokens

FAMILIAR = "Kei te tautoko te iwi i te hui ."
STRANGE = "Zuzu blick =SUM florp = quux wibble ."


def sentences_in(sheet):
    return [" ".join(forms) for forms in read_forms(sheet)]


def test_a_correction_reaches_the_next_model(trained, examples, tmp_path):
    text, sheet = tmp_path / "text.txt", tmp_path / "round.xlsx"
    text.write_text(f"{FAMILIAR}\nZuzu blick florp = quux wibble .\nZuzu blick florp = quux wibble .\n1 2 3 4 5\n")
    assert annotation_sheet(text, sheet, [trained("ner"), trained("pos")], sentences=5) == 2
    assert sentences_in(sheet) == ["Zuzu blick florp = quux wibble .", FAMILIAR]
    book = openpyxl.load_workbook(sheet)
    assert [cell.value for cell in book.active[1]][:4] == ["Sentence", "Token", "POS", "NER"]
    book.active["C3"], book.active["D3"] = "NEW", "B-WAKA"
    book.save(sheet)
    tokens = Tokens.of_sentences([sentences_in(sheet)[0].split()])
    for kind, tag in (("pos", "NEW"), ("ner", "B-WAKA")):
        model = kohinga.train(kind, [examples / "maori.tsv", sheet], tmp_path / kind)
        assert models.load(model).labels(tokens)[1] == tag
    text.write_text(f"{FAMILIAR}\nKa hoki mai ia i te ahiahi .")
    annotation_sheet(text, tmp_path / "next.xlsx", trained("pos"), skip=sheet)
    assert sentences_in(tmp_path / "next.xlsx") == ["Ka hoki mai ia i te ahiahi ."]


def test_text_stays_text_and_any_tag_can_be_chosen(tmp_path):
    tags = [",", '"', "=X", *(f"TAG{number}" for number in range(100))]
    words = ["=1+1", "+1", "@A1", "#N/A", "007", "3/4"]
    write_sheet(tmp_path / "a.xlsx", [Column("Token"), Column("POS", choices=tags)], [(word, "=X") for word in words])
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value} == {"s"}
    assert read_forms(tmp_path / "a.xlsx") == [words]
    (rule,) = book.active.data_validations.dataValidation
    assert (str(rule.sqref), rule.formula1) == ("B2:B7", "Choices!$B$1:$B$103")
    assert [cell.value for cell in book["Choices"]["B"]] == tags


def test_a_sheet_is_never_overwritten(cli, examples, tmp_path):
    (tmp_path / "a.xlsx").write_text("an afternoon's work")
    result = cli("sheet", examples / "text.txt", "--out", tmp_path / "a.xlsx")
    assert (result.status, (tmp_path / "a.xlsx").read_text()) == (2, "an afternoon's work")


def test_a_corpus_gives_whole_sentences_in_its_language(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(annotation, "_BATCH_TOKENS", 30)
    sentences = [
        ("a", 0, FAMILIAR, "mi", False),
        ("a", 1, "this one is English", "en", False),
        ("b", 1, STRANGE, "mi", False),
        ("b", 2, "He pānui tēnei nā te etita", "mi", True),
        ("c", 0, "Ka hoki mai ia i te ahiahi .", "mi", False),
    ]
    names = ["document_id", "sentence", "form", "lang", "boilerplate"]
    rows = [dict(zip(names, (*s[:2], form, *s[3:]), strict=True)) for s in sentences for form in s[2].split()]
    (tmp_path / "current/tokens").mkdir(parents=True)
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "current/tokens/part.parquet")
    annotation_sheet(tmp_path, tmp_path / "a.xlsx", trained("pos", "memory"))
    assert sorted(sentences_in(tmp_path / "a.xlsx")) == sorted(sentences[at][2] for at in (0, 2, 4))
