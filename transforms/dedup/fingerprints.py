"""An exact fingerprint and a MinHash signature of each document's folded text.

Shingles are runs of letters that ignore spaces, since OCR splits and joins words as often as it misreads them.
"""

import unicodedata

import numpy as np

from transforms.kernels import kernel
from transforms.text.characters import MIX, Characters, CharacterTable
from transforms.text.folding import fold_character

SHINGLE = 10
BANDS, ROWS = 32, 4  # A band is four 16-bit hashes, which is one 64-bit number.
BAND_COLUMNS = [f"band_{number}" for number in range(BANDS)]
_MULTIPLIERS = (np.arange(1, BANDS * ROWS + 1, dtype=np.uint64) ** 3 * 0x9E3779B97F4A7C15 >> 29).astype(np.uint32) | 1
_SKIP, _GAP = 0, ord(" ")


def _fold(character: str) -> int:
    folded = fold_character(character)
    if folded == "'" or "\u0300" <= folded <= "\u036f":
        return _SKIP
    return ord(folded) if unicodedata.category(folded)[0] in "LMN" else _GAP


fold_points = CharacterTable(_fold)


def fingerprint_columns(text: Characters) -> dict[str, np.ndarray]:
    exact, letters, signatures = _fingerprint(fold_points(text.points), text.offsets, _MULTIPLIERS)
    if not letters.all():  # Texts of nothing but symbols are copies only if they are the same symbols.
        exact = np.where(letters > 0, exact, text.hashes())
    bands = np.ascontiguousarray(signatures.view(np.uint64).T)
    return {"fingerprint": exact, "letters": letters, **dict(zip(BAND_COLUMNS, bands, strict=True))}


@kernel
def _fingerprint(
    folded: np.ndarray, offsets: np.ndarray, multipliers: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    count = len(offsets) - 1
    exact, letters = np.empty(count, np.uint64), np.zeros(count, np.int32)
    signatures = np.empty((count, len(multipliers)), np.uint16)
    least = np.empty(len(multipliers), np.uint32)
    for document in range(count):
        least[:] = 0xFFFFFFFF
        whole = window = np.uint64(0)
        seen, previous, gap = 0, 0, False
        for i in range(offsets[document], offsets[document + 1]):
            point = folded[i]
            if point <= _GAP:
                gap |= point == _GAP
                continue
            if gap and ord("0") <= previous <= ord("9") and ord("0") <= point <= ord("9"):
                whole += np.uint64(1)  # 1.5 is not 15.
            whole = (whole ^ whole >> np.uint64(29) ^ np.uint64(point)) * np.uint64(0xBF58476D1CE4E5B9)
            window = (window << np.uint64(6) | np.uint64(point * 0x9E3779B1 >> 26 & 63)) & np.uint64(
                (1 << 6 * SHINGLE) - 1
            )
            seen, previous, gap = seen + 1, point, False
            shingle = np.uint32(window * MIX >> np.uint64(32))
            for row in range(len(least)):
                least[row] = min(least[row], np.uint32(shingle * multipliers[row]))
        exact[document], letters[document] = whole, seen
        for row in range(len(least)):
            signatures[document, row] = np.uint64(least[row]) * MIX >> np.uint64(48)
    return exact, letters, signatures
