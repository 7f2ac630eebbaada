import openpyxl

import kohinga
from kohinga.sheets import annotation_sheet
from tests.helpers import by_source_id, write_records
from transforms import models
from transforms.learning.sheets import Column, write_sheet
from transforms.tagging.labelled import read_forms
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


def test_a_corpus_gives_whole_sentences_in_its_language(trained, tmp_path):
    masthead, wanted = (
        "Te Pānui Nui o Te Motu",
        [FAMILIAR, "Ka hoki mai ia i te ahiahi .", "Kua tae mai ngā manuhiri ."],
    )
    texts = [f"{masthead}\n\n{sentence}" for sentence in wanted]
    texts[0] += " This one is written in English."
    write_records(tmp_path / "in.jsonl", [{"id": number, "text": text} for number, text in enumerate(texts)])
    kohinga.build(tmp_path / "in.jsonl", tmp_path / "corpus", annotate=False)
    annotation_sheet(tmp_path / "corpus", tmp_path / "a.xlsx", trained("pos", "memory"))
    origins = {
        row[-2]: row[-1] for row in list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[1:] if row[-1]
    }
    assert origins == {wanted[int(name)]: row["id"] for name, row in by_source_id(tmp_path / "corpus").items()}


def test_a_sheet_takes_taggers_or_senses_but_not_both(cli, examples, tmp_path):
    result = cli("sheet", examples / "text.txt", "--model", "pos", "--model", "senses", "--out", tmp_path / "a.xlsx")
    assert result.status == 2 and "or else one senses model" in result.err
