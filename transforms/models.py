"""A model is a folder of data: `model.json`, a card, and the files that its kind needs. Never a pickle."""

import importlib
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast
from zipfile import BadZipFile

import numpy as np
import xxhash

from schemas.errors import KohingaError, UsageError, check_choice
from transforms.storage.drafts import drafting

if TYPE_CHECKING:
    import pyarrow as pa

    from transforms.text.tokens import Tokens

MODEL_FORMAT = 1
DESCRIPTION = "model.json"
CARD = "README.md"
_MODULE_OF_KIND = {
    "language": "transforms.language.kind",
    "macrons": "transforms.orthography.kind",
    "pos": "transforms.tagging.kind",
    "ner": "transforms.tagging.kind",
    "senses": "transforms.senses.kind",
    "vectors": "transforms.vectors.kind",
    "readings": "transforms.morphology.kind",
}


class Annotator(Protocol):
    """A loaded model that fills columns of the `tokens` table."""

    def annotate(self, tokens: "Tokens", columns: Mapping[str, "pa.Array"]) -> dict[str, "pa.Array"]:
        """Always the same columns, with a value for each token and text as `label_column`s.

        `columns` holds whatever is known so far: `key`, `lemma`, `lang`, and the output of earlier models. Any of
        them may be absent. A document's result never depends on the other documents in its batch.
        """


class Evaluation(Protocol):
    def as_json(self) -> dict[str, Any]: ...

    def as_text(self) -> str: ...


class Kind(Protocol):
    """What the module behind each kind of model offers."""

    def train(self, kind: str, files: Sequence[Path], out: Path, **options: Any) -> None: ...

    def evaluate(self, model: Path, file: Path, **options: Any) -> Evaluation: ...

    def load(self, model: Path) -> Any: ...


def module_of(kind: str) -> Kind:
    check_choice("a kind of model", kind, _MODULE_OF_KIND)
    return cast(Kind, importlib.import_module(_MODULE_OF_KIND[kind]))


def describe(model: Path, *kinds: str) -> dict[str, Any]:
    """The contents of `model.json`: `format`, `kind`, and the kind's own settings. It must be of one of any `kinds`."""
    try:
        description = json.loads((model / DESCRIPTION).read_bytes())
        newer, kind = description["format"] > MODEL_FORMAT, description["kind"]
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(f"{model} is not a Kohinga model: it has no readable {DESCRIPTION}") from None
    if newer:
        raise KohingaError(f"{model} was trained by a newer Kohinga; upgrade to use it")
    if kinds and kind not in kinds:
        raise UsageError(f"{model} is a {kind} model, and this needs a {' or '.join(kinds)} model")
    return description


@contextmanager
def reading(model: Path, *kinds: str) -> Iterator[dict[str, Any]]:
    """A model's description, for a block that reads its files. A failure there is told as damage."""
    description = describe(model, *kinds)
    try:
        yield description
    except (OSError, EOFError, ValueError, KeyError, TypeError, BadZipFile, zlib.error) as error:
        raise KohingaError(f"{model} is damaged, so train it again: {error}") from None


def read_arrays(file: Path) -> dict[str, np.ndarray]:
    with np.load(file) as arrays:
        return dict(arrays)


def load(model: Path) -> Any:
    return module_of(describe(model)["kind"]).load(model)


def digest(model: Path) -> str:
    """Changes whenever anything but the card does."""
    hasher = xxhash.xxh3_128()
    for file in sorted(model.rglob("*")):
        if file.is_file() and file.name != CARD:
            hasher.update(file.relative_to(model).as_posix().encode() + xxhash.xxh3_128_digest(file.read_bytes()))
    return hasher.hexdigest()


@contextmanager
def new_model(out: Path, kind: str, settings: Mapping[str, Any], card: str) -> Iterator[Path]:
    """A folder to fill, which takes the place of `out` once it is whole. Only a model is ever replaced."""
    check_destination(out)
    with drafting(out, replaces_folder=True) as folder:
        folder.mkdir()
        description = {"format": MODEL_FORMAT, "kind": kind, **settings}
        (folder / DESCRIPTION).write_text(json.dumps(description, ensure_ascii=False, indent=1) + "\n", "utf-8")
        (folder / CARD).write_text(card, "utf-8")
        yield folder


def check_destination(out: Path) -> None:
    out = out.expanduser()
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        try:
            describe(out)
        except UsageError:
            raise UsageError(f"{out} exists and is not a Kohinga model; choose another --out") from None
