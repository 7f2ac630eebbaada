"""Takes each page's lines, and their places, from PDFium or Tesseract."""

import math
import re
import subprocess
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_double

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from transforms.ingest import ocr
from transforms.ingest.limits import Unreadable
from transforms.ingest.pdf.layout import Line
from transforms.ingest.pdf.process import Page

_HYPHENS = "\x02\ufffe"  # PDFium's marks for a hyphen at a line end, whose line break it drops.
_LINE = re.compile(rf"[^\s{_HYPHENS}](?:[^\r\n{_HYPHENS}]*[^\s{_HYPHENS}])?[{_HYPHENS}]?")
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\uffff]")
_STAMP_CHARACTERS = 200  # A scan may carry a little real text, such as a library's stamp.
_DPI = 300
_MOST_PIXELS = 60e6


def open_document(location: str) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(location)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("locked with a password: save a copy without it (qpdf --decrypt), and add that") from None
        raise Unreadable("damaged file: not a whole PDF; download it again, or repair it with qpdf") from None


def read_page(document: pdfium.PdfDocument, index: int, languages: str | None) -> Page:
    try:
        page = document[index]
        try:
            lines = list(_lines(page.get_textpage()))
            if not _is_scan(page, sum(len(line.text) for line in lines)):
                return Page(lines)
            return Page(_recognised(page, languages), scanned=True) if languages else Page(lines, problem=ocr.MISSING)
        finally:
            page.close()
    except pdfium.PdfiumError:
        return Page([], problem="damaged page: download the file again, or repair it with qpdf")
    except subprocess.SubprocessError:
        return Page([], problem="OCR failed: Tesseract stopped, or took over five minutes")


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    count, handle, box = page.count_chars(), page.raw, raw.FS_RECTF()
    text = page.get_text_range(errors="surrogatepass") if count > 0 else ""
    if len(text) != count:  # Places are found by a character's index, so the two must agree.
        text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)) for index in range(count))
    odd = _UNPRINTABLE.search(text.replace("\r", "")) is not None
    turns = sorted(
        round(raw.FPDFText_GetCharAngle(handle, count * part // 6) / (math.pi / 2)) % 4 for part in (1, 3, 5)
    )[1]

    def place(index: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        left, right, top, bottom = box.left, box.right, -box.top, -box.bottom
        for _ in range(turns):
            left, right, top, bottom = top, bottom, -right, -left
        return left, right, top, bottom

    def line(start: int, end: int) -> Line:
        first, last = place(start), place(end - 1)
        words = text[start:end]
        if words[-1] in _HYPHENS:
            words = words[:-1] + "-"
        if odd:
            words = _UNPRINTABLE.sub("", words.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        # A line may start with a footnote's small number, or end with one.
        _, _, top, bottom = first if first[3] - first[2] >= last[3] - last[2] else last
        return Line(words, first[0], max(last[1], first[1]), top, max(bottom - top, 1))

    for match in _LINE.finditer(text):
        start, end = match.span()
        whole = line(start, end)
        # Where columns were drawn row by row, PDFium gives the row as one line.
        wide = not turns and end - start > 24 and whole.right - whole.left > 16 * whole.height
        for edge in _gaps(handle, start, end, whole.height) if wide else ():
            cut = start + bisect_left(range(start, end), edge, key=lambda index: place(index)[1])
            cut += len(text[cut:end]) - len(text[cut:end].lstrip())
            if start < cut < end and text[cut - 1].isspace():
                if (piece := line(start, start + len(text[start:cut].rstrip()))).text:
                    yield piece
                start = cut
                whole = line(start, end)
        if whole.text:
            yield whole


def _gaps(handle: object, start: int, end: int, height: float) -> list[float]:
    """Where text starts again after a gap wider than any space between words."""
    count = raw.FPDFText_CountRects(handle, start, end - start)
    if not 1 < count < 200:
        return []
    left, top, right, bottom = c_double(), c_double(), c_double(), c_double()
    edges, reached = [], math.inf
    for index in range(count):
        raw.FPDFText_GetRect(handle, index, left, top, right, bottom)
        if left.value - reached > height:
            edges.append(left.value)
        reached = right.value
    return edges


def _is_scan(page: pdfium.PdfPage, characters: int) -> bool:
    if characters > _STAMP_CHARACTERS:
        return False
    if not characters:
        return bool(raw.FPDFPage_CountObjects(page))
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    hidden = (raw.FPDFTextObj_GetTextRenderMode(text) == 3 for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return covered > 0.7 * math.prod(page.get_size()) and not any(hidden)  # Hidden text is an earlier OCR's.


def _recognised(page: pdfium.PdfPage, languages: str) -> list[Line]:
    scale = min(_DPI / 72, math.sqrt(_MOST_PIXELS / max(math.prod(page.get_size()), 1)))
    image = page.render(scale=scale, grayscale=True)
    text = ocr.read_image(bytes(image.buffer), image.stride, image.height, round(72 * scale), languages)
    # Tesseract has already found the order and the paragraphs, so these places only keep them. Its last lines are
    # set at a fixed depth, where a running foot is found again on the next page.
    rows = text.strip().split("\n")
    foot = max(len(rows) - 1, 1)
    tops = [10.0 * at if at < foot or rows[at - 1].strip() else 1e5 for at in range(len(rows))]
    return [Line(row.strip(), 0, 1, top, 10) for row, top in zip(rows, tops, strict=True) if row.strip()]
