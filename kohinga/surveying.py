"""Looking at files before a build: a dry run, and a first recipe."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from kohinga.recipes import Request, public_path
from schemas.errors import UsageError
from transforms.ingest.survey import survey
from transforms.profile import load_profile

_HEAD = """# A Kohinga recipe. Paths are relative to this file. Build it with: kohinga build {name}
language = "mi"
# models = ["pos", "ner", "senses", "my-model"]  # The first three are the default; add your own folders.

[output]
folder = "corpus"
# mongo = "mongodb://127.0.0.1:27017/kohinga"  # Keep a password out of this file: see KOHINGA_MONGO_URI.
# spelling = "double-vowel"
"""
_SOURCE = """
# Found: {found}
[[sources]]
name = {name}  # Part of every id, so choose it once.
path = {path}
sharing = "private"  # Only "open" sources go into a public export.
# licence = "CC BY 4.0"
# kaitiaki = "Who looks after this text"
# columns = {{ text = "The column that holds the text" }}
"""


def dry_run(request: Request, out: str | None) -> Iterator[str]:
    """What each file would be read as, or why it would not be."""
    recipe = request.recipe()
    names = [folder.name for folder in load_profile(recipe.language).annotator_folders(recipe.models)]
    for source in recipe.sources:
        withdrawn = source.name in recipe.withdrawn.sources
        yield f"{source.name} ({'withdrawn' if withdrawn else source.sharing})"
        for path, size, verdict in () if withdrawn else survey(source, out or recipe.output.folder):
            yield f"  {size:>13,} bytes  {path}: {verdict}"
    yield f"Language: {recipe.language}. Models: {', '.join(names) or 'none'}. Nothing was written."


def write_recipe(paths: Sequence[str], file: Path) -> None:
    """A source for each path. A folder that holds only folders gives a source for each of them."""
    if file.exists() or file.suffix != ".toml":
        raise UsageError(f"{file} exists; choose another --out" if file.exists() else "a recipe's name ends in .toml")
    text = _HEAD.format(name=file.name)
    request = Request.of([part for path in paths for part in _divided(path)], annotate=True, mongo=None)
    for source in request.recipe().sources:
        found = Counter(verdict.partition(":")[0] for _, _, verdict in survey(source))
        inside = "://" not in source.path and Path(source.path).is_relative_to(file.resolve().parent.parent)
        path = os.path.relpath(source.path, file.resolve().parent) if inside else public_path(source.path)
        text += _SOURCE.format(
            found=", ".join(f"{count} × {' '.join(kind.split())}" for kind, count in found.most_common()),
            name=json.dumps(source.name, ensure_ascii=False),
            path=json.dumps(path, ensure_ascii=False),
        )
    file.write_text(text, "utf-8")


def _divided(path: str) -> list[str]:
    children = (
        sorted(child for child in Path(path).iterdir() if not child.name.startswith(".")) if os.path.isdir(path) else []
    )
    return (
        [str(child) for child in children]
        if children and all(child.is_dir() and any(child.iterdir()) for child in children)
        else [path]
    )
