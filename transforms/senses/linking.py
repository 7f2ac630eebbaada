"""Choosing, within one document, which place each name means."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import asin, cos, radians, sin, sqrt
from pathlib import Path

from transforms.senses.gazetteer import Gazetteer, Place, words_of
from transforms.senses.targets import parts_of
from transforms.text.folding import fold

_NEAR_KM = 30
_FAR_KM = 80  # A rival must be this far from every neighbouring name to be ruled out.
_NEAR_SENTENCES = 2
_EARTH_KM = 6371


@dataclass
class Mention:
    name: str
    sentence: int
    before: Sequence[str]  # The three folded tokens before the name, nearest first.
    after: Sequence[str]
    candidates: list[Place] = field(default_factory=list)
    place: Place | None = None
    link: str = "unknown"  # Or `ambiguous`, or what settled it: `unique`, `feature`, `repeated` or `nearby`.


class PlaceWords:
    """A language's `place-words.toml`."""

    def __init__(self, file: Path) -> None:
        settings = tomllib.loads(file.read_text("utf-8")) if file.exists() else {}
        self._of, self._articles = ({fold(word) for word in settings.get(key, ())} for key in ("of", "articles"))
        self._kinds = {fold(word): set(kinds) for word, kinds in settings.get("kinds", {}).items()}
        self.kinds = {kind for kinds in self._kinds.values() for kind in kinds}

    def kinds_said(self, before: Sequence[str], after: Sequence[str]) -> set[str]:
        """What `te awa o X`, `X awa` or `X te awa` says. `I roto o X` only means within X: it has no article."""
        before, after = list(before), list(after)
        if before and before[0] in self._of:
            del before[0]
        if after and after[0] in self._articles:
            del after[0]
        if len(before) > 1 and before[0] in self._kinds and before[1] in self._articles:
            return self._kinds[before[0]]
        return self._kinds.get(after[0], set()) if after else set()

    def without_kind(self, name: str) -> tuple[str, set[str]]:
        """`X` and what it is, from a name such as `Te Awa o X` or `X Maunga`."""
        parts = parts_of(name)
        for cut in (3, 2):
            if kinds := self.kinds_said(parts[:cut][::-1], ()):
                return " ".join(parts[cut:]), kinds
        return " ".join(parts[:-1]), self.kinds_said((), parts[-1:])

    def kinds_of(self, place: Place) -> set[str]:
        """By its type, or failing that its name: a locality called `X Bay` is no bay."""
        return self.kinds.intersection(parts_of(place.type or "")) or self.kinds.intersection(parts_of(place.name))


def kilometres(one: Place, other: Place) -> float:
    north, east = radians(other.latitude - one.latitude), radians(other.longitude - one.longitude)
    chord = sin(north / 2) ** 2 + cos(radians(one.latitude)) * cos(radians(other.latitude)) * sin(east / 2) ** 2
    return 2 * _EARTH_KM * asin(min(1, sqrt(chord)))


def link(mentions: Sequence[Mention], gazetteer: Gazetteer, words: PlaceWords) -> None:
    """Fills in one document's mentions."""
    settled: dict[tuple[str, ...], set[Place]] = defaultdict(set)
    for mention in mentions:
        _link_alone(mention, gazetteer, words)
        if mention.place:
            settled[tuple(words_of(mention.name))].add(mention.place)
    anchors = defaultdict(list)
    for mention in mentions:
        if not mention.place and len(same := settled[tuple(words_of(mention.name))]) == 1:
            _settle(mention, [place for place in gazetteer.look_up(mention.name)[0] if place in same], "repeated")
        if mention.place:
            anchors[mention.sentence].append(mention)
    for mention in mentions:
        if mention.link == "ambiguous":
            sentences = range(mention.sentence - _NEAR_SENTENCES, mention.sentence + _NEAR_SENTENCES + 1)
            near = {other.place for n in sentences for other in anchors.get(n, ()) if other.place}
            if near := near - set(mention.candidates):
                gaps = {place: min(kilometres(place, other) for other in near) for place in mention.candidates}
                possible = [place for place, gap in gaps.items() if gap < _FAR_KM]
                named = [place for place in possible if place in gazetteer.look_up(mention.name)[0]]
                if all(gaps[place] <= _NEAR_KM for place in named):
                    _settle(mention, named, "nearby")


def _link_alone(mention: Mention, gazetteer: Gazetteer, words: PlaceWords) -> None:
    named, named_after = gazetteer.look_up(mention.name)
    kinds = words.kinds_said(mention.before, mention.after)
    if whole := bool(named or named_after):
        mention.candidates = list(dict.fromkeys(named + named_after))
    else:
        rest, kinds = words.without_kind(mention.name)
        named, named_after = gazetteer.look_up(rest)
    fitting = [place for place in dict.fromkeys(named + named_after) if kinds & words.kinds_of(place)]
    if fitting or whole:
        mention.link = "ambiguous"
    if fitting:
        reason = "unique" if len(mention.candidates) == 1 and named else "feature"
        mention.candidates = fitting
        _settle(mention, fitting, reason)
    # A gazetteer may give a famous name only to a hamlet, and call the famous place `X River` or `Mount X`.
    elif not named_after or any(kilometres(one, other) <= _NEAR_KM for one in named for other in named_after):
        _settle(mention, named, "unique")


def _settle(mention: Mention, places: Sequence[Place], reason: str) -> None:
    if len(places) == 1 and places[0] in mention.candidates:
        mention.place, mention.link = places[0], reason
