"""Finding uses of words in unlabelled text."""

from collections.abc import Iterator, Sequence

import numpy as np

from transforms.learning.unlabelled import Text, batches_in
from transforms.senses.lexicon import Lexicon
from transforms.senses.targets import Targets
from transforms.senses.uses import Uses, uses_in
from transforms.text.tokeniser import tokenise


def uses_by_batch(texts: Sequence[Text], lexicon: Lexicon) -> Iterator[Uses]:
    targets = Targets(lexicon.spellings)
    for tokens in batches_in(texts):
        yield uses_in(tokens, targets.find(tokens))


def sample_uses(texts: Sequence[Text], lexicon: Lexicon, most: int) -> Uses:
    """All uses of each word, or `most` of them drawn evenly from the whole text."""
    random = np.random.default_rng(0)
    kept, lots = uses_in(tokenise([]), Targets({}).find(tokenise([]))), np.zeros(0)
    for number, uses in enumerate(uses_by_batch(texts, lexicon)):
        uses.document[:] += number << 32
        kept, lots = Uses.concatenated([kept, uses]), np.concatenate([lots, random.random(len(uses))])
        order = np.lexsort((lots, kept.word))
        rank = np.arange(len(order)) - np.searchsorted(kept.word[order], kept.word[order])
        rows = np.sort(order[rank < most])
        kept, lots = kept.select(rows), lots[rows]
    return kept
