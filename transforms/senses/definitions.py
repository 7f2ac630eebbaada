"""Definitions and other text as weighted bags of words."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from transforms.learning.unlabelled import Text, word_counts
from transforms.senses.inventory import Inventory
from transforms.senses.lexicon import Lexicon, spelling_of
from transforms.text.characters import hashes_of
from transforms.text.folding import fold
from transforms.text.tokeniser import tokenise

# A word this common says nothing about a sense. A share of the text stands in for a stop list, which harms Māori.
_COMMON_SHARE = 1 / 300
_LEAST_TEXT = 5000  # A short text is counted as this long, so that not all its words seem common.
_NEVER = -1e4


def words_in(text: str) -> list[str]:
    return [fold(form) for form in tokenise([text]).forms() if form[0].isalpha()]


class Definitions:
    """`bags[word]` has a row for each sense and a column for each of `words`, weighted by `rarity`."""

    def __init__(self, inventory: Inventory, lexicon: Lexicon, texts: Sequence[Text]) -> None:
        glosses = [[words_in(sense.definition) for sense in senses.values()] for senses in inventory.values()]
        counts = Counter(word for senses in glosses for text in senses for word in text) + word_counts(texts)
        self.lexicon, self.words = lexicon, sorted(counts)
        self.keys = hashes_of(self.words)
        self.column_of = {word: column for column, word in enumerate(self.words)}
        shares = np.array([counts[word] for word in self.words]) / max(counts.total(), _LEAST_TEXT)
        self.rarity = np.maximum(np.log(_COMMON_SHARE / shares), 0)
        self.bags = [
            self.bags_of([[word for word in dict.fromkeys(text) if word != spelling_of(own)] for text in senses])
            for own, senses in zip(lexicon.words, glosses, strict=True)
        ]
        # A sense with no definition is chosen only by one of its phrases.
        self.priors = np.full((len(glosses), lexicon.width), _NEVER, np.float32)
        for word, senses in enumerate(glosses):
            self.priors[word, : len(senses)] = [0 if text else _NEVER for text in senses]

    def bags_of(self, texts: Sequence[Iterable[str]]) -> csr_matrix:
        pairs = [
            (row, self.column_of[word]) for row, text in enumerate(texts) for word in text if word in self.column_of
        ]
        rows, columns = np.array(pairs, np.int64).reshape(-1, 2).T
        bags = csr_matrix((self.rarity[columns], (rows, columns)), shape=(len(texts), len(self.words)))
        bags.eliminate_zeros()
        return bags
