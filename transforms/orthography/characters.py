"""Repairs to single characters: mojibake, loose macrons, composition and controls."""

import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from transforms.orthography.edits import Edit
from transforms.orthography.lexicon import Lexicon

# What UTF-8's lead and continuation bytes look like when read as Windows-1252.
_CONTINUATION = "\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ"
LEAD_BYTES, CONTINUATION = "ÂÃÄÅÊËÌâïð", re.compile(f"[{_CONTINUATION}]")
# Patterns here start with one set of characters, which lets a search skip ahead.
_MOJIBAKE_RUN = re.compile(f"[Â-ð][{_CONTINUATION}]+(?:[Â-ð][{_CONTINUATION}]+)*")
_LOOSE_MARKS = ("¯", "ˉ", " \u0304")
_LOOSE = f"(?:{'|'.join(_LOOSE_MARKS)})"
_LOOSE_CHAIN = re.compile(rf"(?<![^\W\d_])[^\W\d_]*(?:{_LOOSE}(?: ?[^\W\d_]+)?)+")
_LOOSE_MARK = re.compile("[¯ˉ\u0304]")
_DECOMPOSED = re.compile(r"[\u0300-\U0010ffff][\u0300-\U0010ffff]*")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeffﬀ-ﬆ\xad](?!(?<=\xad)[ \t\r]*\n)")
_MOST_MARKS = 6


def mojibake(text: str, letters: str) -> Iterator[Edit]:
    """`letters` are the language's own. ftfy needs more context than `Ä“` to be sure of them."""
    import ftfy

    for match in _MOJIBAKE_RUN.finditer(text):
        run = match[0]
        fixed = run.encode("sloppy-windows-1252", "replace").decode("utf-8", "replace")
        if fixed.lower().strip(letters + "\u0304‘’“”–—…"):
            fixed = ftfy.fix_encoding(run)
        # `NGÄ’` ends a quotation, and is not `NGĒ`.
        closes_quote = run[1:] in "’”" and not text[match.end() : match.end() + 1].isalpha()
        if fixed != run and not (closes_quote and text[max(match.start() - 1, 0)].isalpha()):
            yield match.start(), match.end(), fixed


def loose_macrons(text: str, lexicon: Lexicon) -> Iterator[Edit]:
    """`M¯aori`, `Ma¯ori` and `Ma¯ ori` are one word, but `nga¯ iwi` is two: the lexicon decides."""
    for match in _loose_chains(text):
        start, word, end = match.start(), "", match.start()
        for piece in re.finditer(rf"(?:{_LOOSE}|[^ ])+", match[0]):
            letters = re.sub(_LOOSE, "¯", piece[0])
            if word and not _is_one_word(word, letters, lexicon):
                yield start, end, _attach(word, lexicon)[1]
                start, word = match.start() + piece.start(), ""
            word, end = word + letters, match.start() + piece.end()
        yield start, end, _attach(word, lexicon)[1]


def _loose_chains(text: str) -> Iterator[re.Match[str]]:
    """As `_LOOSE_CHAIN.finditer`, which is slow, but tried only from the word before each mark."""
    done = 0
    while mark := _LOOSE_MARK.search(text, done):
        if mark[0] == "\u0304" and text[mark.start() - 1 : mark.start()] != " ":
            done = mark.end()
        elif match := _LOOSE_CHAIN.search(text, max(done, text.rfind(" ", done, max(mark.start() - 1, 0)))):
            yield match
            done = match.end()
        else:
            return


def _is_one_word(left: str, right: str, lexicon: Lexicon) -> bool:
    (joined, _), (first, _), (second, _) = (_attach(word, lexicon) for word in (left + right, left, right))
    if right[0].isupper() and not left.isupper():
        return False
    if joined:
        return joined * lexicon.total > first * second
    # A fragment that ends on a mark may be the middle of a word that the next piece completes.
    unfinished = right.endswith("¯") and first * second < lexicon.total * 1e-3
    return unfinished or not first or (not second and first < math.sqrt(lexicon.total) / 4 and right.islower())


def _attach(word: str, lexicon: Lexicon) -> tuple[float, str]:
    """The best way to put each loose mark on the vowel before or after it, and that word's weight."""
    letters = word.replace("¯", "")
    gaps = [match.start() - earlier for earlier, match in enumerate(re.finditer("¯", word))]
    sides = [
        [i for i in (gap - 1, gap) if 0 <= i < len(letters) and letters[i].lower() in lexicon.vowels.short]
        for gap in gaps
    ]
    if not all(sides) or len(gaps) > _MOST_MARKS:
        return 0, word
    forms = [lexicon.vowels.lengthened(letters, list(places)) for places in product(*sides)]
    return max(((lexicon.weight(form.lower()), form) for form in forms), key=lambda pair: pair[0])


def may_compose(character: str) -> bool:
    is_jamo = "\u1161" <= character <= "\u11c2"  # The parts of a Korean syllable compose, and are not marks.
    return unicodedata.category(character)[0] == "M" or is_jamo or not unicodedata.is_normalized("NFC", character)


def composition(text: str) -> Iterator[Edit]:
    for match in _DECOMPOSED.finditer(text):
        start, end = match.span()
        start -= start > 0 and not text[start - 1].isspace()
        if (composed := unicodedata.normalize("NFC", text[start:end])) != text[start:end]:
            yield start, end, composed


def controls(text: str) -> Iterator[Edit]:
    """Stray Windows-1252 punctuation and ligatures get their letters; the rest go."""
    for match in _CONTROLS.finditer(text):
        if match[0] >= "ﬀ" and match[0] != "\ufeff":
            yield *match.span(), unicodedata.normalize("NFKC", match[0])
        else:
            yield (
                *match.span(),
                match[0].encode("latin-1").decode("cp1252", "ignore") if "\x80" <= match[0] <= "\x9f" else "",
            )
