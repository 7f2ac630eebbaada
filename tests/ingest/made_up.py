"""Writes small files in the binary formats, for the tests and the reader benchmark."""

import io
import tarfile
import zipfile
import zlib

_GLYPHS = {"ā": "amacron", "ē": "emacron", "ī": "imacron", "ō": "omacron", "ū": "umacron", "¯": "macron"}
_CODES = {ord(letter): f"\\{code:03o}" for code, letter in enumerate(_GLYPHS, 128)} | {40: r"\(", 41: r"\)"}


def text_at(x, y, text, size=11):
    return f"BT /F {size} Tf {x} {y} Td ({text.translate(_CODES)}) Tj ET\n"


def lines_at(x, y, lines, size=11):
    return "".join(text_at(x, y - 1.25 * size * row, line, size) for row, line in enumerate(lines) if line)


def pdf(pages, info="", trailer=""):
    """A page is drawing commands, deflated commands, or a grey Pillow image that fills it."""

    def stream(data, entries=""):
        return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"

    encoding = f"<< /BaseEncoding /WinAnsiEncoding /Differences [128 /{' /'.join(_GLYPHS.values())}] >>"
    kids = " ".join(f"{5 + 3 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding {encoding} >>".encode(),
        f"<< {info} >>".encode(),
    ]
    for page in pages:
        number, image, uses = len(objects) + 1, b"null", ""
        if not isinstance(page, str | bytes):
            about = f"/Subtype /Image /Width {page.width} /Height {page.height} /ColorSpace /DeviceGray"
            image = stream(zlib.compress(page.tobytes()), f"{about} /BitsPerComponent 8 /Filter /FlateDecode")
            page, uses = "595 0 0 842 0 0 cm /I Do", f"/XObject << /I {number + 2} 0 R >>"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {number + 1} 0 R "
            f"/Resources << /Font << /F 3 0 R >> {uses} >> >>".encode(),
            stream(page.encode("cp1252")) if isinstance(page, str) else stream(page, "/Filter /FlateDecode"),
            image,
        ]
    data, table = bytearray(b"%PDF-1.4\n"), "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R /Info 4 0 R {trailer} >>\n"
    return bytes(data) + f"{end}startxref\n{len(data)}\n%%EOF\n".encode()


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zip_of(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tar_of(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(_bytes(content))
            archive.addfile(member, io.BytesIO(_bytes(content)))
    return buffer.getvalue()


def xlsx(*sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for count, rows in enumerate(sheets):
        sheet = book.create_sheet() if count else book.active
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(rows):
    import pyarrow as pa
    import pyarrow.parquet as pq

    pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO())
    return buffer.getvalue()


def docx(body, title="He kōrero"):
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    about = f'<core xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title></core>'
    return zip_of(
        {"word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>", "docProps/core.xml": about}
    )


def warc(*responses):
    """Each response is an address, a status, a content type and a body."""
    data = b""
    for url, status, kind, body in responses:
        http = f"HTTP/1.1 {status} X\r\nContent-Type: {kind}\r\n\r\n".encode() + _bytes(body)
        data += (
            (
                f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2020-05-01T10:30:00Z\r\n"
                f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(http)}\r\n\r\n"
            ).encode()
            + http
            + b"\r\n\r\n"
        )
    return data


def alto(*blocks, page=1):
    """A block is lines of words; `pa=pakeha` at a line's end and `keha=pakeha` at the next start are one word."""
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>\n<alto>\n<Layout>',
        f'<Page ID="P{page}" PHYSICAL_IMG_NR="{page}">\n<PrintSpace>',
    ]
    count = 0
    for number, block in enumerate(blocks, 1):
        parts.append(f'<TextBlock ID="P{page}_TB{number}">')
        for line in block.split("\n"):
            strings = []
            for at, word in enumerate(line.split()):
                count += 1
                half, _, whole = word.partition("=")
                broken = whole and f' SUBS_TYPE="HypPart{1 if at else 2}" SUBS_CONTENT="{whole}"'
                hyphen = '<HYP CONTENT="-"/>' if whole and at else ""
                strings.append(f'<String ID="W{count}" CONTENT="{half}"{broken} WC="0.9"/>{hyphen}')
            parts.append(f"  <TextLine>{'<SP/>'.join(strings)}</TextLine>")
        parts.append("</TextBlock>")
    return "\n".join([*parts, "</PrintSpace>\n</Page>\n</Layout>\n</alto>\n"])
