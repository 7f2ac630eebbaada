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
    string, hyphen = namespace + "String", namespace + "HYP"
    words: list[str] = []
    spans: dict[str, range] = {}
    scores, ids = [], []
    for block in alto.iter(namespace + "TextBlock"):
        start, gap, whole = len(words), "\f", False
        for line in block:
            for item in line.iter(string, hyphen):
                get = item.get
                if (word := get("SUBS_CONTENT")) and (part := get("SUBS_TYPE", "")).startswith("HypPart"):
                    # Both halves of a broken word carry the whole of it.
                    word, whole = word if part == "HypPart1" else "", True
                elif item.tag == hyphen:
                    if words and not whole and not words[-1].endswith("-"):
                        words[-1] += "-"
                    continue
                else:
                    word, whole = get("CONTENT", ""), False
                words.append(word and gap + word)
                scores.append(get("WC"))
                ids.append(get("ID"))
                if word:
                    gap = " "
            gap = "\n" if gap == " " else gap
        for holder in (block, *block.iterancestors(namespace + "ComposedBlock", namespace + "Page")):
            spans[holder.get("ID")] = range(spans.get(holder.get("ID"), range(start, 0)).start, len(words))
    odd = {score for score in set(scores) if score and not _SCORE.fullmatch(score)}
    first = alto.find(f".//{namespace}Page")
    number = None if first is None else first.get("PRINTED_IMG_NR") or first.get("PHYSICAL_IMG_NR")
    return Page(path, number, words, [None] * len(words) if odd else scores, ids, spans, bytearray(len(words)))
