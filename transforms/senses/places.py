"""A corpus's place names as GeoJSON features."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from schemas.errors import UsageError
from schemas.tables import RIGHTS
from transforms.senses.gazetteer import Gazetteer
from transforms.senses.lexicon import GEOGRAPHIC, spelling_of
from transforms.senses.linking import Mention, PlaceWords, link
from transforms.senses.rules import WINDOW, read_terms
from transforms.senses.targets import Targets
from transforms.sinks.corpus import open_snapshot
from transforms.text.characters import Words
from transforms.text.columns import codes_of
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

_LIKELY = 5  # A term with no sense counts as a landscape word if it is "usually" one.
_DOCUMENT_COLUMNS = ["source", "date", "title", "url", *RIGHTS]
_TEXT_COLUMNS = ["document_id", "form", "entity", "sense"]
_MOST_CANDIDATES = 20


class PlaceFinder:
    """`language` is a language's folder."""

    def __init__(self, gazetteer: Path, language: Path) -> None:
        self._words = PlaceWords(language / "place-words.toml")
        self._gazetteer = Gazetteer(gazetteer, self._words.kinds)
        listed = language / "geographic-terms.tsv"
        terms = read_terms([listed]) if listed.exists() else {}
        self._terms = sorted(terms, key=lambda term: (terms[term], term))  # Of two spellings, the likelier wins.
        self._likely = np.array([terms[term] >= _LIKELY for term in self._terms], np.bool_)
        self._targets = Targets({spelling_of(term): number for number, term in enumerate(self._terms)})

    def features(self, corpus: Path, public: bool) -> Iterator[dict[str, Any]]:
        snapshot = open_snapshot(corpus)
        tables = [pq.read_table(file, columns=["id", *_DOCUMENT_COLUMNS]) for file in snapshot.files("documents")]
        documents = {row.pop("id"): row for table in tables for row in table.to_pylist()}
        tagged = False
        for file in snapshot.files("tokens"):
            columns = [*_TEXT_COLUMNS, "sentence", "start", "end", "boilerplate"]
            table = pq.read_table(file, columns=columns, read_dictionary=_TEXT_COLUMNS).unify_dictionaries()
            if table["entity"].null_count < len(table):
                tagged = True
                for mention, details in self._mentions(table):
                    document = documents[details["document_id"]]
                    if not public or document["sharing"] == "open":
                        yield _feature(mention, details | document)
        if not tagged:
            raise UsageError(f"{corpus} has no names tagged; build it with a ner model, and without --no-annotate")

    def _mentions(self, table: pa.Table) -> Iterator[tuple[Mention, dict[str, Any]]]:
        (document, ids), (word, words), (entity, entities), (sense, senses) = (
            codes_of(table[name].combine_chunks()) for name in _TEXT_COLUMNS
        )
        sentence, start, end = (table[name].to_numpy() for name in ("sentence", "start", "end"))
        new_document = np.diff(document, prepend=-1, append=-1) != 0
        new_sentence = new_document | (np.diff(sentence, prepend=-1, append=-1) != 0)
        tokens = Tokens(Words(words), word, start, end, np.flatnonzero(new_sentence), np.flatnonzero(new_document))
        keys = [fold(form) for form in words]

        inside = np.array([*(label == "I-LOC" for label in entities), False])[entity] & ~new_sentence[:-1]
        begins = np.array([*(label == "B-LOC" for label in entities), False])[entity]
        firsts = np.flatnonzero(begins & ~pc.fill_null(table["boilerplate"], False).to_numpy())
        outside = np.flatnonzero(~np.append(inside, False))
        limits = outside[np.searchsorted(outside, firsts, "right")]

        terms = self._targets.find(tokens)
        decided = sense[terms.first]
        geographic = np.array([*(label == GEOGRAPHIC for label in senses), False])[decided]
        lower_case = np.array([form.islower() for form in words])[word[terms.first]]
        terms = terms.select(np.where(decided >= 0, geographic, self._likely[terms.word] & lower_case))
        position = np.cumsum(np.array([form[0].isalnum() for form in words])[word]) + (WINDOW + 1) * tokens.document
        term_positions = position[terms.first]

        def described(first: int, limit: int) -> tuple[Mention, dict[str, Any]]:
            opening, closing = tokens.sentences[tokens.sentence[first] : tokens.sentence[first] + 2]
            before, after = word[max(opening, first - 3) : first][::-1], word[limit : min(closing, limit + 3)]
            name = "".join(" " * int(i > first and end[i - 1] < start[i]) + words[word[i]] for i in range(first, limit))
            near = range(*np.searchsorted(term_positions, [position[first] - WINDOW, position[limit - 1] + WINDOW + 1]))
            landscape = (self._terms[terms.word[n]] for n in near if not first <= terms.first[n] < limit)
            return Mention(name, int(sentence[first]), [keys[n] for n in before], [keys[n] for n in after]), {
                "landscape_words": list(dict.fromkeys(landscape)),
                "document_id": ids[document[first]],
                "start": int(start[first]),
                "end": int(end[limit - 1]),
            }

        spans = zip(firsts.tolist(), limits.tolist(), strict=True)
        for _, own in groupby(spans, lambda span: document[span[0]]):
            found = [described(*span) for span in own]
            link([mention for mention, _ in found], self._gazetteer, self._words)
            yield from found


def _feature(mention: Mention, details: dict[str, Any]) -> dict[str, Any]:
    place = mention.place
    rivals = [] if place else mention.candidates
    return {
        "type": "Feature",
        "geometry": {"type": "Point", "coordinates": [place.longitude, place.latitude]} if place else None,
        "properties": {
            "name": mention.name,
            "link": mention.link,
            "place": place.name if place else None,
            "place_id": place.id if place else None,
            "place_type": place.type if place else None,
            "candidates": [rival.id or rival.name for rival in rivals[:_MOST_CANDIDATES]],
            **details,
        },
    }
