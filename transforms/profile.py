"""A language is a folder: `profile.toml`, and whichever trained models it has."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from schemas.errors import UsageError
from transforms import models
from transforms.text.decoding import read_text

BUNDLED = Path(__file__).parent / "languages"
DEFAULT_LANGUAGE = "mi"
ANNOTATORS = ("pos", "ner", "senses")


@dataclass(frozen=True)
class Profile:
    folder: Path
    code: str
    name: str = ""
    contact_language: str = "en"
    word_pattern: str = r"[^\W\d_]+(?:'[^\W\d_]+)*"
    long_vowels: str = ""
    substitutes: dict[str, str] = field(default_factory=dict)
    as_written: list[str] = field(default_factory=list)
    variants: list[list[str]] = field(default_factory=list)
    not_variants: list[str] = field(default_factory=list)
    suffixes: list[str] = field(default_factory=list)
    verb_markers: list[str] = field(default_factory=list)
    lemmas: dict[str, str] = field(default_factory=dict)

    def model(self, name: str) -> Path | None:
        return self.folder / name if (self.folder / name).is_dir() else None

    @property
    def identifier(self) -> Path:
        """A language with no identifier of its own uses the bundled one, which knows many."""
        return self.model("language") or BUNDLED / DEFAULT_LANGUAGE / "language"

    def annotator_folders(self, names: Sequence[str] | None = None) -> list[Path]:
        """`names` are folders, or the names of this language's models. By default, all of its own."""
        if names is None:
            return [model for name in ANNOTATORS if (model := self.model(name))]
        folders = [(name in ANNOTATORS and self.model(name)) or Path(name) for name in names]
        for folder in folders:
            models.describe(folder, *ANNOTATORS, "readings")
        return folders

    @cached_property
    def word(self) -> re.Pattern[str]:
        """Matches, in full, a folded word that could be of this language."""
        return re.compile(f"(?:{self.word_pattern})(?:-(?:{self.word_pattern}))*")


def load_profile(language: str | Path = DEFAULT_LANGUAGE) -> Profile:
    """`language` is the code of a bundled language, or a folder."""
    bundled = sorted(file.parent.name for file in BUNDLED.glob("*/profile.toml"))
    folder = BUNDLED / language if language in bundled else Path(language)
    file = folder / "profile.toml"
    if not file.is_file():
        raise UsageError(
            f"language {language} is neither bundled ({', '.join(bundled)}) nor a folder with a profile.toml"
        )
    try:
        settings = tomllib.loads(read_text(file))
        known = {entry.name: entry.type for entry in fields(Profile)[1:]}
        for key, value in settings.items():
            if key not in known:
                raise ValueError(f"unknown key {key!r}; did you mean {get_close_matches(key, known, 1, 0)[0]!r}?")
            if not isinstance(value, expected := getattr(known[key], "__origin__", str)):
                raise ValueError(f"{key} must be a {expected.__name__}")
        if "code" not in settings:
            raise ValueError("it needs a `code`")
        re.compile(settings.get("word_pattern", ""))
    except (ValueError, re.error) as error:
        raise UsageError(f"{file}: {error}") from None
    return Profile(folder, **settings)
