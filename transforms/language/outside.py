"""Naming the languages that our own model lacks, with langid's model.

langid takes two seconds to unpack that, and milliseconds to apply it to a line. So it is unpacked once, into the user's
cache folder, and applied by a kernel.
"""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from transforms.arrays import offsets_of
from transforms.kernels import kernel
from transforms.language.word_model import OTHER
from transforms.models import read_arrays
from transforms.storage.drafts import drafting

LEAST_CONFIDENCE = 0.99


def ask_langid(texts: list[str]) -> list[str]:
    if not texts:
        return []
    model, encoded = _model(), [text.encode(errors="replace") for text in texts]
    data, offsets = np.frombuffer(b"".join(encoded), np.uint8), offsets_of(list(map(len, encoded)))
    scores = _scores(data, offsets, model["moves"], model["weights"]) + model["priors"]
    confidence = 1 / np.exp(scores - scores.max(axis=1, keepdims=True)).sum(axis=1)
    return np.where(confidence >= LEAST_CONFIDENCE, model["languages"][scores.argmax(axis=1)], OTHER).tolist()


@cache
def _model() -> dict[str, np.ndarray]:
    from platformdirs import user_cache_path

    spec = find_spec("langid")
    assert spec and spec.origin
    installed = Path(spec.origin).with_name("langid.py").stat()
    file = user_cache_path("kohinga") / f"langid-{installed.st_size}.npz"
    with suppress(OSError, EOFError, ValueError, BadZipFile):
        return read_arrays(file)
    arrays = _unpacked()
    with suppress(OSError), drafting(file) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
    return arrays


def _unpacked() -> dict[str, np.ndarray]:
    """An automaton over bytes, and for each of its states the summed weights of the features that end there."""
    from langid import langid

    identifier = langid.LanguageIdentifier.from_modelstring(langid.model)
    moves = np.array(identifier.tk_nextmove).reshape(-1, 256)
    weights = [identifier.nb_ptc[list(identifier.tk_output.get(state, ()))].sum(axis=0) for state in range(len(moves))]
    languages = np.array(identifier.nb_classes)
    return {"moves": moves, "weights": np.array(weights), "priors": identifier.nb_pc, "languages": languages}


@kernel
def _scores(data: np.ndarray, offsets: np.ndarray, moves: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = np.zeros((len(offsets) - 1, weights.shape[1]))
    for text in range(len(scores)):
        state, total = 0, scores[text]
        for i in range(offsets[text], offsets[text + 1]):
            state = moves[state, data[i]]
            row = weights[state]
            for language in range(len(total)):
                total[language] += row[language]
    return scores
