"""From labelled sentences to a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from transforms.tagging.augmentation import unmarked_copies
from transforms.tagging.crf_training import Crfsuite
from transforms.tagging.features import PRESETS, features_of
from transforms.tagging.labelled import Sentence, tags_of, tokens_of
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.memory_training import memorise
from transforms.tagging.names import Name, NameList
from transforms.tagging.tagger import Tagger


@dataclass(frozen=True)
class Trainer:
    """A method, with everything that it uses besides the labelled sentences."""

    kind: str
    method: str = "crf"
    features: str = "default"
    lexicon: Lexicon = field(default_factory=Lexicon.empty)
    names: Sequence[Name] = ()
    pos: Tagger | None = None
    l1: float | None = None  # Each penalty is the preset's, unless given.
    l2: float | None = None

    @cached_property
    def name_list(self) -> NameList:
        """The CRF's lexicon already knows single lower-case words, and they are too common to match cheaply."""
        single = (self.method == "crf" and len(words) == 1 and words[0].islower() for words, _ in self.names)
        return NameList.of(name for name, is_single in zip(self.names, single, strict=True) if not is_single)

    @property
    def templates(self) -> Sequence[str]:
        return PRESETS[self.features][self.kind].templates

    def fit(self, sentences: Sequence[Sentence]) -> Tagger:
        return self.fit_crf(self.crfsuite(sentences))[0] if self.method == "crf" else self._fit_memory(sentences)

    def crfsuite(self, sentences: Sequence[Sentence]) -> Crfsuite:
        preset = PRESETS[self.features][self.kind]
        if preset.unmarked_copies:
            sentences = [*sentences, *unmarked_copies(sentences)]
        features = features_of(tokens_of(sentences), self.templates, self.lexicon, self.name_list)
        tags = [sentence.tags for sentence in sentences]
        l1, l2 = preset.l1 if self.l1 is None else self.l1, preset.l2 if self.l2 is None else self.l2
        return Crfsuite(features, tags, c1=l1, c2=l2, max_iterations=preset.iterations)

    def fit_crf(self, crfsuite: Crfsuite) -> tuple[Tagger, list[str]]:
        """The tagger, and the feature behind each of its weights."""
        weights, features = crfsuite.weights(self.templates)
        lexicon = self.lexicon
        if not any("vector" in template for template in self.templates):  # They are most of a lexicon's size.
            lexicon = replace(lexicon, vectors=lexicon.vectors[:, :0])
        return Tagger(self.kind, {"weights": weights, "lexicon": lexicon, "names": self.name_list}), features

    def _fit_memory(self, sentences: Sequence[Sentence]) -> Tagger:
        pos = self.pos
        if not pos and (with_pos := [Sentence(sentence.forms, sentence.pos) for sentence in sentences if sentence.pos]):
            pos = Trainer("pos", "memory", names=self.names).fit(with_pos)
        decoder = pos.decoder if pos else None
        vocabulary, memory = memorise(tokens_of(sentences), tags_of(sentences), self.name_list, decoder)
        return Tagger(self.kind, {"memory": memory, "vocabulary": vocabulary, "names": self.name_list}, pos)
