"""JSON Lines, JSON arrays, API responses that wrap their records, and the scripts in a Twitter archive."""

import re
from collections.abc import Callable
from typing import Any

from schemas.records import Reject
from transforms.ingest.entry import Entry, Results
from transforms.ingest.exports import converters_for, niupepa, tweets
from transforms.ingest.fields import NAMES, Fields, name_key
from transforms.ingest.json_values import all_values, line_values
from transforms.ingest.limits import Unreadable

_ASSIGNMENT = re.compile(rb"\s*((?:window\.YTD|Grailbird\.data)\.[\w.]+|var \w+)\s*=")
_A_RECORD_A_LINE = re.compile(rb"\s*+(?:\[ *\n\s*+)?(?:Batch .*\n\s*+)*+\{[^\n]*\},? *\n")
_SPREAD_OUT = re.compile(rb"\s*(?:\[\s*\{|\{ *\n)")


def read(entry: Entry) -> Results:
    path, converters = entry.path, converters_for(entry)
    if script := _ASSIGNMENT.match(entry.opening(256)):
        # The rest of an archive is private messages, and other people's words.
        if not re.search(rb"\.tweets?(?:\.|_\d)", script[1]):
            raise Unreadable("not tweets: another part of a Twitter archive")
        converters = converters_for(entry, tweets.API)
    values = line_values(entry) if _has_a_record_a_line(entry) else all_values(entry, script.end() if script else 0)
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
