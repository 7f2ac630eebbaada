"""One `[[sources]]` table of a recipe."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    path: str  # A file, folder, glob or URL. The recipe makes a relative one absolute.
    format: str | None = None
    columns: dict[Literal["text", "id", "date", "title", "author", "url"], str] = {}
    licence: str | None = None
    kaitiaki: str | None = None
    sharing: Literal["open", "private"] = "private"
