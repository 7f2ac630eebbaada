"""Choosing the sentences whose correction would teach a tagger most."""

import heapq
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from transforms.arrays import sums_by
from transforms.cores import in_parallel
from transforms.tagging.tagger import Tagger
from transforms.text.folding import fold
from transforms.text.tokens import Tokens

SHORTEST, LONGEST = 4, 50
_WORD_SHARE = 0.6  # Taggers are least sure of tables and OCR debris, which teach nothing.
_POOL = 20  # Candidates kept for each sentence wanted.
_EFFORT = 5  # Reading a sentence costs as much as checking this many tokens.


@dataclass(frozen=True)
class Passage:
    """`origins[d]` says where document `d` is from, and `usable[s]` whether sentence `s` may be chosen."""

    tokens: Tokens
    origins: Sequence[str]
    usable: np.ndarray


@dataclass(frozen=True)
class Candidate:
    origin: str
    forms: list[str]
    doubts: list[float]

    @cached_property
    def first_worth(self) -> float:
        return self.worth(())

    def worth(self, covered: Collection[str]) -> float:
        """Doubt for each token checked. Once a word is in the sheet, another use of it teaches less."""
        doubt_of = dict(sorted(zip(map(fold, self.forms), self.doubts, strict=True)))
        total = sum(doubt / 2 if key in covered else doubt for key, doubt in doubt_of.items())
        return total / (len(self.forms) + _EFFORT)


def sentence_key(forms: Sequence[str]) -> str:
    """The same for a sentence however it is spaced, capitalised or marked."""
    return fold("".join(forms)).replace(" ", "")


def confidence_of(taggers: Sequence[Tagger], tokens: Tokens) -> np.ndarray:
    return np.min([tagger.decoder.confidence(tokens) for tagger in taggers], axis=0)


def least_certain(
    taggers: Sequence[Tagger], passages: Iterable[Passage], count: int, done: Collection[str] = ()
) -> list[Candidate]:
    """Up to `count` sentences, the most useful first. `done` holds the `sentence_key`s of those to pass over."""
    pool: dict[str, Candidate] = {}
    for found in in_parallel(lambda passage: _candidates(taggers, passage, count * _POOL, done), passages):
        pool = dict(heapq.nlargest(count * _POOL, (found | pool).items(), lambda item: item[1].first_worth))
    candidates = list(pool.values())
    queue = sorted((-candidate.first_worth, at) for at, candidate in enumerate(candidates))
    chosen: list[Candidate] = []
    covered: set[str] = set()
    while queue and len(chosen) < count:
        _, at = heapq.heappop(queue)
        current = -candidates[at].worth(covered), at
        if queue and current > queue[0]:  # Worth only ever falls, so only the head of the queue needs a fresh look.
            heapq.heappush(queue, current)
        else:
            chosen.append(candidates[at])
            covered.update(map(fold, candidates[at].forms))
    return chosen


def _candidates(taggers: Sequence[Tagger], passage: Passage, count: int, done: Collection[str]) -> dict[str, Candidate]:
    whole, sizes = passage.tokens, np.diff(passage.tokens.sentences)
    is_word = np.array([word[:1].isalpha() and not word[1:2].isupper() for word in whole.words], np.bool_)
    prose = sums_by(whole.sentences, is_word[whole.word]) >= _WORD_SHARE * sizes
    usable = passage.usable & prose & (sizes >= SHORTEST) & (sizes <= LONGEST)
    tokens, documents = replace(whole, documents=whole.sentences).select(usable), whole.document[whole.sentences[:-1]]
    doubts, documents = 1 - confidence_of(taggers, tokens), documents[usable]
    worth = np.bincount(tokens.sentence, doubts) / (sizes[usable] + _EFFORT)
    found: dict[str, Candidate] = {}
    for sentence in np.argsort(-worth, kind="stable"):
        span = slice(*tokens.sentences[sentence : sentence + 2])
        forms = [tokens.words[word] for word in tokens.word[span].tolist()]
        if (key := sentence_key(forms)) not in done:
            found.setdefault(key, Candidate(passage.origins[documents[sentence]], forms, doubts[span].tolist()))
        if len(found) == count:
            break
    return found
