"""Text to tokens and sentences.

A word keeps its inner hyphens and apostrophes, and a number its separators. A link, an address, a mention, a hashtag
and a mask such as `<user>` are one token each. Every character that is not white space lies in exactly one token.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np

from transforms.kernels import kernel
from transforms.text.characters import MIX, Characters, CharacterTable, Words
from transforms.text.folding import APOSTROPHES, HYPHENS
from transforms.text.tokens import Tokens

SPACE, NEWLINE, LETTER, DIGIT, UPPER, LOWER, MARK, JOINER, SEPARATOR, STOP, CLOSER = (1 << bit for bit in range(11))
ALPHANUMERIC = LETTER | DIGIT
# A line that ends this early was ended on purpose: it is a heading or an item, not wrapped prose.
SHORT_LINE = 40
_TITLES = tuple("Mr Mrs Ms Dr Hon Rt Rev St Mt Prof Capt Col Messrs No Vol vol pp cf vs".split())  # noqa: SIM905


_ONE = np.uint64(1)  # Unsigned indexes spare Numba its test for negative ones.


def _classify(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc" or character in "\u200b\ufeff":
        return SPACE | (NEWLINE if character in "\n\f\u2028\u2029" else 0)
    return (
        LETTER * (category[0] == "L")
        | DIGIT * (category[0] == "N")
        | UPPER * character.isupper()
        | LOWER * character.islower()
        | MARK * (category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff")
        | JOINER * (character in APOSTROPHES + HYPHENS + "_@")
        | SEPARATOR * (character in ".,:/")
        | STOP * (character in ".!?…。！？")
        | CLOSER * (category in ("Pe", "Pf") or character in "\"'")
    )


classes_of = CharacterTable(_classify)


def tokenise(texts: Sequence[str] | Characters) -> Tokens:
    characters = texts if isinstance(texts, Characters) else Characters.of(texts)
    points, offsets = characters.points, characters.offsets
    classes = classes_of(points)
    start, end, hashes, documents = _find_tokens(points, classes, offsets)
    word, word_points, word_offsets = _number_words(points, offsets, start, end, hashes, documents)
    spelt = Characters(word_points, word_offsets)
    words = Words(spelt.strings())
    words.hashes = spelt.hashes()
    titles = np.isin(words.hashes, Words(_TITLES).hashes)
    sentences = _find_sentences(points, classes, offsets, start, end, documents, word, titles)
    return Tokens(words, word, start, end, sentences, documents)


@kernel
def _end_of_word(points: np.ndarray, classes: np.ndarray, first: int, limit: int) -> int:
    i = first
    address = False
    while True:
        while i < limit and classes[i] & (ALPHANUMERIC | MARK):
            i += 1
        if i + 1 >= limit or classes[i] & SPACE:
            return i
        after = classes[i + 1]
        if points[i] == ord(":") and i + 3 < limit and points[i + 1] == ord("/") and points[i + 2] == ord("/"):
            break
        if i - first == 3 and points[i] == ord(".") and points[first] == points[i - 2] == points[i - 1] == ord("w"):
            break
        address |= points[i] == ord("@")
        in_number = classes[i] & SEPARATOR and classes[i - 1] & after & DIGIT
        in_word = (classes[i] & JOINER or (address and points[i] == ord("."))) and after & ALPHANUMERIC
        if not (in_number or in_word):
            return i
        i += 1
    while i < limit and not classes[i] & SPACE:  # A link runs to the next space, less the punctuation that ends it.
        i += 1
    while not classes[i - 1] & ALPHANUMERIC and points[i - 1] != ord("/"):
        i -= 1
    return i


@kernel
def _end_of_symbol(points: np.ndarray, classes: np.ndarray, first: int, limit: int) -> int:
    i = first + 1
    if points[first] == ord("<") and first + 5 < limit and points[first + 5] == ord(">"):
        user = points[i] == ord("u") and points[i + 1] == ord("s") and points[i + 2] == ord("e")
        link = points[i] == ord("l") and points[i + 1] == ord("i") and points[i + 2] == ord("n")
        if (user and points[i + 3] == ord("r")) or (link and points[i + 3] == ord("k")):
            return first + 6
    repeats = classes[first] & STOP or points[first] == ord("-")
    while i < limit and not classes[i] & SPACE:
        if not (classes[i] & MARK or points[i - 1] == 0x200D or (repeats and points[i] == points[first])):
            break
        i += 1
    return i


@kernel
def _mix(value: np.uint64, point: int) -> np.uint64:
    return (value ^ value >> np.uint64(32) ^ np.uint64(point)) * MIX


@kernel
def _find_tokens(points: np.ndarray, classes: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, ...]:
    start, end = np.empty(len(points), np.int32), np.empty(len(points), np.int32)
    hashes = np.empty(len(points), np.uint64)
    documents = np.zeros(len(offsets), np.int64)
    count = np.uint64(0)
    for document in range(len(offsets) - 1):
        base, limit = np.uint64(offsets[document]), np.uint64(offsets[document + 1])
        i = base
        while i < limit:
            if classes[i] & SPACE:
                i += _ONE
                continue
            first, value = i, _ONE
            while i < limit and classes[i] & ALPHANUMERIC:
                value = _mix(value, points[i])
                i += _ONE
            if i < limit and not classes[i] & SPACE:  # Anything but a plain word before a space.
                last = np.uint64(_end_of_token(points, classes, first, limit))
                while i < last:
                    value = _mix(value, points[i])
                    i += _ONE
            start[count], end[count], hashes[count] = first - base, i - base, value
            count += _ONE
        documents[document + 1] = count
    return start[:count].copy(), end[:count].copy(), hashes[:count], documents


@kernel
def _end_of_token(points: np.ndarray, classes: np.ndarray, start: np.uint64, end: np.uint64) -> int:
    first, limit = int(np.int64(start)), int(np.int64(end))
    if classes[first] & ALPHANUMERIC:
        return _end_of_word(points, classes, first, limit)
    if points[first] in (ord("#"), ord("@")) and first + 1 < limit and classes[first + 1] & LETTER:
        return _end_of_word(points, classes, first + 1, limit)
    return _end_of_symbol(points, classes, first, limit)


@kernel
def _number_words(
    points: np.ndarray,
    offsets: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    hashes: np.ndarray,
    documents: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    bits = 4
    while 1 << bits < len(start) + len(start) // 4:
        bits += 1
    slots, mask = np.zeros(1 << bits, np.uint32), np.uint64((1 << bits) - 1)  # A word's number plus one.
    word, word_hashes = np.empty(len(start), np.int32), np.empty(len(start) + 1, np.uint64)
    word_points, word_offsets = np.empty(len(points), np.uint32), np.zeros(len(start) + 1, np.int64)
    count = 0
    for document in range(len(offsets) - 1):
        for token in range(np.uint64(documents[document]), np.uint64(documents[document + 1])):
            slot = hashes[token] >> np.uint64(64 - bits)
            while slots[slot] and word_hashes[slots[slot]] != hashes[token]:
                slot = (slot + _ONE) & mask
            if not slots[slot]:
                for i in range(end[token] - start[token]):
                    word_points[word_offsets[count] + i] = points[offsets[document] + start[token] + i]
                word_offsets[count + 1] = word_offsets[count] + end[token] - start[token]
                count += 1
                slots[slot], word_hashes[count] = count, hashes[token]
            word[token] = slots[slot] - 1
    return word, word_points[: word_offsets[count]], word_offsets[: count + 1]


@kernel
def _find_sentences(
    points: np.ndarray,
    classes: np.ndarray,
    offsets: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    documents: np.ndarray,
    word: np.ndarray,
    is_title: np.ndarray,
) -> np.ndarray:
    sentences = np.empty(len(start) + 1, np.int64)
    count = 0
    for document in range(len(offsets) - 1):
        base, first = offsets[document], documents[document]
        line_start = 0
        stopped = False
        for token in range(first, documents[document + 1]):
            here = classes[base + start[token]]
            breaks = token == first
            if not breaks and end[token - 1] < start[token]:
                newlines = 0
                for i in range(base + end[token - 1], base + start[token]):
                    newlines += classes[i] & NEWLINE != 0
                breaks = newlines > 1 or (stopped and not here & (LOWER | STOP))
                if newlines:
                    breaks |= here & UPPER != 0 and end[token - 1] - line_start < SHORT_LINE
                    line_start = start[token]
            if breaks:
                sentences[count] = token
                count += 1
            if here & STOP:
                stopped = True
                if token > first and points[base + start[token]] == ord(".") and end[token - 1] == start[token]:
                    initial = end[token - 1] - start[token - 1] == 1 and classes[base + start[token - 1]] & UPPER != 0
                    stopped = not (initial or is_title[word[token - 1]])
            elif breaks or not here & CLOSER:
                stopped = False
    sentences[count] = len(start)
    return sentences[: count + 1].copy()
