"""Unlabelled text to learn from: a built corpus, a table, or plain text with a document a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from schemas.errors import UsageError
from schemas.paths import Paths, locations_of
from transforms.cores import in_parallel
from transforms.ingest.tables.rows import TABLE_SUFFIXES, tidy_rows
from transforms.storage.snapshots import open_snapshot
from transforms.storage.stores import Store
from transforms.storage.tokens_file import TokensFile
from transforms.text.batching import batches_of
from transforms.text.decoding import read_lines
from transforms.text.folding import HYPHENS, fold
from transforms.text.tokeniser import tokenise
from transforms.text.tokens import Tokens

_BYTES_A_TOKEN = 5


def in_context(left: str, target: str, right: str) -> tuple[str, int]:
    """A table's three cells as one text, and where the target starts. A hyphen joins it to its neighbour."""
    before = left if left.endswith(tuple(HYPHENS)) else f"{left} "
    return before + target + (right if right.startswith(tuple(HYPHENS)) else f" {right}"), len(before)


@dataclass(frozen=True)
class TextFile:
    path: Path

    def size(self) -> int:
        """In tokens, roughly."""
        return self.path.stat().st_size // _BYTES_A_TOKEN

    def batches(self) -> Iterator[Tokens]:
        if self.path.suffix.lower() in TABLE_SUFFIXES:
            rows = tidy_rows(self.path, [], ["text", "sentence", "left", "word", "target", "right"])
            documents = [self._text_of(row) for _, row in rows]
        else:
            documents = read_lines(self.path)
        return map(tokenise, batches_of(documents))

    def _text_of(self, row: dict[str, str]) -> str:
        if {"left", "right"} <= row.keys():
            return in_context(row["left"], row.get("target") or row.get("word", ""), row["right"])[0]
        if not row.keys() & {"text", "sentence"}:
            raise UsageError(f"{self.path} needs a column named text or sentence, or else left, target and right")
        return row.get("text") or row.get("sentence", "")


@dataclass(frozen=True)
class CorpusPart:
    store: Store
    name: str

    def open(self) -> TokensFile:
        return TokensFile(self.store, self.name)

    def size(self) -> int:
        return len(self.open())

    def batches(self) -> Iterator[Tokens]:
        return iter([self.open().tokens])


Text = TextFile | CorpusPart


def texts_in(paths: Paths) -> list[Text]:
    texts: list[Text] = []
    for location in locations_of(paths):
        if "://" in location or Path(location).is_dir():
            snapshot = open_snapshot(location)
            texts += [CorpusPart(snapshot.store, name) for name in snapshot.token_names()]
        elif Path(location).exists():
            texts.append(TextFile(Path(location).absolute()))
        else:
            raise UsageError(f"{location} does not exist")
    return texts


def thinned(texts: Sequence[Text], tokens: int) -> list[Text]:
    """Enough of the texts, taken evenly, to hold about so many tokens."""
    return list(texts[:: max(1, sum(text.size() for text in texts) // tokens)])


def batches_in(texts: Sequence[Text]) -> Iterator[Tokens]:
    for batches in in_parallel(lambda text: text.batches(), texts):
        yield from batches


def word_counts(texts: Sequence[Text]) -> Counter[str]:
    """The uses of each folded word."""
    forms: Counter[str] = Counter()
    for tokens in batches_in(texts):
        forms.update(tokens.counts())
    counts: Counter[str] = Counter()
    for form, count in forms.items():
        if form[0].isalpha():
            counts[fold(form)] += count
    return counts
