"""Joins the blocks of a printed page."""

from collections.abc import Iterable


def join_blocks(blocks: Iterable[str]) -> str:
    """A blank line between blocks, except where a sentence runs on, as it does over a column or a page."""
    parts: list[str] = []
    for block in blocks:
        if block := block.rstrip():
            if parts:
                runs_on = block.lstrip()[0].islower() and parts[-1][-1] not in ".!?:;"
                parts.append("\n" if runs_on or (parts[-1][-1] == "-" and parts[-1][-2:-1].isalpha()) else "\n\n")
            parts.append(block)
    return "".join(parts)
