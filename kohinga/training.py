"""Training and scoring models of every kind."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from schemas.errors import UsageError
from schemas.paths import AnyPath, Paths, paths_of
from transforms import models


def train(kind: str, files: Paths, out: AnyPath, **options: Any) -> Path:
    """Train a model and return its folder. The options are those of `kohinga train KIND`."""
    paths = list(map(_existing, paths_of(files)))
    if kind == "senses":
        from beam_jobs.collocations import count_collocations

        options.setdefault("counter", count_collocations)
    trainer = models.module_of(kind).train
    _check_options(trainer, options, kind)
    models.check_destination(folder := Path(out).expanduser())
    trainer(kind, paths, folder, **options)
    return folder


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
