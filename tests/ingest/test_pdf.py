import io
import random
import zlib

import matplotlib
import pytest
from PIL import Image, ImageDraw, ImageFont

from schemas.records import Layout
from schemas.source import Source
from tests.conftest import require_program
from tests.ingest.made_up import lines_at, pdf, text_at
from transforms.ingest.pdf import process
from transforms.ingest.splits import digest_split, plan_splits

LEFT = ["Ka rere te awa i te maunga ki", "te moana nui o Kiwa i te ata", "tonu o te rā, ā, ka hoki mai."]
RIGHT = ["He nui ngā ika o te roto i te", "raumati, engari he iti noa i te", "takurua me te kōanga anō hoki."]
TOPICS = ["awa", "maunga", "moana", "roto", "puke", "motu"]


def test_running_heads_and_page_numbers_are_left_out(read):
    pages = [
        text_at(72, 800, f"Te Pūrongo {n}" if n % 2 else "Nā Mere", 9)
        + text_at(72, 740, f"Wāhanga {n * 2}", 14)
        + lines_at(72, 710, [f"Mō te {topic} tēnei kōrero, me ngā whaka-", f"aaro o te iwi mō tō rātou {topic}."])
        + text_at(290, 40, f"- {n} -", 9)
        for n, topic in enumerate(TOPICS, 1)
    ]
    [record] = read({"a.pdf": pdf(pages, "/Title (Microsoft Word - a.doc) /Author (Mere)")}).records
    assert record.text == "\n\n".join(
        f"Wāhanga {n * 2}\n\nMō te {topic} tēnei kōrero, me ngā whaka-\naaro o te iwi mō tō rātou {topic}."
        for n, topic in enumerate(TOPICS, 1)
    )
    assert (record.layout, record.title, record.author) == (Layout.PRINTED, None, "Mere")


def test_pages_that_are_alike_keep_their_text(read):
    pages = [text_at(72, 700, f"Ko te whārangi {n} tēnei.") + text_at(290, 40, str(n)) for n in (1, 2, 3)]
    assert read({"a.pdf": pdf(pages)}).texts == ["\n\n".join(f"Ko te whārangi {n} tēnei." for n in (1, 2, 3))]


def test_paragraphs_and_a_sentence_that_runs_over_a_page(read):
    first = lines_at(72, 700, ["Ko te tahi", "tēnei.", "", "Ko te rua", "tēnā."]) + text_at(90, 631.25, "Ko te toru")
    assert read({"a.pdf": pdf([first, lines_at(72, 700, ["tērā, āe.", "", "Heoi."])])}).texts == [
        "Ko te tahi\ntēnei.\n\nKo te rua\ntēnā.\n\nKo te toru\ntērā, āe.\n\nHeoi."
    ]


@pytest.mark.parametrize("order", ["by column", "by row", "backwards", "shuffled"])
def test_columns_are_read_in_turn_however_they_were_drawn(read, order):
    drawn = [
        text_at(x, 700 - 14 * row, line) for x, side in [(72, LEFT), (320, RIGHT)] for row, line in enumerate(side)
    ]
    drawn = {
        "by column": drawn,
        "by row": [drawn[at] for at in (0, 3, 1, 4, 2, 5)],
        "backwards": drawn[3:] + drawn[:3],
        "shuffled": random.Random(1).sample(drawn, 6),
    }[order]
    title = "He kōrero mō te awa me te roto me ngā ika"
    assert read({"a.pdf": pdf(["".join(drawn) + text_at(150, 740, title, 16)])}).texts == [
        "\n\n".join([title, "\n".join(LEFT), "\n".join(RIGHT)])
    ]


def test_a_page_set_sideways(read):
    assert read({"a.pdf": pdf(["0 1 -1 0 595 0 cm\n" + lines_at(72, 500, LEFT)])}).texts == ["\n".join(LEFT)]


def test_loose_macrons_stay_in_their_line(read):
    page = "BT /F 11 Tf 72 700 Td [(Te reo M) (\\205) 333 (aori me nga) 440 (\\205) -400 (iwi)] TJ ET"
    assert read({"a.pdf": pdf([page])}).texts == ["Te reo M¯aori me nga¯ iwi"]


@pytest.fixture(scope="module")
def scan():
    page = Image.new("L", (1190, 1684), "white")
    font = ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSerif.ttf", 30)
    ImageDraw.Draw(page).text((140, 280), "\n".join(RIGHT), font=font, spacing=14)
    return page


def test_a_scanned_page_goes_through_tesseract(read, scan):
    require_program("tesseract")
    [record] = read({"a.pdf": pdf([text_at(72, 700, "Tuatahi."), scan, ""])}).records
    assert record.text == "Tuatahi.\n\n" + "\n".join(RIGHT)
    assert record.metadata["ocr_pages"] == "2"


def test_without_tesseract_the_reject_says_what_to_install(read, write, scan, monkeypatch):
    require_program("tesseract")
    folder = write({"a.pdf": pdf([text_at(72, 700, "Tuatahi."), scan, scan]), "b.pdf": pdf([scan])})
    [split] = plan_splits(Source(name="a", path=str(folder)))
    with_it = digest_split(split)
    monkeypatch.setenv("PATH", "")
    found = read(folder)
    assert found.texts == ["Tuatahi."]
    assert [(reject.path, reject.locator) for reject in found.rejects] == [("a.pdf", "pages 2-3"), ("b.pdf", "page 1")]
    assert "apt install tesseract-ocr tesseract-ocr-mri" in found.rejects[0].reason
    assert digest_split(split) != with_it


def test_locked_and_damaged_files_say_what_to_do(read):
    lock = f"/ID [<00><00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}> >>"
    whole = pdf([text_at(72, 700, "Kia ora")])
    found = read({"a.pdf": pdf([""], trailer=lock), "b.pdf": whole[:200], "c.pdf": whole})
    assert (found.reasons, found.texts) == (["locked with a password", "damaged file"], ["Kia ora"])
    assert all("qpdf" in reject.reason for reject in found.rejects)


def test_a_pdf_that_fills_memory_ends_no_build(read):
    packer, buffer = zlib.compressobj(9, strategy=zlib.Z_RLE), io.BytesIO()
    buffer.write(packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH))
    buffer.write((packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)) * (2 * process.MEMORY_BYTES >> 20))
    found = read({"a.pdf": pdf([buffer.getvalue()]), "b.pdf": pdf([text_at(72, 700, "Kia ora")])})
    assert (found.reasons, found.texts) == (["damaged file"], ["Kia ora"])
