"""An HFST analyser through pyhfst, with guards for what that library lets pass."""

import struct
from pathlib import Path

import numpy as np
import pyhfst

from schemas.errors import UsageError

_NO_SYMBOL, _FIRST_ARC = 0xFFFF, 1 << 31
_INDEX = [("input", "<u2"), ("target", "<u4")]
_ARC = [("input", "<u2"), ("output", "<u2"), ("target", "<u4")]


class Transducer:
    def __init__(self, file: Path) -> None:
        symbols, _, _ = _tables(file)
        self._characters = frozenset(symbol for symbol in symbols if len(symbol) == 1)
        self._longer = [symbol for symbol in symbols if len(symbol) > 1 and symbol[0] not in "@+"]
        self._hfst = pyhfst.HfstInputStream(str(file), cache=False).read()

    def look_up(self, form: str) -> list[str]:
        """The analyses, lightest first."""
        # pyhfst stops at a character that it does not know, and would analyse the part before it.
        rest = form
        for symbol in self._longer if not self._characters.issuperset(form) else ():
            rest = rest.replace(symbol, "")
        if not self._characters.issuperset(rest):
            return []
        return [text for text, _ in sorted(self._hfst.lookup(form), key=lambda found: found[::-1])]


def check(file: Path) -> None:
    """Refuses a loop that reads no letter, which pyhfst would follow until the process dies."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    _, index, arcs = _tables(file)
    silent = np.flatnonzero(arcs["input"] == 0)
    states = arcs["target"][silent].astype(np.int64)
    entries = index.take(states + 1, mode="clip")  # Where an indexed state lists its silent arcs.
    onward = np.where(states >= _FIRST_ARC, states + 1, np.where(entries["input"] == 0, entries["target"], 0))
    onward -= _FIRST_ARC
    leads = (onward >= 0) & (onward < len(arcs))
    siblings = np.flatnonzero(arcs["input"][:-1] != _NO_SYMBOL)
    starts, ends = np.concatenate([silent[leads], siblings]), np.concatenate([onward[leads], siblings + 1])
    graph = coo_array((np.ones(len(starts)), (starts, ends)), shape=(len(arcs), len(arcs)))
    if (starts == ends).any() or connected_components(graph, connection="strong")[0] < len(arcs):
        raise UsageError(f"{file} gives some words endless analyses: it has a loop that reads no letter")


def _tables(file: Path) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The input symbols, the index and the arcs. pyhfst would read a file that is cut short as if zeros followed."""
    try:
        with file.open("rb") as stream:
            if b"\0type\0HFST_OL" not in stream.read(512):
                raise UsageError(f"{file} is not in HFST's lookup format; convert it with `hfst-fst2fst -w`")
            stream.seek(0)
            header = pyhfst.TransducerHeader(stream)
            *symbols, tables = stream.read().split(b"\0", header.get_symbol_count())
        index = np.frombuffer(tables, _INDEX, header.get_index_table_size())
        arc = [*_ARC, ("weight", "<f4")] if header.is_weighted() else _ARC
        arcs = np.frombuffer(tables, arc, header.get_target_table_size(), index.nbytes)
        return [symbol.decode() for symbol in symbols[: header.get_input_symbol_count()]], index, arcs
    except (struct.error, IndexError, ValueError):
        raise UsageError(f"{file} is a damaged HFST transducer") from None
