"""Looking inside a tagger, and choosing sentences for people to correct."""

from pathlib import Path

from kohinga.training import AnyPath
from transforms.models import Evaluation
from transforms.profile import load_profile
from transforms.tagging.inspection import view
from transforms.tagging.kind import Paths, as_paths


def inspect_tagger(model: AnyPath, top: int = 10, tag: str | None = None) -> Evaluation:
    """A CRF's strongest transitions and features, or a memory-based tagger's gain ratios."""
    return view(Path(model), top, tag)


def annotation_sheet(
    source: AnyPath,
    out: AnyPath,
    models: Paths = (),
    sentences: int = 50,
    skip: Paths = (),
) -> int:
    """Write the least certain sentences of a corpus or text file to an XLSX sheet, and return how many.

    `models` defaults to the Māori taggers. Sentences in the labelled files `skip` are passed over.
    """
    from transforms.tagging.annotation import write_annotation_sheet

    taggers = as_paths(models) or [load_profile().folder / kind for kind in ("pos", "ner")]
    return write_annotation_sheet(Path(source), Path(out), taggers, sentences, as_paths(skip))
