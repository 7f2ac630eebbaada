"""The user's gazetteer, looked up by name whatever the vowel length, case, hyphens or spaces."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from schemas.errors import UsageError
from transforms.ingest.tables.rows import tidy_rows
from transforms.text.folding import fold

_HEADINGS = {
    "latitude": ("latitude", "lat", "crd_latitude"),
    "longitude": ("longitude", "lon", "lng", "long", "crd_longitude"),
    "id": ("id", "name_id"),
    "type": ("type", "feat_type", "feature type"),
}
_LIMITS = {"latitude": 90, "longitude": 360}
_LONG_VOWEL = re.compile(r"aa|ee|ii|oo|uu")
_WORD = re.compile(r"[^\W_]+")
_ALTERNATIVES = re.compile(r"[/()]| or ")


class Place(NamedTuple):
    id: str | None
    name: str
    type: str | None
    longitude: float
    latitude: float


def words_of(name: str) -> list[str]:
    return _WORD.findall(_LONG_VOWEL.sub(lambda pair: pair[0][0], fold(name)))


class Gazetteer:
    """`kinds` are words for kinds of feature, such as `river`, that a name may start or end with."""

    def __init__(self, file: Path, kinds: Collection[str]) -> None:
        self._named: dict[str, dict[Place, None]] = defaultdict(dict)
        self._named_after: dict[str, dict[Place, None]] = defaultdict(dict)
        short_kinds = {"".join(words_of(kind)) for kind in kinds}
        for line, row in tidy_rows(file, ["name"], [name for names in _HEADINGS.values() for name in names]):
            if place := _place(line, row):
                for words in filter(None, map(words_of, dict.fromkeys([place.name, *_ALTERNATIVES.split(place.name)]))):
                    self._named["".join(words)][place] = None
                    for kind, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
                        if rest and kind in short_kinds:
                            self._named_after["".join(rest)][place] = None
        if not self._named:
            raise UsageError(f"{file} has no place with a name, a latitude and a longitude")

    def look_up(self, name: str) -> tuple[list[Place], list[Place]]:
        """The places with this very name, and those such as `Lake X` and `X River`."""
        key = "".join(words_of(name))
        return list(self._named.get(key, ())), list(self._named_after.get(key, ()))


def _place(line: str, row: dict[str, str]) -> Place | None:
    """None for a row with no name or no position."""
    cells = {role: next((row[name] for name in names if row.get(name)), None) for role, names in _HEADINGS.items()}
    if not row["name"] or not (cells["latitude"] or cells["longitude"]):
        return None
    latitude, longitude = (_degrees(line, role, cells[role] or "", most) for role, most in _LIMITS.items())
    if abs(longitude) > 180:  # Gazetteers of New Zealand count on eastwards to the Chathams; GeoJSON does not.
        longitude = round((longitude + 180) % 360 - 180, 9)
    return Place(cells["id"], row["name"], cells["type"], longitude, latitude)


def _degrees(line: str, role: str, cell: str, most: int) -> float:
    try:
        if abs(degrees := float(cell.replace(",", ".").replace("−", "-").rstrip("°"))) <= most:
            return degrees
    except ValueError:
        pass
    raise UsageError(f"{line}: the {role} {cell!r} is not in decimal degrees, from -{most} to {most}")
