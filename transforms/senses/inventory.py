"""Dictionaries of senses: a simple table, or the tables of the Open Multilingual Wordnet."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from schemas.errors import UsageError
from transforms.ingest.tables.rows import tidy_rows
from transforms.senses.lexicon import spelling_of
from transforms.text.decoding import read_lines

WORDNET_SUFFIX = ".tab"
_SYNSET = re.compile(r"\d{8}-[a-z]")


@dataclass
class Sense:
    definition: str = ""
    phrases: list[str] = field(default_factory=list)  # Folded; each holds the word and has this sense only.


Inventory = dict[str, dict[str, Sense]]  # By word, then by the sense's name, in the dictionary's order.


class Wordnet:
    """Files are joined by synset, so one language's lemmas can take another's definitions."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.lemmas: dict[str, list[str]] = defaultdict(list)
        self.definitions: dict[str, list[str]] = defaultdict(list)
        self.synsets: dict[str, dict[str, None]] = defaultdict(dict)
        for file in files:
            for number, line in enumerate(read_lines(file), 1):
                cells = line.strip().split("\t")
                if line.strip() and not line.lstrip().startswith("#"):
                    if len(cells) < 2 or not _SYNSET.fullmatch(cells[0].strip().lower()):
                        raise UsageError(f"{file}, line {number}: expected a synset, a type and a value, between tabs")
                    self._add(*(cell.strip() for cell in cells))

    def _add(self, synset: str, kind: str, *values: str) -> None:
        synset, kind = synset.lower(), kind.lower().split(":")[-1]
        if kind == "lemma" and values:
            self.lemmas[synset].append(spelling_of(values[0].replace("_", " ")))
            self.synsets[self.lemmas[synset][-1]][synset] = None
        elif kind in ("def", "exe") and values:
            self.definitions[synset].append(values[-1])

    def synonyms(self, word: str) -> list[str]:
        return [lemma for synset in self.synsets.get(word, ()) for lemma in self.lemmas[synset] if lemma != word]

    def senses(self, word: str) -> dict[str, Sense]:
        """A synset's lemmas count as part of its definition. Unambiguous phrases with the word add senses."""
        spelling = spelling_of(word)
        senses = {
            synset: Sense(" ".join([*self.definitions[synset], *self.lemmas[synset]]))
            for synset in self.synsets.get(spelling, ())
        }
        for lemma, synsets in self.synsets.items() if senses else ():
            if len(synsets) == 1 and lemma != spelling and holds(lemma, spelling):
                senses.setdefault(next(iter(synsets)), Sense()).phrases.append(lemma)
        return senses


def holds(phrase: str, spelling: str) -> bool:
    return f" {spelling} " in f" {phrase} "


def read_inventory(files: Sequence[Path], words: Sequence[str] = ()) -> Inventory:
    """Only `words`, if any are given. A wordnet needs them."""
    inventory: Inventory = {}
    wordnets = [file for file in files if file.suffix.lower() == WORDNET_SUFFIX]
    for file in files:
        if file not in wordnets:
            _read_table(file, inventory)
    if wordnets and not words:
        raise UsageError("name the words to take from the wordnet with --words")
    if words:
        distinct = {spelling_of(word): word for word in words}.values()
        wordnet, listed = Wordnet(wordnets), {spelling_of(word): senses for word, senses in inventory.items()}
        inventory = {word: listed.get(spelling_of(word)) or wordnet.senses(word) for word in distinct}
    if not inventory:
        raise UsageError("the inventory has no senses")
    for word, senses in inventory.items():
        if not any(sense.definition for sense in senses.values()):
            raise UsageError(f"the inventory has no definition of {word!r}")
    return inventory


def _read_table(file: Path, inventory: Inventory) -> None:
    written = {spelling_of(word): word for word in inventory}
    for place, row in tidy_rows(file, ["word", "sense"], ["definition", "gloss", "phrases"]):
        spelling = spelling_of(row["word"])
        if not row.keys() & {"definition", "gloss"}:
            raise UsageError(f"{file} has no column named definition")
        if not spelling or not row["sense"]:
            raise UsageError(f"{place}: expected a word and the name of a sense")
        sense = inventory.setdefault(written.setdefault(spelling, row["word"]), {}).setdefault(row["sense"], Sense())
        sense.definition = f"{sense.definition} {row.get('definition') or row.get('gloss', '')}".strip()
        for phrase in filter(None, map(spelling_of, re.split("[;,]", row.get("phrases", "")))):
            if phrase == spelling or not holds(phrase, spelling):
                raise UsageError(f"{place}: the phrase {phrase!r} must hold {row['word']!r} and another word")
            sense.phrases.append(phrase)
