"""Looking inside a tagger."""

from pathlib import Path

from schemas.paths import AnyPath
from transforms.models import Evaluation
from transforms.tagging.inspection import view


def inspect_tagger(model: AnyPath, top: int = 10, tag: str | None = None) -> Evaluation:
    """A CRF's strongest transitions and features, or a memory-based tagger's gain ratios."""
    return view(Path(model), top, tag)
