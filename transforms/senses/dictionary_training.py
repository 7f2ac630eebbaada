"""Sense models from a dictionary and unlabelled text."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from schemas.errors import UsageError
from transforms.learning.unlabelled import texts_in
from transforms.senses import lesk, yarowsky
from transforms.senses.collocations import CollocationCounter, count_collocations
from transforms.senses.definitions import Definitions
from transforms.senses.hybrid import Hybrid
from transforms.senses.inventory import Wordnet, read_inventory
from transforms.senses.lexicon import Lexicon
from transforms.senses.model import SenseModel
from transforms.senses.retrieval import Reference
from transforms.senses.sampling import sample_uses
from transforms.senses.training import DIMENSIONS
from transforms.vectors.count_vectors import count_vectors

_MOST_USES = 5000  # Of each word, held in memory. Collocations are counted over all.


def dictionary_model(
    method: str,
    texts: Sequence[Path],
    inventory_files: Sequence[Path],
    words: Sequence[str],
    wordnet: Sequence[Path],
    reference: Sequence[Path],
    counter: CollocationCounter | None,
    language: str | None,
) -> SenseModel:
    if not inventory_files:
        raise UsageError(f"the method {method} needs definitions: name a file with --inventory")
    inventory = read_inventory(inventory_files, words)
    lexicon, parts, reference_parts = Lexicon.of(inventory), texts_in(texts), texts_in(reference)
    everything = list(dict.fromkeys([*parts, *reference_parts]))
    definitions = Definitions(inventory, lexicon, everything)
    phrases = {}
    if method == "lesk":
        weights = lesk.overlaps(definitions)
    elif not len(uses := sample_uses(parts, lexicon, _MOST_USES)):
        raise UsageError(f"no word of the inventory is used in {', '.join(map(str, texts))}")
    elif method == "yarowsky":
        weights = yarowsky.decision_list(definitions, uses)
    else:
        vectors = count_vectors(everything, DIMENSIONS)
        hybrid = Hybrid(definitions, Wordnet(wordnet), Reference(reference_parts, definitions), vectors)
        weights = hybrid.votes(uses, (counter or count_collocations)(parts, lexicon))
        phrases = {
            (phrase, word): number
            for word, senses in enumerate(inventory.values())
            for number, sense in enumerate(senses.values())
            for phrase in sense.phrases
        }
    arrays = weights.arrays() | {
        "priors": definitions.priors,
        "phrases": np.array([phrase for phrase, _ in phrases], np.str_),
        "phrase_senses": np.array([(word, sense) for (_, word), sense in phrases.items()], np.int64).reshape(-1, 2),
    }
    return SenseModel(method, lexicon, arrays, language)
