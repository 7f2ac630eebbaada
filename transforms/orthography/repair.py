"""From text as written to text that can be tokenised. The order matters: see docs/spelling.md."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from schemas.records import Layout
from transforms.kernels import kernel
from transforms.orthography import characters, lines
from transforms.orthography.broken_words import broken_words
from transforms.orthography.edits import EditedTexts
from transforms.orthography.lexicon import Lexicon
from transforms.orthography.masks import masks
from transforms.text.characters import Characters, CharacterTable

# What a character may call for. The last two are found only in pairs of characters.
_ODD, _LOOSE, _CONTROL, _ODD_SPACE, _SPACE, _NEWLINE, _HYPHEN, _LEAD, _FOLLOWER, _MASKED, _MOJIBAKE, _BROKEN = (
    1 << i for i in range(12)
)


def _needs(character: str) -> int:
    return (
        _ODD * characters.may_compose(character)
        | _LOOSE * (character in "¯ˉ\u0304")
        | _CONTROL * any(characters.controls(character))
        | _ODD_SPACE * (character.isspace() and character not in " \n")
        | _SPACE * character.isspace()
        | _NEWLINE * (character == "\n")
        | _HYPHEN * (character in "-‐¬\xad")
        | _LEAD * (character in characters.LEAD_BYTES)
        | _FOLLOWER * bool(characters.CONTINUATION.match(character))
        | _MASKED * (character in "@/")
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

    def repair(self, texts: Sequence[str], layouts: Sequence[str] | None = None) -> EditedTexts:
        """With no layouts, lines and white space stay as they are."""
        edited = EditedTexts(written := Characters.of(texts))
        needs = _survey(_needs_of(written.points), written.offsets)

        def having(flags: int) -> np.ndarray:
            return needs & (flags | _MOJIBAKE) != 0  # Mended mojibake may call for any other repair.

        edited.apply_to_each(having(_MOJIBAKE), partial(characters.mojibake, letters=self._letters))
        edited.apply_to_each(having(_CONTROL), characters.controls)
        edited.apply_to_each(having(_LOOSE), partial(characters.loose_macrons, lexicon=self._lexicon))
        edited.apply_to_each(having(_ODD), characters.composition)
        if layouts is not None:
            layout = np.array(layouts, object)
            tweets, printed, untidy = layout == Layout.TWEET, layout == Layout.PRINTED, having(_ODD_SPACE | _CONTROL)
            edited.apply_to_each(tweets & having(_MASKED), masks)
            mend = partial(broken_words, lexicon=self._lexicon, frequencies=self._frequencies)
            edited.apply_to_each(~tweets & (untidy | having(_BROKEN)), mend)
            edited.apply(lines.printed_lines(edited.text, printed), lines.GAPS)
            edited.apply(lines.white_space(edited.text, untidy | printed), lines.GAPS)
        return edited
