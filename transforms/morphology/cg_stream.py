"""The stream format of VISL CG-3 constraint grammars.

A cohort is a line `"<form>"`, and each indented line `"lemma" TAG TAG` below it is a reading. A line indented further
is an earlier part of the reading above. A reading that a traced grammar removed starts with `;`. Other lines are text.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from schemas.errors import UsageError
from transforms.morphology.tag_mapping import Part

_COHORT = re.compile(r'(;\s*)?"<(.+?)>"(\s|$)')
_READING = re.compile(r'(;?)(\s*)"(.*?)"(?:\s+(.*))?$')
# Weights, syntax, dependencies and the trace of rules say nothing of the word's form.
_NOT_MORPHOLOGY = re.compile(r'[<@#"]|[A-Z]+(\(.*\))?:\S')
_SENTENCE_END = re.compile(r"[.!?…]+|¶")
_FLUSH = "<STREAMCMD:FLUSH>"


@dataclass
class StreamReading:
    parts: list[Part]
    lines: list[int]  # Counted from 0.
    indent: int
    removed: bool


@dataclass
class Cohort:
    form: str
    line: int
    readings: list[StreamReading] = field(default_factory=list)
    blank_after: bool = False
    flushed: bool = False

    def analysed(self, removed: bool) -> list[StreamReading]:
        """Not the stand-ins for a word that the analyser does not know: `"word" ?` and `"*word"`."""
        return [r for r in self.readings if r.removed == removed and r.parts[-1][1] not in (["?"], [])]


@dataclass(frozen=True)
class Stream:
    lines: list[str]  # With their ends.
    cohorts: list[Cohort]

    @classmethod
    def parse(cls, text: str, name: str) -> "Stream":
        lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)
        cohorts: list[Cohort] = []
        for number, written in enumerate(lines):
            line = unicodedata.normalize("NFC", written).rstrip().removeprefix("\ufeff")
            if found := _COHORT.match(line):
                cohorts += [] if found[1] else [Cohort(found[2], number)]
            elif line.startswith('"<'):
                raise UsageError(f"{name}, line {number + 1}: a cohort's form must end with >\"")
            elif line[:1] in "; \t\xa0" and line.lstrip("; \t\xa0").startswith('"'):
                if not (found := _READING.match(line)) or not cohorts:
                    raise UsageError(f'{name}, line {number + 1}: expected "lemma" and tags, below a cohort "<form>"')
                _add_reading(cohorts[-1].readings, found, number)
            elif cohorts:
                cohorts[-1].blank_after |= not line
                cohorts[-1].flushed |= line == _FLUSH
        if text.strip() and not any(cohort.readings for cohort in cohorts):
            raise UsageError(f'{name} is not a CG-3 stream: it has no line "<form>" with indented readings below it')
        return cls(lines, cohorts)

    def sentences(self) -> list[int]:
        """Offsets into `cohorts`. A blank line ends a sentence, unless one follows every cohort."""
        blanks_count = not all(cohort.blank_after for cohort in self.cohorts[:-1])
        ends = [
            number
            for number, cohort in enumerate(self.cohorts, 1)
            if cohort.flushed or (blanks_count and cohort.blank_after) or _SENTENCE_END.fullmatch(cohort.form)
        ]
        return sorted({0, *ends, len(self.cohorts)})

    def spans(self) -> list[tuple[int, int]]:
        return list(pairwise(self.sentences()))


def _add_reading(readings: list[StreamReading], found: re.Match[str], number: int) -> None:
    removed, indent = bool(found[1]), len(found[2].expandtabs())
    part = found[3], [tag for tag in (found[4] or "").split() if not _NOT_MORPHOLOGY.match(tag)]
    if readings and readings[-1].removed == removed and indent > readings[-1].indent:
        readings[-1].parts.insert(0, part)
        readings[-1].lines.append(number)
    else:
        readings.append(StreamReading([part], [number], indent, removed))
