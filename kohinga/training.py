"""Training and scoring models of every kind."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from schemas.errors import UsageError
from transforms import models

AnyPath = str | PathLike[str]


def train(kind: str, files: AnyPath | Sequence[AnyPath], out: AnyPath, **options: Any) -> Path:
    """Train a model and return its folder. The options are those of `kohinga train KIND`."""
    paths = [_existing(file) for file in ([files] if isinstance(files, str | PathLike) else files)]
    if kind == "senses":
        from kohinga.senses import count_in_beam

        options.setdefault("counter", count_in_beam)
    trainer = models.module_of(kind).train
    _check_options(trainer, options, kind)
    models.check_destination(Path(out))
    trainer(kind, paths, Path(out), **options)
    return Path(out)


def evaluate(model: AnyPath, file: AnyPath, **options: Any) -> models.Evaluation:
    """Score a model on a labelled file. The result has `as_json()` and `as_text()`."""
    kind = models.describe(Path(model))["kind"]
    evaluator = models.module_of(kind).evaluate
    _check_options(evaluator, options, kind)
    return evaluator(Path(model), _existing(file), **options)


def _existing(file: AnyPath) -> Path:
    if not Path(file).exists():
        raise UsageError(f"{file} does not exist")
    return Path(file)


def _check_options(function: Callable[..., object], options: Mapping[str, Any], kind: str) -> None:
    accepted = inspect.signature(function).parameters
    for name in options:
        if name not in accepted:
            raise UsageError(f"--{name.replace('_', '-')} does not apply to a {kind} model")
