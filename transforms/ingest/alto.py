"""The words of one ALTO page, and which of them each of its ids covers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from transforms.ingest.markup import Element

_SCORE = re.compile(r"[01]?\.\d+|[01]")


@dataclass
class Page:
    path: str
    number: str | None
    words: list[str]  # Each after its separator: a space, a newline, or a form feed where a block starts.
    scores: list[str | None]
    word_ids: list[str | None]
    block_spans: dict[str, range]
    claimed: bytearray

    def claim(self, first: str, last: str) -> range:
        """The words from one block or word to another, which an article now has."""
        try:
            start = self.block_spans[first].start if first in self.block_spans else self.word_ids.index(first)
            stop = self.block_spans[last].stop if last in self.block_spans else self.word_ids.index(last, start) + 1
        except ValueError:
            return range(0)
        self.claimed[start:stop] = b"\1" * (stop - start)
        return range(start, stop)

    def unclaimed(self) -> Iterator[range]:
        return (range(*run.span()) for run in re.finditer(b"\0+", self.claimed))

    def blocks(self, span: range) -> list[str]:
        return [block.strip() for block in "".join(self.words[span.start : span.stop]).split("\f")]


def parse_page(alto: Element, path: str) -> Page:
    namespace = alto.tag.removesuffix("alto")
    string, hyphen, line = namespace + "String", namespace + "HYP", namespace + "TextLine"
    words: list[str] = []
    spans: dict[str, range] = {}
    scores, ids = [], []
    for block in alto.iter(namespace + "TextBlock"):
        start, gap, whole = len(words), "\f", ""
        for item in block.iter(string, hyphen, line):
            get = item.get
            word = get("CONTENT")
            if (score := get("WC")) is None and item.tag != string:
                if item.tag == line:
                    gap = "\n" if gap == " " else gap
                elif words and not whole and not words[-1].endswith("-"):
                    words[-1] += "-"
                continue
            if (whole := get("SUBS_CONTENT")) and (part := get("SUBS_TYPE", "")).startswith("HypPart"):
                word = whole if part == "HypPart1" else ""  # Both halves of a broken word carry the whole of it.
            if word:
                word, gap = gap + word, " "
            words.append(word or "")
            scores.append(score)
            ids.append(get("ID"))
        for holder in (block, *block.iterancestors(namespace + "ComposedBlock", namespace + "Page")):
            spans[holder.get("ID")] = range(spans.get(holder.get("ID"), range(start, 0)).start, len(words))
    odd = {score for score in set(scores) if score and not _SCORE.fullmatch(score)}
    first = alto.find(f".//{namespace}Page")
    number = None if first is None else first.get("PRINTED_IMG_NR") or first.get("PHYSICAL_IMG_NR")
    return Page(path, number, words, [None] * len(words) if odd else scores, ids, spans, bytearray(len(words)))
