"""The tables of a snapshot. docs/tables.md says what each column means."""

import pyarrow as pa


def _text(*names: str) -> list[tuple[str, pa.DataType]]:
    return [(name, pa.string()) for name in names]


RIGHTS = ("licence", "kaitiaki", "sharing")
DOCUMENTS = pa.schema(
    [
        *_text("id", "source", "source_id", "title", "author", "date", "url", "text_original", "text"),
        *_text("lang", "status", "duplicate_of"),
        ("metadata", pa.map_(pa.string(), pa.string())),
        *_text("path", "locator", "layout", *RIGHTS, "convention"),
        ("words", pa.int32()),
        ("language_share", pa.float32()),
        ("ocr_quality", pa.float32()),
        ("similarity", pa.float32()),
        ("cluster_size", pa.int32()),
        *_text("checksum"),
    ]
)
_TOKENS = pa.schema(
    [
        *_text("document_id"),
        *((name, pa.int32()) for name in ("sentence", "start", "end", "original_start", "original_end")),
        ("boilerplate", pa.bool_()),
        *_text("form", "key", "standard_key", "lemma", "spelling", "lang", "pos", "entity", "sense", "sense_method"),
        ("sense_confidence", pa.float32()),
        *_text("features", "source", *RIGHTS),
    ]
)
# Declaring that a column has no nulls makes it a quarter quicker to write.
_OPTIONAL = {"lang", "pos", "entity", "sense", "sense_method", "sense_confidence", "features", "licence", "kaitiaki"}
_OPTIONAL |= {"original_start", "original_end"}  # A public export leaves a tweet's out.
TOKENS = pa.schema(field.with_nullable(field.name in _OPTIONAL) for field in _TOKENS)
REJECTS = pa.schema(_text("source", "path", "locator", "reason", *RIGHTS))
TABLES = {"documents": DOCUMENTS, "tokens": TOKENS, "rejects": REJECTS}
