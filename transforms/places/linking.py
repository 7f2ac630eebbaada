"""Choosing, within one document, which place each name means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from math import asin, cos, radians, sin, sqrt

from transforms.places.gazetteer import Gazetteer, Place, words_of
from transforms.places.place_words import PlaceWords

CONTEXT = 3  # Tokens on each side of a name.
_NEAR_KM = 30
_FAR_KM = 80  # A rival must be this far from every neighbouring name to be ruled out.
_NEAR_SENTENCES = 2
_EARTH_KM = 6371


@dataclass
class Mention:
    name: str
    sentence: int
    before: Sequence[str]  # The folded tokens before the name, nearest first.
    after: Sequence[str]
    candidates: list[Place] = field(default_factory=list)
    place: Place | None = None
    link: str = "unknown"  # Or `ambiguous`, or what settled it: `unique`, `feature`, `repeated` or `nearby`.


def kilometres(one: Place, other: Place) -> float:
    north, east = radians(other.latitude - one.latitude), radians(other.longitude - one.longitude)
    chord = sin(north / 2) ** 2 + cos(radians(one.latitude)) * cos(radians(other.latitude)) * sin(east / 2) ** 2
    return 2 * _EARTH_KM * asin(min(1, sqrt(chord)))


class Linker:
    def __init__(self, gazetteer: Gazetteer, words: PlaceWords) -> None:
        self._words, self._look_up = words, cache(gazetteer.look_up)
        self._alone, self._key = cache(self._link_alone), cache(lambda name: tuple(words_of(name)))

    def link(self, mentions: Sequence[Mention]) -> None:
        """Fills in one document's mentions."""
        settled: dict[tuple[str, ...], set[Place]] = defaultdict(set)
        for mention in mentions:
            alone = self._alone(mention.name, self._words.kinds_said(mention.before, mention.after))
            mention.candidates, mention.place, mention.link = alone.candidates, alone.place, alone.link
            if mention.place:
                settled[self._key(mention.name)].add(mention.place)
        anchors = defaultdict(set)
        for mention in mentions:
            if not mention.place and len(same := settled[self._key(mention.name)]) == 1:
                _settle(mention, [place for place in self._look_up(mention.name)[0] if place in same], "repeated")
            if mention.place:
                anchors[mention.sentence].add(mention.place)
        for mention in mentions:
            if mention.link == "ambiguous":
                sentences = range(mention.sentence - _NEAR_SENTENCES, mention.sentence + _NEAR_SENTENCES + 1)
                self._link_nearby(mention, {place for sentence in sentences for place in anchors.get(sentence, ())})

    def _link_alone(self, name: str, kinds: frozenset[str]) -> Mention:
        """What a name means with nothing to go by but the kinds of place that it is said to be."""
        mention, (named, named_after) = Mention(name, 0, (), ()), self._look_up(name)
        if whole := bool(named or named_after):
            mention.candidates = list(dict.fromkeys(named + named_after))
        else:
            rest, kinds = self._words.without_kind(name)
            named, named_after = self._look_up(rest)
        fitting = [
            place for place in dict.fromkeys(named + named_after) if kinds and kinds & self._words.kinds_of(place)
        ]
        if fitting or whole:
            mention.link = "ambiguous"
        if fitting:
            reason = "unique" if len(mention.candidates) == 1 and named else "feature"
            mention.candidates = fitting
            _settle(mention, fitting, reason)
        # A gazetteer may give a famous name only to a hamlet, and call the famous place `X River` or `Mount X`.
        elif not named_after or any(kilometres(one, other) <= _NEAR_KM for one in named for other in named_after):
            _settle(mention, named, "unique")
        return mention

    def _link_nearby(self, mention: Mention, anchors: set[Place]) -> None:
        if anchors and (near := anchors.difference(mention.candidates)):
            named = [place for place in self._look_up(mention.name)[0] if place in mention.candidates]
            gaps = {place: min(kilometres(place, other) for other in near) for place in named}
            possible = [place for place, gap in gaps.items() if gap < _FAR_KM]
            if all(gaps[place] <= _NEAR_KM for place in possible):
                _settle(mention, possible, "nearby")


def _settle(mention: Mention, places: Sequence[Place], reason: str) -> None:
    if len(places) == 1 and places[0] in mention.candidates:
        mention.place, mention.link = places[0], reason
