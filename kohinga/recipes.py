"""From what the user typed to a whole recipe, with every path absolute and no password."""

import os
import re
import tomllib
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from schemas.errors import UsageError
from schemas.recipe import Recipe, parse_recipe
from transforms.profile import ANNOTATORS, BUNDLED
from transforms.storage import mongo_address
from transforms.text.decoding import read_text


@dataclass(frozen=True)
class Request:
    """What `build` was asked to do, which `refresh` does again."""

    inputs: list[str]
    annotate: bool = True
    mongo: str | None = None

    @classmethod
    def of(cls, inputs: list[str], annotate: bool, mongo: str | None) -> "Request":
        if not inputs or not all(inputs):
            raise UsageError("name a recipe, or the files and folders to read")
        paths = list(dict.fromkeys(_absolute(path, Path.cwd()) for path in inputs))
        return cls(paths, annotate, mongo and mongo_address.remember(mongo))

    def stored(self) -> dict[str, Any]:
        return asdict(replace(self, inputs=[public_path(path) for path in self.inputs]))

    def recipe(self) -> Recipe:
        files = [path for path in self.inputs if path.lower().endswith(".toml")]
        if files and len(self.inputs) > 1:
            raise UsageError("give either one recipe or paths to read; a recipe lists its own sources")
        recipe = (
            _read_recipe(Path(files[0]))
            if files
            else parse_recipe({"sources": [_source(path) for path in self.inputs]}, "")
        )
        server = self.mongo or recipe.output.mongo
        return recipe.model_copy(
            update={
                # In one order whatever the user's, since order tells repeated ids apart.
                "sources": tuple(sorted(recipe.sources, key=lambda source: (source.name, public_path(source.path)))),
                "models": recipe.models if self.annotate else (),
                "output": recipe.output.model_copy(update={"mongo": server and mongo_address.remember(server)}),
            }
        )


def public_path(path: str) -> str:
    return mongo_address.without_secrets(path) if mongo_address.is_mongo(path) else path


def _absolute(path: str, base: Path) -> str:
    return path if "://" in path else os.path.abspath(base / Path(path).expanduser())


def _source(path: str) -> dict[str, str]:
    """Named for the last part of its path that holds no wildcard."""
    parts = public_path(path).partition("?" if mongo_address.is_mongo(path) else "\0")[0].rstrip("/").split("/")
    fixed = parts if os.path.exists(path) else re.sub(r"/[^/]*[*?\[].*", "", "/".join(parts)).split("/")
    return {"name": fixed[-1] or "source", "path": path}


def _read_recipe(file: Path) -> Recipe:
    try:
        settings = tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{file} is not valid TOML: {error}") from None
    for source in settings["sources"] if isinstance(settings.get("sources"), list) else ():
        if isinstance(source, dict) and isinstance(source.get("path"), str):
            path = _absolute(source["path"], file.parent)
            source.update({**_source(path), **source, "path": path})
    recipe = parse_recipe(settings, str(file))
    folder = recipe.output.folder
    bundled = recipe.language.lower() in os.listdir(BUNDLED)
    return recipe.model_copy(
        update={
            "language": recipe.language.lower() if bundled else _absolute(recipe.language, file.parent),
            "models": recipe.models
            and tuple(name if name in ANNOTATORS else _absolute(name, file.parent) for name in recipe.models),
            "output": recipe.output.model_copy(update={"folder": folder and _absolute(folder, file.parent)}),
        }
    )
