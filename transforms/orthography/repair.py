"""From text as written to text that can be tokenised. The order matters: see docs/spelling.md."""

import unicodedata
from collections.abc import Callable, Sequence

import numpy as np

from schemas.records import Layout
from transforms.kernels import kernel
from transforms.orthography import characters, lines
from transforms.orthography.edits import EditedText
from transforms.orthography.lexicon import Lexicon
from transforms.text.characters import Characters, CharacterTable

# What a character may call for. The last two are found only in pairs of characters.
_ODD, _LOOSE, _CONTROL, _ODD_SPACE, _SPACE, _NEWLINE, _HYPHEN, _LEAD, _FOLLOWER, _MOJIBAKE, _BROKEN = (
    1 << i for i in range(11)
)


def _needs(character: str) -> int:
    return (
        _ODD * (unicodedata.category(character)[0] == "M" or not unicodedata.is_normalized("NFC", character))
        | _LOOSE * (character in "¯ˉ\u0304")
        | _CONTROL * any(characters.controls(character))
        | _ODD_SPACE * (character.isspace() and character not in " \n")
        | _SPACE * character.isspace()
        | _NEWLINE * (character == "\n")
        | _HYPHEN * (character in "-‐¬\xad")
        | _LEAD * (character in characters.LEAD_BYTES)
        | _FOLLOWER * bool(characters.CONTINUATION.match(character))
    )


_needs_of = CharacterTable(_needs)


@kernel
def _survey(needs: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Most documents need nothing, and one pass over the batch finds those that do."""
    found = np.zeros(len(offsets) - 1, np.int64)
    for document in range(len(found)):
        total, earlier, previous = 0, 0, _SPACE
        for i in range(offsets[document], offsets[document + 1]):
            here = int(needs[i])
            total |= here
            if previous & _SPACE and here & _SPACE and (earlier & _SPACE or not previous & here & _NEWLINE):
                total |= _ODD_SPACE
            if previous & _HYPHEN and here & _NEWLINE:
                total |= _BROKEN
            if previous & _LEAD and here & _FOLLOWER:
                total |= _MOJIBAKE
            earlier, previous = previous, here
        found[document] = total | (_ODD_SPACE if previous & _SPACE else 0)
    return found


class Repairer:
    def __init__(self, lexicon: Lexicon, letters: str, frequencies: Callable[[list[str]], list[float]]) -> None:
        self._lexicon, self._letters, self._frequencies = lexicon, letters, frequencies

    def repair(
        self, texts: Sequence[str], written: Characters, layouts: Sequence[Layout] | None
    ) -> dict[int, EditedText]:
        """The texts that change, by number. With no layouts, lines and white space stay as they are."""
        needs = _survey(_needs_of(written.points), written.offsets)
        wanted = _ODD | _LOOSE | _CONTROL | _MOJIBAKE | (_ODD_SPACE | _BROKEN if layouts else 0)
        edited = {}
        for number, need in enumerate((needs & wanted).tolist()):
            layout = layouts[number] if layouts else None
            if need or layout in (Layout.PRINTED, Layout.TWEET):
                text = self._repair(EditedText(texts[number]), need, layout)
                if text.text != texts[number]:
                    edited[number] = text
        return edited

    def _repair(self, text: EditedText, need: int, layout: Layout | None) -> EditedText:
        if need & _MOJIBAKE:
            text.apply(characters.mojibake(text.text, self._letters))
            need |= _LOOSE | _ODD | _CONTROL | _ODD_SPACE
        if need & _CONTROL:
            text.apply(characters.controls(text.text))
        if need & _LOOSE and any(mark in text.text for mark in characters.LOOSE_MARKS):
            text.apply(characters.loose_macrons(text.text, self._lexicon))
        if need & _ODD and not unicodedata.is_normalized("NFC", text.text):
            text.apply(characters.composition(text.text))
        if layout is None:
            return text
        if layout == Layout.TWEET:
            text.apply(lines.masks(text.text))
        elif need & (_BROKEN | _ODD_SPACE | _CONTROL):
            text.apply(lines.broken_words(text.text, self._lexicon, self._frequencies))
        if layout == Layout.PRINTED:
            text.apply(lines.printed_lines(text.text))
        if need & (_ODD_SPACE | _CONTROL) or layout == Layout.PRINTED:
            text.apply(lines.white_space(text.text))
        return text
