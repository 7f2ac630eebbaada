"""How a stage tells whoever is watching that it has done some work."""

from collections.abc import Callable

Listener = Callable[[str, int, int], None]
listeners: list[Listener] = []


def report(stage: str, done: int = 0, to_do: int = 0) -> None:
    """Both are amounts to add: work just finished, and work just found."""
    for listener in listeners:
        listener(stage, done, to_do)
