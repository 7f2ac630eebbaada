"""The Malay paper's hybrid: each collocation is expanded until it resembles a definition, and then votes for it.

Definitions are short, so we add two things: their synonyms, and a second cosine in the space of word vectors.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize

from transforms.arrays import find_sorted
from transforms.learning.weights import Weights
from transforms.senses.collocations import statistics
from transforms.senses.definitions import Definitions
from transforms.senses.evidence import ANYWHERE, PLACED, evidence_in, evidence_keys
from transforms.senses.inventory import Wordnet
from transforms.senses.lexicon import spelling_of
from transforms.senses.retrieval import Reference
from transforms.senses.uses import REACH, Uses
from transforms.vectors.word_vectors import WordVectors, unit_rows

_STEADY_DEVIATION = 2.0  # A collocate whose distance varies no more is a collocation at each of its distances.
_STEADY_VOTES = 3
_USES_PER_REQUIRED_MEETING = 1000
_SYNONYM_WEIGHT = 0.5
_CENTRING = 0.5  # How much of what all a word's contexts share is taken away before vectors are compared.


@dataclass(frozen=True)
class Hybrid:
    definitions: Definitions
    wordnet: Wordnet
    reference: Reference
    vectors: WordVectors

    def votes(self, uses: Uses, counts: pa.Table) -> Weights:
        """What each collocation says for each sense."""
        definitions, lexicon, parts = self.definitions, self.definitions.lexicon, []
        space = np.zeros((len(definitions.words), self.vectors.vectors.shape[1]), np.float32)
        if self.vectors.words:
            centred = self.vectors.vectors - self.vectors.vectors.mean(0)
            space[[definitions.column_of[word] for word in self.vectors.words]] = unit_rows(centred)
        for word in np.unique(uses.word):
            own = uses.select(uses.word == word)
            collocates, distances = self._collocations(counts.filter(pc.field("word") == word), len(own))
            if len(collocates):
                keys = evidence_keys(lexicon.keys[word, None], definitions.keys[collocates], distances)
                strength = definitions.rarity[collocates] * np.where(distances == ANYWHERE, 1, _STEADY_VOTES)
                parts.append((keys, self._similarity(word, own, collocates, keys, space) * strength[:, None]))
        return Weights.merged(parts, lexicon.width)

    def _collocations(self, counts: pa.Table, uses: int) -> tuple[np.ndarray, np.ndarray]:
        """Frequent collocates count anywhere near the word, and steady ones again at their own distances."""
        frequent = statistics(counts).filter(pc.field("frequency") > uses // _USES_PER_REQUIRED_MEETING)
        steady = frequent.filter(pc.field("deviation") <= _STEADY_DEVIATION)["collocate"].combine_chunks()
        placed = counts.filter(pc.field("collocate").isin(steady) & (pc.abs(pc.field("distance")) <= PLACED))
        names = [*frequent["collocate"].to_pylist(), *placed["collocate"].to_pylist()]
        distances = np.concatenate([np.full(len(frequent), ANYWHERE), placed["distance"].to_numpy()])
        columns = np.array([self.definitions.column_of.get(name, -1) for name in names], np.int64)
        kept = (columns >= 0) & (self.definitions.rarity[columns] > 0)
        return columns[kept], distances[kept]

    def _similarity(
        self, word: int, uses: Uses, collocates: np.ndarray, keys: np.ndarray, space: np.ndarray
    ) -> np.ndarray:
        definitions = self.definitions
        spelling, meanings = spelling_of(definitions.lexicon.words[word]), normalize(definitions.bags[word])
        meanings = normalize(meanings + _SYNONYM_WEIGHT * self._synonyms([row.indices for row in meanings], spelling))
        around = [{uses.folded[form] for form in row} - {spelling} for row in uses.near(REACH).tolist()]
        contexts = normalize(definitions.bags_of(around))
        cooccurring = (_holders(keys, evidence_in(uses, definitions.lexicon)) @ contexts).sqrt()
        expanded = normalize(cooccurring) + normalize(definitions.bags_of([[definitions.words[c]] for c in collocates]))
        for expand in (
            lambda columns: self._synonyms(columns[:, None], spelling),
            lambda columns: normalize(self.reference.retrieve(definitions.column_of.get(spelling), columns)),
        ):
            if len(unmatched := np.flatnonzero((expanded @ meanings.T).toarray().max(1) <= 0)):
                places = np.ones(len(unmatched)), (unmatched, np.arange(len(unmatched)))
                expanded += csr_matrix(places, (len(collocates), len(unmatched))) @ expand(collocates[unmatched])
        topics = unit_rows(unit_rows(expanded @ space) - _CENTRING * unit_rows(contexts @ space).mean(0))
        return (normalize(expanded) @ meanings.T).toarray() + topics @ unit_rows(meanings @ space).T

    def _synonyms(self, bags: Iterable[np.ndarray], word: str) -> csr_matrix:
        """Of the words in each bag, leaving out the ambiguous word."""
        found = [
            {synonym for column in bag for synonym in self.wordnet.synonyms(self.definitions.words[column])} - {word}
            for bag in bags
        ]
        return normalize(self.definitions.bags_of(found))


def _holders(keys: np.ndarray, evidence: np.ndarray) -> csr_matrix:
    """Which uses show each collocation."""
    order = np.argsort(keys)
    found = find_sorted(keys[order], evidence)
    use, place = np.nonzero(found >= 0)
    return csr_matrix((np.ones(len(use)), (order[found[use, place]], use)), (len(keys), len(evidence)))
