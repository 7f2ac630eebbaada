"""JSON Lines, JSON arrays, API responses that wrap their records, and the scripts in a Twitter archive."""

import json
import re
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any

import orjson

from schemas.records import Reject
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import Converters, niupepa, tweets
from transforms.ingest.fields import NAMES, Fields, name_key
from transforms.ingest.limits import RECORD_BYTES, TooLarge, Unreadable, reason_for
from transforms.ingest.streams import text_of, whole_lines

_ASSIGNMENT = re.compile(r"\s*((?:window\.YTD|Grailbird\.data)\.[\w.]+|var \w+)\s*=")
_A_RECORD_A_LINE = re.compile(rb"\s*(?:\[ *\n\s*)?(?:Batch .*\n\s*)*\{[^\n]*\},? *\n")
_NOT_A_RECORD = re.compile(rb"\s*(?:[\[\],]|Batch \d+, Code \d+.*)?\s*")
_BETWEEN = re.compile(r"[\s,;\[\]]*")
_FIRST_NAME = re.compile(r'\{\s*"[^"]{0,80}"')
_INNER_ARRAY = re.compile(r'"\s*:\s*\[\s*(?=\{)')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_DAMAGED = "damaged record: not valid JSON"

Values = Iterator[tuple[str, Any]]  # A locator, and a value or the `Unreadable` that stands for one.


def read(entry: Entry) -> Results:
    path, source = entry.path, entry.source
    converters, from_tweets, from_niupepa = (Converters(source, kind) for kind in (None, tweets.API, niupepa.CRAWL))
    if script := _ASSIGNMENT.match(text_of(entry.opening(256))):
        # The rest of an archive is private messages, and other people's words.
        if not re.search(r"\.tweets?(?:\.|_\d)", script[1]):
            raise Unreadable("not tweets: another part of a Twitter archive")
        converters = from_tweets
    text_names = {*NAMES["text"], name_key(source.columns.get("text", "text").partition(".")[0])}
    for locator, value in (
        _lines(entry) if _has_a_record_a_line(entry) else _stream(entry, script.end() if script else 0)
    ):
        if type(value) is dict and type(value.get("text")) is str:
            yield converters[tuple(value)](value, path, locator)
        elif isinstance(value, Unreadable):
            yield Reject(path, locator, str(value))
        else:
            items, are_tweets = _unwrap(value, text_names)
            for count, item in enumerate(items or [value], 1):
                place = f"{locator}, item {count}" if items else locator
                if not isinstance(item, dict) or not item:
                    yield Reject(path, place, "damaged record: not a JSON object with fields")
                elif "errors" in item and "text" not in item:
                    yield Reject(path, place, "no text: an error from the API")
                else:
                    kind = from_tweets if are_tweets else from_niupepa if niupepa.is_crawled_page(item) else converters
                    yield kind[tuple(item)](item, path, place)


def _unwrap(value: Any, text_names: set[str]) -> tuple[list[Any], bool]:
    """The records inside an array or an API's response, and whether they are tweets."""
    if isinstance(value, list):
        return value, False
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
    spread_out = re.match(rb"\s*(?:\[|\{ *\n)", opening)
    return not spread_out and (entry.suffix in (".jsonl", ".ndjson") or entry.source.format == "jsonl")


def cutter(entry: Entry) -> Callable[[bytes], int] | None:
    return (lambda data: data.rfind(b"\n") + 1) if _has_a_record_a_line(entry) else None


def _lines(entry: Entry) -> Values:
    number, loads = entry.first_line - 1, orjson.loads
    for block in whole_lines(entry.byte_blocks()):
        if block is None:
            number += 1
            yield f"line {number}", TooLarge()
            continue
        for line in BytesIO(block):
            number += 1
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


def _stream(entry: Entry, at: int) -> Values:
    """The values of an array, or values one after another, however they are laid out."""
    blocks = entry.blocks()
    text, count, ended = "", 0, False

    def extend() -> None:
        nonlocal text, at, ended
        parts, wanted = [text[at:]], 2 * (len(text) - at)
        at = max(at - len(text), 0)
        while block := next(blocks, ""):
            parts.append(block)
            if (wanted := wanted - len(block)) <= 0:
                break
        text, ended = "".join(parts), not block

    while not text and not ended:
        extend()
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if at == len(text):
            if ended:
                return
            extend()
            continue
        try:
            value, at = _parse(text, at)
        except (ValueError, RecursionError) as error:
            cut_short = isinstance(error, json.JSONDecodeError) and (
                error.msg.startswith("Unterminated") or error.pos > len(text) - 16
            )
            if cut_short and len(text) - at > RECORD_BYTES:
                if not (inner := _INNER_ARRAY.search(text, at, at + 65536)):
                    raise TooLarge from None
                at = inner.end()  # A wrapper too large to hold: its records can still be read in turn.
                continue
            if cut_short and not ended:
                extend()
                continue
            value = Unreadable(reason_for(error) if isinstance(error, RecursionError) else _DAMAGED)
            # The next record is taken to open as this one does.
            opening = _FIRST_NAME.match(text, at)
            mark = opening[0] if opening else "{"
            at += 1
            while (found := text.find(mark, at)) < 0 and not ended:
                at = max(at, len(text) - len(mark))
                extend()
            at = len(text) if found < 0 else found
        count += 1
        yield f"record {count}", value
