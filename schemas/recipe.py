"""A recipe: what to read, how to annotate it, and where to write."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from schemas.errors import UsageError
from schemas.source import Source


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Output(_Table):
    folder: str | None = None
    mongo: str | None = None
    spelling: Literal["macron", "double-vowel"] = "macron"
    keep_snapshots: int = Field(default=3, ge=1)


class Withdrawn(_Table):
    ids: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()  # Of withdrawn texts, which stay out under any id.

    def __or__(self, other: "Withdrawn") -> "Withdrawn":
        return Withdrawn(**{name: tuple(sorted({*values, *getattr(other, name)})) for name, values in self})


class Recipe(_Table):
    language: str = "mi"
    models: tuple[str, ...] | None = None  # The language's own, unless given.
    sources: tuple[Source, ...] = Field(min_length=1)
    output: Output = Output()
    withdrawn: Withdrawn = Withdrawn()


_TABLE_AT: dict[str, type[BaseModel]] = {"": Recipe, "sources": Source, "output": Output, "withdrawn": Withdrawn}
_PLAIN_WORDS = {"tuple_type": "must be a list", "model_type": "must be a table", "missing": "is missing"}


def parse_recipe(settings: Mapping[str, Any], origin: str) -> Recipe:
    try:
        return Recipe.model_validate(settings)
    except ValidationError as failure:
        # A misspelt key also shows as a missing one; name the cause.
        error = min(failure.errors(), key=lambda error: error["type"] != "extra_forbidden")
    place = [part for part in error["loc"] if part != "[key]"]
    name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place).lstrip(".")
    if error["type"] == "extra_forbidden":
        known = _TABLE_AT[str(place[0]) if len(place) > 1 else ""].model_fields
        nearest = get_close_matches(str(place[-1]).lower(), known, 1, 0)[0]
        raise UsageError(f"{origin}: unknown key `{name}`; did you mean `{nearest}`?")
    problem = _PLAIN_WORDS.get(error["type"]) or error["msg"].removeprefix("Input ").removeprefix("Tuple ")
    raise UsageError(f"{origin}: `{name}` {problem}")
