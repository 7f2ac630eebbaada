"""A corpus's place names as GeoJSON features."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from schemas.errors import UsageError
from schemas.tables import RIGHTS
from transforms.arrays import offsets_of, ranges
from transforms.cores import in_parallel
from transforms.places.gazetteer import Gazetteer
from transforms.places.linking import CONTEXT, Linker, Mention
from transforms.places.place_words import PlaceWords
from transforms.senses.lexicon import GEOGRAPHIC, spelling_of
from transforms.senses.rules import WINDOW, read_terms
from transforms.senses.targets import Targets
from transforms.sinks.token_lines import glued_to_next, spelt_out
from transforms.storage.snapshots import Snapshot
from transforms.storage.tokens_file import TokensFile
from transforms.text.columns import Column
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

_LIKELY = 5  # A term with no sense counts as a landscape word if it is "usually" one.
_DOCUMENT_COLUMNS = ["source", "date", "title", "url", *RIGHTS]
_MOST_CANDIDATES = 20


class PlaceFinder:
    """`language` is a language's folder."""

    def __init__(self, gazetteer: Path, language: Path) -> None:
        words = PlaceWords(language / "place-words.toml")
        self._linker = Linker(Gazetteer(gazetteer, words.kinds), words)
        listed = language / "geographic-terms.tsv"
        terms = read_terms([listed]) if listed.exists() else {}
        self._terms = sorted(terms, key=lambda term: (terms[term], term))  # Of two spellings, the likelier wins.
        self._likely = np.array([terms[term] >= _LIKELY for term in self._terms], np.bool_)
        self._targets = Targets({spelling_of(term): number for number, term in enumerate(self._terms)})

    def features(self, snapshot: Snapshot, public: bool) -> Iterator[dict[str, Any]]:
        if not any("entity" in TokensFile(snapshot.store, name).annotations for name in snapshot.token_names()):
            raise UsageError(
                f"{snapshot.store.root} has no names tagged; build it with a ner model, and without --no-annotate"
            )
        for mentions, details in in_parallel(partial(self._mentions, snapshot, public), snapshot.token_names()):
            for _, own in groupby(zip(mentions, details, strict=True), lambda pair: pair[1]["document_id"]):
                pairs = list(own)
                self._linker.link([mention for mention, _ in pairs])
                yield from starmap(_feature, pairs)

    def _mentions(self, snapshot: Snapshot, public: bool, name: str) -> tuple[list[Mention], list[dict[str, Any]]]:
        part = TokensFile(snapshot.store, name)
        documents = part.documents(["id", *_DOCUMENT_COLUMNS])
        if public and documents["sharing"][0].as_py() != "open":  # A part has one source.
            return [], []
        tokens, (first, limit) = part.tokens, _place_names(part)
        rows, sentence = documents.take(part.rows[part.document_of(first)]), tokens.sentence[first]
        steps, keys = np.arange(CONTEXT), np.array([*map(fold, tokens.words), ""], object)

        def keys_at(places: np.ndarray) -> list[list[str]]:
            inside = (places >= tokens.sentences[sentence, None]) & (places < tokens.sentences[sentence + 1, None])
            return keys[np.where(inside, tokens.word.take(places, mode="clip"), -1)].tolist()

        around = keys_at(first[:, None] - 1 - steps), keys_at(limit[:, None] + steps)
        details = {
            "landscape_words": self._landscape_words(part, first, limit),
            "document_id": rows["id"].to_pylist(),
            "start": tokens.start[first].tolist(),
            "end": tokens.end[limit - 1].tolist(),
            **rows.drop_columns("id").to_pydict(),
        }
        mentions = list(map(Mention, _written(tokens, first, limit), sentence.tolist(), *around))
        return mentions, [dict(zip(details, row, strict=True)) for row in zip(*details.values(), strict=True)]

    def _landscape_words(self, part: TokensFile, first: np.ndarray, limit: np.ndarray) -> list[list[str]]:
        """Those near each name, and not in it."""
        tokens, senses = part.tokens, part.column("sense")
        terms = self._targets.find(tokens)
        sense = senses.labels.take(senses.codes[terms.first])
        lower_case = np.array([form.islower() for form in tokens.words])[tokens.word[terms.first]]
        likely = self._likely[terms.word] & lower_case
        terms = terms.select(np.where(pc.equal(sense, ""), likely, pc.equal(sense, GEOGRAPHIC)))
        is_word = np.array([form[0].isalnum() for form in tokens.words])[tokens.word]
        position = np.cumsum(is_word) + (WINDOW + 1) * tokens.document
        reach = np.searchsorted(position[terms.first], [position[first] - WINDOW, position[limit - 1] + WINDOW + 1])
        bounds = (reach[0], *np.searchsorted(terms.first, [first, limit]), reach[1])
        names = [self._terms[term] for term in terms.word.tolist()]
        return [list(dict.fromkeys(names[a:b] + names[c:d])) for a, b, c, d in np.column_stack(bounds).tolist()]


def _place_names(part: TokensFile) -> tuple[np.ndarray, np.ndarray]:
    """The first token of each that is not boilerplate, and the one after its last."""
    entities = part.column("entity")
    begins, inside = (entities.where(pc.equal(entities.labels, tag)) for tag in ("B-LOC", "I-LOC"))
    first = np.flatnonzero(begins & ~part.numbers("boilerplate"))
    outside = np.flatnonzero(np.append(~inside | part.opens_sentence, True))
    return first, outside[np.searchsorted(outside, first, "right")]


def _written(tokens: Tokens, first: np.ndarray, limit: np.ndarray) -> list[str]:
    own, offsets = ranges(first, limit - first), offsets_of(limit - first)
    spaced = ~glued_to_next(tokens)[own]
    spaced[offsets[1:] - 1] = False
    pieces = [Column(tokens.word[own], pa.array(tokens.words)), Column(spaced, pa.array(["", " "]))]
    return spelt_out(pieces, offsets).to_pylist()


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
