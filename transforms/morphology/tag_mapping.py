"""An analyser's output, turned into readings."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import Prefix

from transforms.morphology.reading import Analysis, Reading, features_text
from transforms.morphology.tag_tables import MEANING_OF_TAG

Part = tuple[str, list[str]]  # The lemma and tags of a word, or of one part of a compound.

FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*(\[[a-z0-9]+\])?=[A-Za-z0-9,]+")
_FLAG_OR_EPSILON = re.compile(r"@[PNDRCU]\.[^@]+@|@_EPSILON_SYMBOL_@|@0@")
_OMORFI_PART = re.compile(r"\[WORD_ID=(.+?)\]((?:\[(?!WORD_ID=)[^\]]+\])*)")
_APERTIUM_PART = re.compile(r"(?:(?<=>)[+#])?(.+?)((?:<[^<>]+>)+)")
_COMPOUND_BOUNDARY = re.compile(r"(?<=.)#(?=[^+])")
_TAG_BOUNDARY = re.compile(r"(?<=.)\+(?=[^+])")
_DERIVATION = re.compile(r"(?:Der/|DRV=)([A-Za-z]+)")
# `V+Aux` and `N+Prop` narrow a part of speech. Any other second part of speech is a derivation.
_NARROWER = ("AUX", "PROPN")


def parts_of(text: str) -> list[Part]:
    """Reads `lemma+N+Sg`, `[WORD_ID=lemma][UPOS=NOUN]` and `lemma<n><sg>`."""
    text = _FLAG_OR_EPSILON.sub("", text)
    if parts := _OMORFI_PART.findall(text):
        return [(lemma, tags[1:-1].split("][")) for lemma, tags in parts]
    if text.endswith(">") and (parts := _APERTIUM_PART.findall(text)):
        return [(lemma, tags[1:-1].split("><")) for lemma, tags in parts]
    return [(lemma, tags) for lemma, *tags in map(_TAG_BOUNDARY.split, _COMPOUND_BOUNDARY.split(text))]


class TagMapping:
    def __init__(self, own_tags: Mapping[str, str] | None = None) -> None:
        """`own_tags` gives the meaning of more tags, such as `{"Tr": "VERB Subcat=Tran"}`."""
        self.own_tags = dict(own_tags or {})
        self.meaning = lru_cache(maxsize=10_000)(self._meaning)

    def _meaning(self, tag: str) -> list[str]:
        if tag in self.own_tags:
            return self.own_tags[tag].split()
        return [tag] if FEATURE.fullmatch(tag) else MEANING_OF_TAG.get(tag.lower(), "").split()

    def analysis(self, form: str, parts: Sequence[Part]) -> Analysis:
        """A compound inflects as its last part does."""
        pos, features = "", dict[str, str]()
        for tag in parts[-1][1]:
            for item in self.meaning(tag):
                name, _, value = item.partition("=")
                if value:
                    features[name] = value
                    continue
                if pos and item not in (pos, *_NARROWER):
                    features = {}
                pos = item
        if derivations := [found[1] for found in map(_DERIVATION.fullmatch, parts[-1][1]) if found]:
            features["Derivation"] = derivations[0].capitalize()
        if pos == "PRON" and features.get("Definite") == "Ind" and "PronType" not in features:
            features["PronType"] = features.pop("Definite")  # Giella's `Indef` has two meanings.
        reading = Reading(_lemma(form, [lemma for lemma, _ in parts]), pos or "X", features_text(features))
        return Analysis(reading, tuple(tag for _, tags in parts for tag in tags))


def _lemma(form: str, lemmas: Sequence[str]) -> str:
    """Every part but the last keeps the shape that it has in the word."""
    if lemmas[-1].startswith("+") and len(lemmas[-1]) > 1:  # Giella spells numbers out between tags.
        return form.rpartition(":")[0] or form
    if len(lemmas) == 1:
        return lemmas[0]
    written = form if lemmas[0][:1].isupper() else form.lower()
    pieces, start = [], 0
    for before, lemma in pairwise(lemmas):
        stem, expected = lemma.strip("-").lower(), start + len(before)
        end = max(
            range(start + 1, len(written)),
            key=lambda at: (Prefix.similarity(written[at:].lower(), stem), -abs(at - expected)),
            default=len(written),
        )
        pieces.append(written[start:end])
        start = end
    return "#".join([*pieces, lemmas[-1].lstrip("-")])
