"""The `pos` and `ner` kinds of model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from transforms import models
from transforms.tagging import iob
from transforms.tagging.crf import Crf, CrfWeights
from transforms.tagging.features import PRESETS, features_of
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.names import NameList
from transforms.text.columns import label_column
from transforms.text.decoding import read_text
from transforms.text.tokens import Tokens


class Tagger:
    def __init__(self, kind: str, crf: Crf) -> None:
        self._kind, self._crf = kind, crf

    def annotate(self, tokens: Tokens, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
        codes, tags = self._crf.tag(tokens), self._crf.tags
        if self._kind == "pos":
            return {"pos": label_column(codes, tags)}
        return {"entity": label_column(iob.repair(codes, tokens.sentences, tags), tags)}


def train(kind: str, files: Sequence[Path], out: Path) -> None:
    from transforms.tagging.crf_training import Crfsuite

    blocks = [block.splitlines() for file in files for block in read_text(file).strip().split("\n\n")]
    rows = [[line.split("\t") for line in block if not line.startswith("#")] for block in blocks]
    tokens = Tokens.of_sentences([[row[1] for row in sentence] for sentence in rows])
    tags = [[row[3] if kind == "pos" else row[9][4:] or "O" for row in sentence] for sentence in rows]
    templates = PRESETS["default"][kind]
    features = features_of(tokens, templates, Lexicon.empty(), NameList.of([]))
    weights, _ = Crfsuite(features, tags, c1=0.05, c2=0.1, max_iterations=50).weights(templates)
    card = f"# A CRF {kind} tagger\n\nTrained on {', '.join(file.name for file in files)}.\n"
    with models.new_model(out, kind, {"method": "crf"}, card) as folder:
        np.savez_compressed(folder / "crf.npz", **vars(weights))


def load(model: Path) -> Tagger:
    with np.load(model / "crf.npz") as arrays:
        return Tagger(models.describe(model)["kind"], Crf(CrfWeights(**arrays), Lexicon.empty(), NameList.of([])))
