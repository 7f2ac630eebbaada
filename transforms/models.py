"""A model is a folder of data: `model.json`, a card, and the files that its kind needs. Never a pickle."""

import importlib
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

import xxhash

from schemas.errors import KohingaError, UsageError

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
    "vectors": "transforms.senses.vectors_kind",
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
    if kind not in _MODULE_OF_KIND:
        raise UsageError(f"there is no kind of model called {kind!r}; choose from {', '.join(_MODULE_OF_KIND)}")
    return cast(Kind, importlib.import_module(_MODULE_OF_KIND[kind]))


def describe(model: Path) -> dict[str, Any]:
    """The contents of `model.json`: `format`, `kind`, and the kind's own settings."""
    try:
        description = json.loads((model / DESCRIPTION).read_bytes())
        newer = description["format"] > MODEL_FORMAT
    except (OSError, ValueError, KeyError, TypeError):
        raise UsageError(f"{model} is not a Kohinga model: it has no readable {DESCRIPTION}") from None
    if newer:
        raise KohingaError(f"{model} was trained by a newer Kohinga; upgrade to use it")
    return description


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
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
        folder = Path(scratch) / "new"
        folder.mkdir()
        description = {"format": MODEL_FORMAT, "kind": kind, **settings}
        (folder / DESCRIPTION).write_text(json.dumps(description, ensure_ascii=False, indent=1) + "\n", "utf-8")
        (folder / CARD).write_text(card, "utf-8")
        yield folder
        if out.exists():
            shutil.move(out, Path(scratch) / "old")
        folder.rename(out)


def check_destination(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        try:
            describe(out)
        except UsageError:
            raise UsageError(f"{out} exists and is not a Kohinga model; choose another --out") from None
