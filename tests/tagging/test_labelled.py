import random

import openpyxl
import pytest

from kohinga import UsageError
from transforms.tagging.labelled import read_labelled

ROWS = [
    [
        ("Ko", "ADP", "O"),
        ("Te", "PROPN", "B-LOC"),
        ("Kūiti", "PROPN", "I-LOC"),
        (",", "PUNCT", "O"),
        ("nē", "INTJ", "O"),
    ],
    [('"', "PUNCT", "O"), ("3/4", "NUM", "O"), ("/", "SYM", "O"), ("#", "SYM", "O"), ("Mere", "PROPN", "B-PER")],
]


def lines(line, between="\n"):
    return between.join("".join(line(n, *row) + "\n" for n, row in enumerate(rows, 1)) for rows in ROWS)


def quoted(word):
    return '"' + word.replace('"', '""') + '"' if word in '",' else word


LAYOUTS = {
    "a.conllu": "# text = x\n" + lines(lambda n, w, p, e: f"{n}\t{w}\t_\t{p}\t_\t_\t_\t_\t_\tLang=mi|NER={e}"),
    "xpos.txt": lines(lambda n, w, p, e: f"{n}\t{w}\t_\t_\t{p}\t_\t_\t_\t_\t{'_' if e == 'O' else 'NER=' + e}"),
    "spaces.txt": "-DOCSTART- -X- O\n\n" + lines(lambda n, w, p, e: f"{w}  {p} {e}"),
    "mbt.txt": lines(lambda n, w, p, e: f"{w} {p} {e}", "<utt>\n"),
    "numbered.tsv": lines(lambda n, w, p, e: f"{n}\t{w}\t{e}\t{p}").replace("\n", "\r\n"),
    "iob1.tsv": lines(lambda n, w, p, e: f"{w}\t{p}\t{e.replace('B-', 'i-').replace('O', '0', e == 'O')}"),
    "excel.txt": "My tags\n\nToken\tPOS Tag\tNER category\n"
    + lines(lambda n, w, p, e: f"{quoted(w)}\t{p}\t{e}", "\t\t\n"),
    "quoted.tsv": lines(lambda n, *row: "\t".join('"' + cell.replace('"', '""') + '"' for cell in row)),
    "typed.csv": lines(lambda n, w, p, e: f"{quoted(w)},{p.lower() if w == 'Mere' else p},{e.lower()}"),
    "header.csv": "NER;Word;UPOS\n" + lines(lambda n, w, p, e: f"{e};{quoted(w)};{p}", ";;\n"),
    "bare.csv": lines(lambda n, w, p, e: f"{quoted(w)},{p},{e}"),
    "other-header.csv": "Kupu,Momo,Ingoa\n" + lines(lambda n, w, p, e: f"{quoted(w)},{p},{e}"),
}


def read(file, kind):
    return [list(zip(s.forms, s.tags, strict=True)) for s in read_labelled(file, kind)]


def expected(kind):
    return [[(row[0], row[1 if kind == "pos" else 2]) for row in rows] for rows in ROWS]


@pytest.mark.parametrize("kind", ["pos", "ner"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_sentences(tmp_path, name, kind):
    (tmp_path / name).write_bytes(LAYOUTS[name].encode())
    assert read(tmp_path / name, kind) == expected(kind)


@pytest.mark.parametrize("kind", ["pos", "ner"])
def test_word_slash_tag(tmp_path, kind):
    file = tmp_path / "a.txt"
    file.write_text("".join(" ".join(map("/".join, rows)) + "\n" for rows in expected(kind)), "utf-16")
    assert read(file, kind) == expected(kind)


def test_the_papers_sheet_has_no_sentence_breaks_and_numbers_for_cells(tmp_path):
    book = openpyxl.Workbook()
    for row in [
        ("Token", "POS Tag", "NER category"),
        ("Kitui", "noun", "I-LOC"),
        ("?", "punc", 0),
        (12, "cardinal", 0),
    ]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx", "ner") == [[("Kitui", "B-LOC"), ("?", "O")], [("12", "O")]]


def test_conllu_ranges_and_empty_nodes_are_no_tokens(tmp_path):
    rows = [("1-2", "kite", "_"), ("1", "ki", "ADP"), ("2", "te", "DET"), ("2.1", "x", "X"), ("3", "wai", "NOUN")]
    (tmp_path / "a.conllu").write_text("".join(f"{n}\t{w}\t_\t{p}\t{p.lower()}" + "\t_" * 5 + "\n" for n, w, p in rows))
    assert read(tmp_path / "a.conllu", "pos") == [[("ki", "ADP"), ("te", "DET"), ("wai", "NOUN")]]
    assert read_labelled(tmp_path / "a.conllu", "pos", xpos=True)[0].tags == ["adp", "det", "noun"]


@pytest.mark.parametrize(
    ("name", "text", "kind", "message"),
    [
        ("a.txt", "te DET\nwai\nnei PART\n", "pos", "a.txt, line 2: expected 2 columns"),
        ("a.txt", "te DET\nwai NOUN\n\nnei PART X\n", "pos", "a.txt, line 4: expected 2 columns"),
        ("a.txt", "te/DET wai/NOUN\nte/DET wai nei/PART\n", "pos", "a.txt, line 2: 'wai' is not word/TAG"),
        ("a.conllu", "# c\n1\tte\t_\tDET\n", "pos", "a.conllu, line 2: CoNLL-U has"),
        ("a.csv", "token,pos\nte,DET\nwai,\n", "pos", "a.csv, line 3: 'wai' has no tag"),
        ("a.txt", "ko O\nMere B-\nnei O\nra O\n", "ner", "a.txt, line 2: 'B-' is not a tag"),
        ("a.txt", "te DET\nwai NOUN\n", "ner", "holds no name tags"),
        ("a.txt", "te te DET\nngā te DET\n", "pos", "add a header"),
        ("a.tsv", "pos\tner\nDET\tO\n", "ner", "line 1: the header needs a `token` column"),
        ("a.txt", "\n\n", "pos", "holds no labelled sentences"),
        ("a.tsv", "token\tpos\n", "pos", "holds no labelled sentences"),
        ("a.xlsx", "PK\3\4", "pos", "a.xlsx"),
    ],
)
def test_a_fault_is_named(tmp_path, name, text, kind, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(UsageError, match=message):
        read_labelled(tmp_path / name, kind)


def test_any_text_is_read_or_refused_in_one_line(tmp_path):
    chance = random.Random(0)
    pieces = ["a", "1", "O", "B-X", "/", "#", "_", " ", " ", "\t", "\n", "\n", ",", '"', "word", "tag", "<utt>"]
    for _ in range(600):
        file = tmp_path / chance.choice(["a.txt", "a.csv"])
        file.write_text("".join(chance.choices(pieces, k=chance.randrange(14))))
        try:
            sentences = read_labelled(file, chance.choice(["pos", "ner"]))
        except UsageError as error:
            assert file.name in str(error) and "\n" not in str(error)
        else:
            assert all(len(s.forms) == len(s.tags) > 0 and all(s.forms) for s in sentences)
