"""Paths as callers give them."""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path

AnyPath = str | PathLike[str]
Paths = AnyPath | Sequence[AnyPath]


def locations_of(given: Paths) -> list[str]:
    """As text, since `Path` would spoil an address such as `s3://`."""
    return [fspath(path) for path in ([given] if isinstance(given, str | PathLike) else given)]


def paths_of(given: Paths) -> list[Path]:
    return list(map(Path, locations_of(given)))
