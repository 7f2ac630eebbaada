"""Dates as people write them, to ISO text that is as precise as the original. Numbers are read day first."""

import re
import unicodedata
from datetime import date, timedelta
from functools import lru_cache

_MONTH_NAMES = (
    "january jan hanuere hanueri kohitatea",
    "february feb pepuere pepueri huitanguru",
    "march mar maehe poututerangi",
    "april apr aperira paengawhawha",
    "may mei haratua",
    "june jun hune pipiri",
    "july jul hurae hongongoi",
    "august aug akuhata hereturikoka",
    "september sep sept hepetema mahuru",
    "october oct oketopa whiringaanuku",
    "november nov noema nowema whiringaarangi",
    "december dec tihema hakihea",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun|ra|mane|turei|wenerei|taite|paraire|hatarei)[a-z]*\.?,? )?(?:the |te )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,})"
_YEAR = r"(?P<year>[12]\d{3})"
_GAP = r"[ ,./-]+"
_REST = r"(?P<rest>(?:[t ,.;:(].*)?)"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}[-/. ](?P<month>\d\d?)[-/. ]{_DAY}{_REST}",
        rf"{_YEAR}(?:[-/](?P<month>\d\d?)|\.0)?",
        rf"{_WEEKDAY}{_DAY}[-/. ] ?(?P<month>\d\d?)[-/. ] ?{_YEAR}{_REST}",
        rf"{_WEEKDAY}{_DAY}(?: of | o |{_GAP})?{_MONTH}(?:{_GAP})?{_YEAR}{_REST}",
        rf"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}(?P<rest>(?: \d\d:[\d:]+(?: \S+)?)?){_GAP}{_YEAR}(?:[ ,.].*)?",
        rf"{_YEAR}{_GAP}{_MONTH}(?:{_GAP}{_DAY})?",
        rf"(?P<month>[a-z]{{3,}}|\d\d?){_GAP}{_YEAR}\.?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?P<rest>(?:t?\d{{6}}z?)?)",
    )
]
_SINCE_1970 = re.compile(r"1[0-7]\d{8}|1\d{12}|-?\d{7,8}00000")  # Seconds, or the milliseconds that pandas writes.
_SECONDS_A_DAY = 86_400
_TIME = re.compile(r"(?!00:00:00)\d\d:\d\d:\d\d(?:\.\d+)?")
_MIDNIGHT = re.compile(r"[ ,.]*|[t ]0?0:00(?::00(?:\.0+)?)?(?:z|\+00:00)?")


@lru_cache(maxsize=1 << 12)
def read_date(written: str) -> tuple[str | None, bool]:
    """The ISO date, if it can be read, and whether that says all that was written (a time of day is more)."""
    # Timestamps seldom repeat, but days do. Any time but midnight gives the same answer.
    if (colon := written.find(":")) >= 2 and (time := _TIME.match(written, colon - 2)):
        written = f"{written[: colon - 2]}12:00:00{written[time.end() :]}"
    elif _SINCE_1970.fullmatch(text := written.strip()) and -8e12 < int(text) < 4e12:
        return _day_since_1970(int(text) // (_SECONDS_A_DAY * (1 if len(text) == 10 else 1000))), False
    return _read_date(written)


@lru_cache(maxsize=1 << 16)
def _day_since_1970(days: int) -> str:
    return (date(1970, 1, 1) + timedelta(days)).isoformat()


@lru_cache(maxsize=1 << 16)
def _read_date(written: str) -> tuple[str | None, bool]:
    if len(written) > 80:
        return None, False
    text = " ".join(written.lower().split())
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    if not text:
        return None, True
    if ("-" in text and not text[0].isdigit()) or " " in text:
        text = re.sub(r"(?<=[a-z])-(?=[a-z])", "", text)  # Whiringa-ā-nuku
    for form in _FORMS:
        if (match := form.fullmatch(text)) and (iso := _iso(match.groupdict())):
            return iso, _MIDNIGHT.fullmatch(match.groupdict().get("rest", "")) is not None
    return None, False


def _iso(parts: dict[str, str]) -> str | None:
    month, day = parts.get("month"), parts.get("day")
    try:
        number = int(month) if month and month.isdigit() else _MONTHS[month or "jan"]
        whole = date(int(parts["year"]), number, int(day or 1))
    except (KeyError, ValueError):
        return None
    return whole.isoformat()[: 10 if day else 7 if month else 4] if whole.year < 2200 else None


def date_of(written: str | None, metadata: dict[str, str], key: str = "date") -> str | None:
    """The ISO date. What that does not capture stays in `metadata`, as written."""
    iso, complete = read_date(written or "")
    if written and not complete:
        metadata[key] = written
    return iso
