"""Building a corpus, and building it again."""

import os
import time
from collections.abc import Sequence
from dataclasses import replace

from beam_jobs import build as job
from beam_jobs.runner import use_file_systems
from kohinga.progress_bars import showing_progress
from kohinga.recipes import Request
from kohinga.summary import Summary, summarise
from schemas.errors import KohingaError, UsageError, check_range
from schemas.paths import AnyPath, Paths, locations_of
from transforms.storage import mongo_address
from transforms.storage.snapshots import corpus_store, read_identity
from transforms.storage.stores import open_store


def build(
    inputs: Paths,
    out: AnyPath | None = None,
    *,
    workers: int | None = None,
    annotate: bool = True,
    mongo: str | None = None,
    beam_options: Sequence[str] = (),
    progress: bool = False,
) -> Summary:
    """Build a corpus in `out` from a recipe file, or from files and folders."""
    request = Request.of(locations_of(inputs), annotate, mongo)
    if from_environment := os.environ.get(mongo_address.VARIABLE, "").split():
        recipe = request.recipe()
        if not recipe.output.mongo and not any(mongo_address.is_mongo(source.path) for source in recipe.sources):
            request = replace(request, mongo=mongo_address.remember(from_environment[0]))
    return _run(request, out, workers, beam_options, progress)


def refresh(
    corpus: AnyPath, *, workers: int | None = None, beam_options: Sequence[str] = (), progress: bool = False
) -> Summary:
    """Build again as last asked, redoing only what changed. A recipe file is read afresh."""
    use_file_systems(beam_options)
    store = corpus_store(corpus)
    try:
        return _run(Request(**read_identity(store)["request"]), corpus, workers, beam_options, progress)
    except UsageError as error:
        raise KohingaError(f"{error}. The corpus is as it was") from None


def _run(
    request: Request, out: AnyPath | None, workers: int | None, beam_options: Sequence[str], progress: bool
) -> Summary:
    start, recipe = time.monotonic(), request.recipe()
    if not (folder := out or recipe.output.folder):
        raise UsageError("say where the corpus goes, with --out DIR")
    check_range("--workers", workers, 1)
    with showing_progress(progress):
        snapshot, is_new = job.build(open_store(folder), recipe, request.stored(), workers, beam_options)
    return summarise(snapshot, is_new, time.monotonic() - start)
