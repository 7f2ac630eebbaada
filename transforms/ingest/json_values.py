"""The values in a JSON file, each with its place, read past any that is damaged."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from typing import Any

import orjson

from transforms.ingest.entry import Entry
from transforms.ingest.limits import MB, RECORD_BYTES, TooLarge, Unreadable, reason_for
from transforms.ingest.streams import text_of, whole_lines

_NOT_A_RECORD = re.compile(rb"\s*+(?:[\[\],]|Batch \d+, Code \d+.*+)?\s*")
_BETWEEN = re.compile(r"(?:[\s,;\[\]]+|Batch \d+, Code \d+)*+")
_FIRST_NAME = re.compile(r'\{\s*"[^"]{0,80}"')
_INNER_ARRAY = re.compile(r'"\s*:\s*\[\s*(?=\{\s*")')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_ONE_CALL_BYTES = 8 * MB
_MOST_PARTS = 2_000_000
_TOO_MANY_PARTS = f"past the size limit: a record has over {_MOST_PARTS:,} objects and arrays"
_DAMAGED = "damaged record: not valid JSON"
Values = Iterator[tuple[str, Any]]  # A locator, and a value or the `Unreadable` that stands for one.


def line_values(entry: Entry) -> Values:
    number, loads = entry.first_line - 1, orjson.loads
    for block in whole_lines(entry.byte_blocks()):
        if block is None:
            number += 1
            yield f"line {number}", TooLarge()
            continue
        is_large = len(block) > _MOST_PARTS
        for line in BytesIO(block):
            number += 1
            if is_large and line.count(b"{") + line.count(b"[") > _MOST_PARTS:
                yield f"line {number}", Unreadable(_TOO_MANY_PARTS)
                continue
            try:
                value = loads(line)
                if type(value) is dict and type(value.get("id")) is float:
                    value = _parse_line(line)  # orjson rounds whole numbers of over 64 bits.
            except orjson.JSONDecodeError:
                if _NOT_A_RECORD.fullmatch(line):
                    continue
                value = _parse_line(line)
            yield f"line {number}", value


def _parse_line(line: bytes) -> Any:
    """A line of an array, or one that is not quite JSON: in Windows-1252, or with `NaN` or half of an emoji."""
    text = text_of(line).strip().removeprefix("\ufeff").strip(",")
    try:
        value, end = _parse(text, 0)
    except ValueError:
        return Unreadable(_DAMAGED)
    except RecursionError as error:
        return Unreadable(reason_for(error))
    return value if text[end:] in ("", "]") else Unreadable(_DAMAGED)


def _parse(text: str, start: int) -> tuple[Any, int]:
    value, end = _LENIENT.raw_decode(text, start)
    if _SURROGATE.search(text, start, end):
        whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        value = json.loads(whole)
    return value, end


def all_values(entry: Entry, start: int) -> Values:
    """A sound array of modest size is parsed in one call, and anything else as a stream."""
    blocks, held, size = entry.byte_blocks(), [], 0
    while size < _ONE_CALL_BYTES and (block := next(blocks, None)):
        held.append(block)
        size += len(block)
    try:
        items = orjson.loads(b"".join(held)[start:]) if size < _ONE_CALL_BYTES else None
    except orjson.JSONDecodeError:
        items = None
    if type(items) is list and not [1 for item in items if type(item) is not dict or type(item.get("id")) is float]:
        return zip([f"record {count}" for count in range(1, len(items) + 1)], items, strict=True)
    return _stream(map(text_of, chain(held, blocks)), start)


def _stream(blocks: Iterator[str], at: int) -> Values:
    """The values of an array, or values one after another, however they are laid out."""
    text, count, ended, unwrapped = "", 0, False, False

    def extend() -> None:
        nonlocal text, at, ended
        parts, wanted = [text[at:]], min(2 * (len(text) - at), RECORD_BYTES // 4)
        at = max(at - len(text), 0)
        while block := next(blocks, ""):
            parts.append(block)
            if (wanted := wanted - len(block)) <= 0:
                break
        text, ended = "".join(parts), not block

    def skip_to(pattern: re.Pattern[str]) -> None:
        nonlocal at
        while not (found := pattern.search(text, at)) and not ended:
            at = max(at, len(text) - 256)
            extend()
        at = found.end() if found else len(text)

    extend()
    while True:
        gap = _BETWEEN.match(text, at)
        assert gap
        if gap.end() == len(text) and not ended:
            at = max(at, len(text) - 256)
            extend()
            continue
        at = gap.end()
        if unwrapped and "]" in gap[0]:
            skip_to(_INNER_ARRAY)
        if at == len(text):
            return
        try:
            value, at = _parse(text, at)
        except (ValueError, RecursionError) as error:
            cut_short = isinstance(error, json.JSONDecodeError) and (
                error.msg.startswith("Unterminated") or error.pos > len(text) - 16
            )
            crowded = cut_short and text.count("{", at) + text.count("[", at) > _MOST_PARTS
            too_large = crowded or (cut_short and len(text) - at > RECORD_BYTES)
            if cut_short and not ended and not too_large:
                extend()
                continue
            if (
                cut_short
                and not unwrapped
                and not count
                and "[" not in gap[0]
                and (inner := _INNER_ARRAY.search(text, at, at + 4096))
            ):
                # A wrapper that is too large to hold, or that breaks off: its records can still be read in turn.
                at, unwrapped = inner.end(), True
                continue
            reason = reason_for(error) if isinstance(error, RecursionError) else _DAMAGED
            value = Unreadable(_TOO_MANY_PARTS) if crowded else TooLarge() if too_large else Unreadable(reason)
            # The next record is taken to open as this one does.
            opening = _FIRST_NAME.match(text, at)
            at += 1
            skip_to(re.compile(f"(?={re.escape(opening[0] if opening else '{')})"))
        count += 1
        yield f"record {count}", value
