"""From labelled sentences to a tagger."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from transforms.tagging.augmentation import thinned, with_other_names, without_accents
from transforms.tagging.crf_training import Crfsuite
from transforms.tagging.features import PRESETS, features_of
from transforms.tagging.labelled import Sentence, tags_of, tokens_of
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.memory_training import memorise
from transforms.tagging.names import Name, NameList
from transforms.tagging.tagger import Tagger

_MOST_COPIED_TOKENS = 300_000  # Copies help small files most, and cost large ones most.
_LEFT_OUT = 0.35


@dataclass(frozen=True)
class Trainer:
    """A method, with everything that it uses besides the labelled sentences."""

    kind: str
    method: str = "crf"
    features: str = "default"
    lexicon: Lexicon = field(default_factory=Lexicon.empty)
    names: Sequence[Name] = ()
    pos: Tagger | None = None

    @cached_property
    def name_list(self) -> NameList:
        return NameList.of(self.names)

    @property
    def templates(self) -> Sequence[str]:
        return PRESETS[self.features].templates[self.kind]

    def fit(self, sentences: Sequence[Sentence]) -> Tagger:
        return self.fit_crf(self.crfsuite(sentences))[0] if self.method == "crf" else self._fit_memory(sentences)

    def crfsuite(self, sentences: Sequence[Sentence]) -> Crfsuite:
        preset, chance = PRESETS[self.features], random.Random(0)
        copies = [sentences]
        for number in range(min(preset.copies, _MOST_COPIED_TOKENS // len(tags_of(sentences)))):
            copy = with_other_names(sentences, self.names, chance) if self.kind == "ner" else sentences
            copies.append(copy if number % 2 == 0 else [*map(without_accents, copy)])

        def features() -> Iterator[list[dict[str, float]]]:
            for number, copy in enumerate(copies):
                for sentence in features_of(tokens_of(copy), self.templates, self.lexicon, self.name_list):
                    yield thinned(sentence, _LEFT_OUT, chance) if number else sentence

        tags = [sentence.tags for copy in copies for sentence in copy]
        return Crfsuite(features(), tags, c1=preset.l1, c2=preset.l2, max_iterations=preset.iterations)

    def fit_crf(self, crfsuite: Crfsuite) -> tuple[Tagger, list[str]]:
        """The tagger, and the feature behind each of its weights."""
        weights, features = crfsuite.weights(self.templates)
        return Tagger(self.kind, {"weights": weights, "lexicon": self.lexicon, "names": self.name_list}), features

    def _fit_memory(self, sentences: Sequence[Sentence]) -> Tagger:
        pos = self.pos
        if not pos and (with_pos := [Sentence(sentence.forms, sentence.pos) for sentence in sentences if sentence.pos]):
            pos = Trainer("pos", "memory", names=self.names).fit(with_pos)
        decoder = pos.decoder if pos else None
        vocabulary, memory = memorise(tokens_of(sentences), tags_of(sentences), self.name_list, decoder)
        return Tagger(self.kind, {"memory": memory, "vocabulary": vocabulary, "names": self.name_list}, pos)
