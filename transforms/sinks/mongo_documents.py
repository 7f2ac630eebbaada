"""A part's rows as MongoDB documents. One too large for MongoDB is stored whole, in numbered parts."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from bson.raw_bson import RawBSONDocument

from transforms.sinks.bson_rows import encode_runs, with_array

LARGEST_DOCUMENT = 15_000_000
_PART_TOKENS, _PART_CHARACTERS = 20_000, 100_000
_SLICED = ("text", "text_original", "overflow")
_LONGEST_FIELD = 100_000


def fields_of(row: dict[str, Any], stamp: dict[str, str]) -> dict[str, Any]:
    metadata = {name.replace("\0", " "): value for name, value in row["metadata"]}
    return {"_id": row["id"], **row, "metadata": metadata, "kohinga": stamp}


def encode(fields: dict[str, Any], elements: memoryview | None) -> RawBSONDocument | None:
    """None if it is too large."""
    whole = with_array(fields, "tokens", elements)
    return RawBSONDocument(whole) if len(whole) <= LARGEST_DOCUMENT else None


def encode_in_parts(fields: dict[str, Any], tokens: pa.Table | None) -> tuple[RawBSONDocument, list[RawBSONDocument]]:
    """Joined in order, the parts give `text`, `text_original`, `tokens`, and any huge field as JSON in `overflow`."""
    head = dict(fields)
    huge = [name for name, value in head.items() if name not in _SLICED and len(str(value)) > _LONGEST_FIELD]
    head["overflow"] = json.dumps({name: head.pop(name) for name in huge}, ensure_ascii=False) if huge else ""
    texts = {name: head.pop(name) for name in _SLICED}
    length = 0 if tokens is None else len(tokens)
    count = max(-(-length // _PART_TOKENS), *(-(-len(text) // _PART_CHARACTERS) for text in texts.values()))
    parts = []
    for number, elements in enumerate(_token_runs(tokens, count)):
        part = {"_id": f"{head['id']}:{number}", "document_id": head["id"], "part": number, "kohinga": head["kohinga"]}
        for name, text in texts.items():
            part[name] = text[number * _PART_CHARACTERS : (number + 1) * _PART_CHARACTERS]
        parts.append(RawBSONDocument(with_array(part, "tokens", elements)))
    return RawBSONDocument(with_array({**head, "parts": count}, "tokens", None)), parts


def _token_runs(tokens: pa.Table | None, count: int) -> Iterator[memoryview | None]:
    for number in range(count):
        run = None if tokens is None else tokens.slice(number * _PART_TOKENS, _PART_TOKENS)
        yield None if run is None else encode_runs(run, np.array([0, len(run)]))[0]
