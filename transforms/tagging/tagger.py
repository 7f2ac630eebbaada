"""A trained tagger, and its folder."""

import gzip
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pyarrow as pa

from schemas.errors import UsageError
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
        description, parts = models.describe(model), {}
        if description.get("kind") not in ("pos", "ner"):
            raise UsageError(f"{model} is a {description.get('kind')} model, not a tagger (pos or ner)")
        with _reading(model):
            for name, part in _PARTS[description["method"]].items():
                with np.load(model / f"{name}.npz") as arrays:
                    parts[name] = part(**arrays)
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
    with _reading(model):
        return json.loads(gzip.decompress((model / f"{name}.json.gz").read_bytes()))


@contextmanager
def _reading(model: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise UsageError(f"{model} is damaged, so train it again: {error}") from None
