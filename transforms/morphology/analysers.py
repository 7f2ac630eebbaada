"""Where a word's possible readings come from: an HFST transducer, or a table."""

import shutil
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import orjson

from schemas.errors import UsageError
from transforms.morphology import transducer
from transforms.morphology.reading import Analysis
from transforms.morphology.tables import read_readings
from transforms.morphology.tag_mapping import Part, TagMapping, parts_of

_TRANSDUCER, _TABLE = "analyser.hfstol", "analyser.json"
LONGEST_WORD = 100  # A transducer follows a word by recursion, and a longer one is no word.


class Analyser:
    def __init__(
        self, look_up: Callable[[str], list[list[Part]]], save: Callable[[Path], object], mapping: TagMapping
    ) -> None:
        self._look_up = look_up
        self.save = save
        self.mapping = mapping
        self.analyses = lru_cache(maxsize=50_000)(self._analyses)

    @classmethod
    def open(cls, file: Path, mapping: TagMapping | None = None) -> "Analyser":
        """The user's transducer or table."""
        if not file.is_file():
            raise UsageError(f"there is no analyser at {file}")
        with file.open("rb") as stream:
            header = stream.read(5)
        if header != b"HFST\0":
            return cls._of_table(read_readings(file), mapping or TagMapping())
        transducer.check(file)
        return cls._of_transducer(file, mapping or TagMapping())

    @classmethod
    def load(cls, model: Path, mapping: TagMapping) -> "Analyser":
        if (model / _TRANSDUCER).exists():
            return cls._of_transducer(model / _TRANSDUCER, mapping)
        return cls._of_table(orjson.loads((model / _TABLE).read_bytes()), mapping)

    @classmethod
    def _of_table(cls, table: dict[str, list[list[Part]]], mapping: TagMapping) -> "Analyser":
        def save(folder: Path) -> None:
            (folder / _TABLE).write_bytes(orjson.dumps(table))

        return cls(lambda form: table.get(form, []), save, mapping)

    @classmethod
    def _of_transducer(cls, file: Path, mapping: TagMapping) -> "Analyser":
        look_up = transducer.Transducer(file).look_up
        return cls(
            lambda form: list(map(parts_of, look_up(form))),
            lambda folder: shutil.copyfile(file, folder / _TRANSDUCER),
            mapping,
        )

    def _analyses(self, form: str) -> tuple[Analysis, ...]:
        """A word with capitals is also looked up without them, as it may only be starting a sentence or a heading."""
        if not 0 < len(form) <= LONGEST_WORD:
            return ()
        form = unicodedata.normalize("NFC", form)
        spellings = dict.fromkeys([form, form.capitalize() if form.isupper() else form, form.lower()])
        found = (self.mapping.analysis(form, parts) for spelling in spellings for parts in self._look_up(spelling))
        return tuple(dict.fromkeys(found))
