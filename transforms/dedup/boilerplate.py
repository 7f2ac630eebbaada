"""Mastheads, running heads, repeated paragraphs and templated sentences."""

import numpy as np

from transforms.dedup.fingerprints import fold_points
from transforms.kernels import kernel
from transforms.text.characters import MIX, Characters
from transforms.text.tokeniser import DIGIT, LETTER, UPPER, classes_of
from transforms.text.tokens import Tokens

# A unit is a run of a document's tokens that is boilerplate if its key recurs often enough.
UNIT = np.dtype([("key", np.uint64), ("first", np.int32), ("last", np.int32), ("kind", np.int64)])
HEADING, PARAGRAPH, TEMPLATE = range(3)
LEAST_USES = np.array([3, 2, 8])
HEADING_WORDS, PARAGRAPH_WORDS, TEMPLATE_WORDS, TEMPLATE_SLOTS = 12, 15, 8, 2


def find_units(text: Characters, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
    """Every document's units, and the offsets that divide them."""
    words = Characters.of(tokens.words)
    hashes = Characters(fold_points(words.points), words.offsets).hashes()
    classes = classes_of(words.points[words.offsets[:-1]])
    starts = tokens.sentences[:-1]
    base = text.offsets[tokens.document[starts]]
    newlines = np.flatnonzero(text.points == ord("\n"))
    opens = np.searchsorted(newlines, base + tokens.start[starts]) > np.searchsorted(
        newlines, base + tokens.end[starts - 1]
    )
    opens[tokens.document_sentences[:-1][np.diff(tokens.documents) > 0]] = True
    paragraphs = np.append(starts[opens], len(tokens))

    found = []
    for bounds, is_sentence in ((tokens.sentences, True), (paragraphs, False)):
        keys, counts = _describe(tokens.word, bounds, hashes, classes, np.diff(words.offsets))
        length, uncapitalised, slots, plain = counts.T
        if is_sentence:
            kind, fits = HEADING, opens & (length >= 2) & (length <= HEADING_WORDS) & (uncapitalised == 0)
        else:
            kind, fits = PARAGRAPH, length >= PARAGRAPH_WORDS
        for own_kind, chosen in ((kind, fits), (TEMPLATE, (plain >= TEMPLATE_WORDS) & (slots >= TEMPLATE_SLOTS))):
            units = np.empty(np.count_nonzero(chosen), UNIT)
            units["key"], units["kind"] = keys[chosen, own_kind] + np.uint64(is_sentence), own_kind
            units["first"], units["last"] = bounds[:-1][chosen], bounds[1:][chosen]
            found.append(units)
    units = np.concatenate(found)
    units = units[np.argsort(units["first"], kind="stable")]
    offsets = np.searchsorted(units["first"], tokens.documents)
    first_token = tokens.documents[tokens.document[units["first"]]]
    units["first"] -= first_token
    units["last"] -= first_token
    return units, offsets


@kernel
def _describe(
    word: np.ndarray, bounds: np.ndarray, hashes: np.ndarray, classes: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each run's key as a heading (no numbers), a paragraph, and a template (names and numbers are slots)."""
    keys = np.empty((len(bounds) - 1, 3), np.uint64)
    counts = np.empty((len(bounds) - 1, 4), np.int32)
    for run in range(len(keys)):
        heading, paragraph, template = np.uint64(1), np.uint64(2), np.uint64(3)
        length = uncapitalised = slots = plain = 0
        in_slot = False
        for token in range(bounds[run], bounds[run + 1]):
            kind, value = classes[word[token]], hashes[word[token]]
            if not kind & (LETTER | DIGIT):
                continue
            paragraph = (paragraph ^ value) * MIX
            is_slot = kind & DIGIT != 0 or (kind & UPPER != 0 and token > bounds[run])
            if not is_slot:
                template = (template ^ value) * MIX
                plain += 1
            elif not in_slot:
                template = (template + np.uint64(1)) * MIX
                slots += 1
            in_slot = is_slot
            if kind & LETTER:
                heading = (heading ^ value) * MIX
                length += 1
                uncapitalised += not kind & UPPER and sizes[word[token]] > 2  # `Te Puke ki Hikurangi` is a heading.
        keys[run, HEADING], keys[run, PARAGRAPH], keys[run, TEMPLATE] = heading, paragraph, template
        counts[run, 0], counts[run, 1], counts[run, 2], counts[run, 3] = length, uncapitalised, slots, plain
    return keys, counts


def is_boilerplate(units: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """`units` are those of all kept documents, and `ranks` their documents'. A paragraph's first use is real text."""
    _, key, uses = np.unique(units["key"], return_inverse=True, return_counts=True)
    marked = uses[key] >= LEAST_USES[units["kind"]]
    repeated = np.flatnonzero(marked & (units["kind"] == PARAGRAPH))
    repeated = repeated[np.argsort(ranks[repeated], kind="stable")]
    marked[repeated[np.unique(key[repeated], return_index=True)[1]]] = False
    return marked
