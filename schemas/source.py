"""One `[[sources]]` table of a recipe."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str = Field(min_length=1)
    path: str  # A file, folder, glob or URL. The recipe makes a relative one absolute.
    format: str | None = None
    columns: dict[Literal["text", "id", "date", "title", "author", "url"], str] = {}
    licence: str | None = None
    kaitiaki: str | None = None
    sharing: Literal["open", "private"] = "private"
