import csv
import io
import random
from datetime import datetime

import pytest

from schemas.errors import UsageError
from tests.ingest.made_up import parquet, xlsx
from transforms.ingest.dates import read_date
from transforms.ingest.tables.rows import read_rows

ROWS = [
    ["id", "date", "title", "text", "iwi"],
    ["007", "3/2/1998", "Tërä; tahi", 'Ka kï ia, "Tënä koe."\nKa hoki; ka moe.', "Tühoe"],
    ["007", "1897", "", "He rä pai.", ""],
]
CLEAN = [
    ("007", "1998-02-03", "Tërä; tahi", ROWS[1][3], ["Tühoe"]),
    ("007", "1897", None, "He rä pai.", [""]),
]


def saved(rows, separator=",", end="\n"):
    csv.writer(buffer := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return buffer.getvalue().replace("\n", end)


VARIANTS = {
    "clean.csv": saved(ROWS),
    "mark.csv": saved(ROWS).encode("utf-8-sig"),
    "utf16.tsv": saved(ROWS, "\t", "\r\n").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + saved(ROWS)).encode("utf-16-be"),
    "windows.csv": saved(ROWS, ";", "\r\n").encode("cp1252"),
    "old-mac.csv": saved(ROWS, end="\r"),
    "tabs.csv": saved(ROWS, "\t"),
    "bars.CSV": saved(ROWS, "|"),
    "header.csv": saved([[f" {name.upper()} " for name in ROWS[0]], *ROWS[1:]]),
    "title.csv": saved([["Text"], ["Saved on", "2/1/2020"], [], *ROWS]),
    "padded-title.csv": saved([["Ngä körero, 1998", "", "", "", ""], *ROWS], ";"),
    "trailing.csv": saved([[*row, ""] for row in ROWS]),
    "typed.csv": "\n".join(", ".join(saved([[cell]])[:-1] for cell in row) for row in ROWS),
    "excel.csv": "sep=;\n" + saved(ROWS, ";"),
    "gaps.csv": saved([[], ROWS[0], [""] * 5, ROWS[1], [], [" "], ROWS[2], [""] * 5]),
    "joined.csv": saved(ROWS[:2]) + saved([ROWS[0], ROWS[2]]),
    "kōrero.xlsx": xlsx(
        [["Ngā kōrero"], [], ROWS[0], ["007", datetime(1998, 2, 3), *ROWS[1][2:]], ["007", 1897, *ROWS[2][2:]]]
    ),
    "rows.parquet": parquet([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_table_as_people_save_it_gives_the_clean_result(read, name):
    found = read({name: VARIANTS[name]})
    assert not found.rejects
    assert [(r.source_id, r.date, r.title, r.text, list(r.metadata.values())) for r in found.records] == CLEAN
    assert found.records[0].path == name


def test_random_cells_come_back_as_they_were_written(read):
    rng = random.Random(1)
    for separator in ",;\t":
        texts = ["ā" + "".join(rng.choices('ka ,;\t"\n|', k=rng.randrange(30))) for _ in range(200)]
        assert read({"a.csv": saved([["id", "text"], *enumerate(texts)], separator)}).texts == texts


def test_a_5_mb_cell(read):
    text = "kia ora, " * 600_000
    assert read({"a.csv": saved([["id", "text"], [1, text], [2, "āe"]])}).texts == [text, "āe"]


@pytest.mark.parametrize("bad", ['2,"e tuwhera ana', "2,tahi, rua", '2,"tahi" rua, toru'])
@pytest.mark.parametrize("last", ["4,whā", '4,"whā"'])
def test_a_damaged_row_costs_no_other(read, bad, last):
    found = read({"a.csv": f"id,text\n1,tahi\n{bad}\n3,toru\n{last}\n"})
    assert found.texts == ["tahi", "toru", "whā"]
    assert [(reject.locator, reject.reason[:11]) for reject in found.rejects] == [("line 3", "damaged row")]


def test_a_bad_byte_spoils_only_its_own_line(read):
    found = read({"a.csv": "id,text\n1,tēnei\n2,kā".encode() + b"\xff\n" + "3,tērā\n".encode()})
    assert found.texts == ["tēnei", "kā\ufffd", "tērā"]


def test_a_stray_null_does_not_make_a_file_binary(read):
    assert read({"a.csv": "id,text\n1,tahi\0\n2,rua\n"}).texts == ["tahi\0", "rua"]


def test_quotes_in_an_unquoted_file_are_text(read):
    assert read({"a.tsv": 'id\ttext\n1\t"Āe" tāna\n2\t"Kāo\n3\tpai\n'}).texts == ['"Āe" tāna', '"Kāo', "pai"]


def test_one_column_keeps_its_commas(read):
    assert read({"a.csv": 'text\ntahi, rua\n"toru, whā"\n'}).texts == ["tahi, rua", "toru, whā"]


def test_a_value_is_not_taken_for_the_header(read):
    assert read({"a.csv": "kind,kupu\ntext,tahi\ntext,rua\n"}).reasons == ["unclear which column is the text"]


@pytest.mark.parametrize("header", ["kupu,whakamārama", "content,body"])
def test_an_unclear_text_column_is_named_with_the_line_that_settles_it(read, header):
    files = {"a.csv": f"{header}\ntahi,rua\n"}
    [reject] = read(files).rejects
    assert header.replace(",", ", ") in reject.reason and "columns = { text = " in reject.reason
    assert read(files, columns={"text": header.split(",")[1].upper()}).texts == ["rua"]
    assert read(files, columns={"text": "nope"}).reasons == ["no column with the name in the recipe"]


def test_every_sheet_is_read_or_rejected(read):
    found = read({"a.xlsx": xlsx([["text"], ["tahi"]], [["x", "y"], [1, 2]], [["id", "text"], [5.0, "rua"]])})
    assert [(r.locator, r.source_id) for r in found.records] == [("row 2", None), ("sheet 3, row 2", "5")]
    assert [reject.locator for reject in found.rejects] == ["sheet 2"]


@pytest.mark.parametrize(
    ("written", "iso"),
    {
        "1897": "1897",
        "1897-12": "1897-12",
        "December 1897": "1897-12",
        "12/1897": "1897-12",
        "03/02/1998": "1998-02-03",
        "3.2.1998": "1998-02-03",
        "1998/2/3": "1998-02-03",
        "18971221": "1897-12-21",
        "31-Jan-2018 \xa0": "2018-01-31",
        "Friday, 3rd August, 1860": "1860-08-03",
        "TUESDAY, 7 JULY 1987": "1987-07-07",
        "Tuesday, 23 June 1964, at": "1964-06-23",
        "Sept. 5, 1901": "1901-09-05",
        "Hune 4, 1872": "1872-06-04",
        "te 2 o Whiringa-ā-nuku 2020": "2020-10-02",
        "2020-05-01 10:30": "2020-05-01",
        "Wed Oct 10 20:19:24 +0000 2018": "2018-10-10",
        "Wed, 10 Oct 2018 20:19:24 GMT": "2018-10-10",
        "1539202764000": "2018-10-10",
        "12/21/1897": None,
        "3/2/98": None,
        "31/2/2020": None,
        "1893-1895": None,
        "189712211030": None,
        "Thursday, nth December, 1941": None,
        "Friday, 23rd August, 18S9": None,
    }.items(),
)
def test_dates(written, iso):
    assert read_date(written)[0] == iso


@pytest.mark.parametrize("form", ["2018-10-10T{}", "2018-10-10 {}Z", "10/10/2018 {}", "Wed Oct 10 {} +0000 2018"])
def test_a_time_of_day_is_more_than_the_date_says(form):
    for time in ("20:19:24", "00:00:01", "23:59:59.250"):
        assert read_date(form.format(time)) == ("2018-10-10", False)
    assert read_date(form.format("00:00:00")) == ("2018-10-10", "Oct" not in form)


def test_an_unreadable_date_stays_as_written(read):
    [record] = read({"a.csv": "Date,text\n1Sth June,kia ora\n"}).records
    assert (record.date, record.metadata, record.text) == (None, {"Date": "1Sth June"}, "kia ora")


def test_read_table_numbers_rows_and_spells_names_as_asked(write):
    folder = write(
        {"a.csv": "Ngā ingoa\n\n Place Name ;Tūmomo\nŌtaki;tāone\n", "b.xlsx": xlsx([["place_name"], ["Ōtaki"]])}
    )
    [row] = read_rows(folder / "a.csv", ["place_name"])
    assert (row.number, row.locator, row.cells) == (4, "line 4", {"place_name": "Ōtaki", "Tūmomo": "tāone"})
    assert [row.locator for row in read_rows(folder / "b.xlsx", ["Place name"])] == ["row 2"]
    with pytest.raises(UsageError, match="no column named kind: it has Place Name, Tūmomo"):
        list(read_rows(folder / "a.csv", ["kind"]))
    with pytest.raises(UsageError, match="No such file"):
        list(read_rows(folder / "c.csv"))
