"""Spreadsheets of what a model is least sure of, for people to correct."""

from pathlib import Path

from schemas.errors import UsageError, check_range
from schemas.paths import AnyPath, Paths, locations_of, paths_of
from transforms.learning.sheets import check_new_sheet
from transforms.learning.unlabelled import texts_in
from transforms.models import describe
from transforms.profile import ANNOTATORS, load_profile
from transforms.senses.sheet import write_sense_sheet
from transforms.tagging.sheet import write_tagging_sheet

MOST_SENTENCES = 5000


def annotation_sheet(texts: Paths, out: AnyPath, models: Paths = (), sentences: int = 50, skip: Paths = ()) -> int:
    """Write the least certain sentences of corpora or text files to an XLSX sheet, and return how many.

    `models` are taggers or one sense model: folders, or `pos`, `ner` and `senses` for the Māori ones. By default they
    are `pos` and `ner`. What the labelled files `skip` hold is passed over.
    """
    check_new_sheet(Path(out))
    check_range("--sentences", sentences, 1, MOST_SENTENCES)
    folders = load_profile().annotator_folders(locations_of(models) or ["pos", "ner"])
    kinds = sorted(describe(folder, *ANNOTATORS)["kind"] for folder in folders)
    if kinds == ["senses"]:
        return write_sense_sheet(folders[0], texts_in(texts), Path(out), sentences, paths_of(skip))
    if kinds not in (["pos"], ["ner"], ["ner", "pos"]):
        raise UsageError("a sheet takes a pos model, a ner model or one of each; or else one senses model")
    return write_tagging_sheet(folders, texts_in(texts), Path(out), sentences, paths_of(skip))
