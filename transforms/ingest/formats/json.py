"""JSON Lines, JSON arrays, API responses that wrap their records, and the scripts in a Twitter archive."""

import json
import re
from collections.abc import Callable, Iterator
from io import BytesIO
from itertools import chain
from typing import Any

import orjson

from schemas.records import Reject
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import converters_for, niupepa, tweets
from transforms.ingest.fields import NAMES, Fields, name_key
from transforms.ingest.limits import MB, RECORD_BYTES, TooLarge, Unreadable, reason_for
from transforms.ingest.streams import text_of, whole_lines

_ASSIGNMENT = re.compile(rb"\s*((?:window\.YTD|Grailbird\.data)\.[\w.]+|var \w+)\s*=")
_A_RECORD_A_LINE = re.compile(rb"\s*+(?:\[ *\n\s*+)?(?:Batch .*\n\s*+)*+\{[^\n]*\},? *\n")
_SPREAD_OUT = re.compile(rb"\s*(?:\[\s*\{|\{ *\n)")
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


def read(entry: Entry) -> Results:
    path, converters = entry.path, converters_for(entry)
    if script := _ASSIGNMENT.match(entry.opening(256)):
        # The rest of an archive is private messages, and other people's words.
        if not re.search(rb"\.tweets?(?:\.|_\d)", script[1]):
            raise Unreadable("not tweets: another part of a Twitter archive")
        converters = converters_for(entry, tweets.API)
    values = _lines(entry) if _has_a_record_a_line(entry) else _values(entry, script.end() if script else 0)
    for locator, value in values:
        if type(value) is dict and type(value.get("text") or value.get("full_text")) is str:
            yield converters[tuple(value)](value, path, locator)
        elif isinstance(value, Unreadable):
            yield Reject(path, locator, str(value))
        else:
            items, are_tweets = _unwrap(value, entry.source.columns.get("text", "text"))
            for count, item in enumerate(items or [value], 1):
                place = f"{locator}, item {count}" if items else locator
                if not isinstance(item, dict) or not item:
                    yield Reject(path, place, "damaged record: not a JSON object with fields")
                elif "errors" in item and len(item) < 3 and "text" not in item:
                    yield Reject(path, place, "no text: an error from the API")
                else:
                    export = tweets.API if are_tweets else niupepa.CRAWL if niupepa.is_crawled_page(item) else None
                    yield (converters_for(entry, export) if export else converters)[tuple(item)](item, path, place)


def _unwrap(value: Any, text_name: str) -> tuple[list[Any], bool]:
    """The records inside an array or an API's response, and whether they are tweets."""
    if isinstance(value, list):
        return value, False
    text_names = {*NAMES["text"], name_key(text_name), name_key(text_name.partition(".")[0]), "tweet", "idstr"}
    if not isinstance(value, dict) or not text_names.isdisjoint(map(name_key, value)):
        return [], False
    if "data" in value and (items := tweets.in_response(value)):
        return items, True
    inner = value["search"] if isinstance(value.get("search"), dict) else value
    lists = [items for items in inner.values() if isinstance(items, list) and items and isinstance(items[0], dict)]
    return [item for items in lists if _has_text(items, text_names) for item in items], False


def _has_text(items: list[Fields], text_names: set[str]) -> bool:
    return any(isinstance(item, dict) and not text_names.isdisjoint(map(name_key, item)) for item in items)


def _has_a_record_a_line(entry: Entry) -> bool:
    opening = entry.opening()
    if _A_RECORD_A_LINE.match(opening):
        return True
    return not _SPREAD_OUT.match(opening) and (entry.suffix in (".jsonl", ".ndjson") or entry.source.format == "jsonl")


def cutter(entry: Entry) -> Callable[[bytes], int] | None:
    return (lambda data: data.rfind(b"\n") + 1) if _has_a_record_a_line(entry) else None


def _lines(entry: Entry) -> Values:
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


def _values(entry: Entry, start: int) -> Values:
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
