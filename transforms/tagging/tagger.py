"""A trained tagger, and its folder."""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from transforms import models
from transforms.tagging import iob
from transforms.tagging.crf import Crf, CrfWeights
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.memory import Cases, Decoder, Memory, MemoryTagger, Vocabulary
from transforms.tagging.names import NameList
from transforms.text.columns import label_column
from transforms.text.tokens import Tokens

POS_FOLDER = "pos"  # A tagger of names that reads parts of speech keeps its own tagger of those.
_PARTS: dict[str, dict[str, type]] = {
    "crf": {"weights": CrfWeights, "lexicon": Lexicon, "names": NameList},
    "memory": {"memory": Memory, "vocabulary": Vocabulary, "names": NameList},
}


class Tagger:
    """Each of `parts` is a dataclass of arrays, and is stored as one NumPy file."""

    def __init__(self, kind: str, parts: Mapping[str, Any], pos: "Tagger | None" = None) -> None:
        self.kind, self.parts, self.pos = kind, parts, pos
        self.decoder: Decoder = (
            Crf(**parts)
            if "weights" in parts
            else MemoryTagger(parts["memory"], Cases(parts["vocabulary"], parts["names"], pos.decoder if pos else None))
        )
        self.tags = self.decoder.tags

    @classmethod
    def load(cls, model: Path) -> "Tagger":
        with models.reading(model, "pos", "ner") as description:
            classes = _PARTS[description["method"]]
            parts = {name: part(**models.read_arrays(model / f"{name}.npz")) for name, part in classes.items()}
            return cls(description["kind"], parts, cls.load(model / POS_FOLDER) if description["pos"] else None)

    def save(self, folder: Path) -> None:
        for name, part in self.parts.items():
            np.savez_compressed(folder / f"{name}.npz", **vars(part))

    def codes(self, tokens: Tokens) -> np.ndarray:
        codes = self.decoder.tag(tokens)
        return iob.repair(codes, tokens.sentences, self.tags) if self.kind == "ner" else codes

    def labels(self, tokens: Tokens) -> list[str]:
        return [self.tags[code] for code in self.codes(tokens).tolist()]

    def annotate(self, tokens: Tokens, columns: Mapping[str, pa.Array]) -> dict[str, pa.Array]:
        return {"pos" if self.kind == "pos" else "entity": label_column(self.codes(tokens), self.tags)}


def write_list(model: Path, name: str, items: list[Any]) -> None:
    """For what only scoring and viewing need: `words`, `features` and `names`."""
    (model / f"{name}.json.gz").write_bytes(gzip.compress(json.dumps(items, ensure_ascii=False).encode(), mtime=0))


def read_list(model: Path, name: str) -> list[Any]:
    with models.reading(model):
        return json.loads(gzip.decompress((model / f"{name}.json.gz").read_bytes()))
