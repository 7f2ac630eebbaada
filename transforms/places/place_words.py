"""What the words around a name say of the kind of place that it is."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

from transforms.places.gazetteer import Place
from transforms.senses.targets import parts_of
from transforms.text.decoding import read_text
from transforms.text.folding import fold


class PlaceWords:
    """A language's `place-words.toml`."""

    def __init__(self, file: Path) -> None:
        settings = tomllib.loads(read_text(file)) if file.exists() else {}
        self._of, self._articles = ({fold(word) for word in settings.get(key, ())} for key in ("of", "articles"))
        self._kinds = {fold(word): frozenset(kinds) for word, kinds in settings.get("kinds", {}).items()}
        self.kinds = {kind for kinds in self._kinds.values() for kind in kinds}

    def kinds_said(self, before: Sequence[str], after: Sequence[str]) -> frozenset[str]:
        """What `te awa o X`, `X awa` or `X te awa` says. `I roto o X` only means within X: it has no article."""
        before, after = list(before), list(after)
        if before and before[0] in self._of:
            del before[0]
        if after and after[0] in self._articles:
            del after[0]
        if len(before) > 1 and before[0] in self._kinds and before[1] in self._articles:
            return self._kinds[before[0]]
        return self._kinds.get(after[0], frozenset()) if after else frozenset()

    def without_kind(self, name: str) -> tuple[str, frozenset[str]]:
        """`X` and what it is, from a name such as `Te Awa o X` or `X Maunga`."""
        parts = parts_of(name)
        for cut in (3, 2):
            if kinds := self.kinds_said(parts[:cut][::-1], ()):
                return " ".join(parts[cut:]), kinds
        return " ".join(parts[:-1]), self.kinds_said((), parts[-1:])

    def kinds_of(self, place: Place) -> set[str]:
        """By its type, or failing that its name: a locality called `X Bay` is no bay."""
        return self.kinds.intersection(parts_of(place.type or "")) or self.kinds.intersection(parts_of(place.name))
