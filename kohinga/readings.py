"""Constraint grammar output and rival readings of a sentence, judged by a `readings` model."""

from collections.abc import Sequence
from pathlib import Path

from schemas.paths import AnyPath
from transforms.morphology import cg_scoring, cg_settling, sentence_ranking, storage
from transforms.morphology.cg_stream import Stream


def settle_cg(model: AnyPath, stream: str, *, conllu: bool = False, name: str = "the stream") -> str:
    """The text of a VISL CG-3 stream with one reading left in each cohort, or the same as CoNLL-U.

    `name` is what errors call the stream.
    """
    write = cg_settling.settled_conllu if conllu else cg_settling.settled_stream
    return write(storage.load(Path(model)), Stream.parse(stream, name))


def score_cg(
    model: AnyPath, stream: str, gold: AnyPath | None = None, *, name: str = "the stream"
) -> cg_scoring.GrammarScores:
    """Judges a grammar's output, also against a CoNLL-U file if given. The result has `as_json()` and `as_text()`."""
    from transforms.morphology.treebank import read_treebank

    sentences = None if gold is None else read_treebank(Path(gold))
    return cg_scoring.score_stream(storage.load(Path(model)), Stream.parse(stream, name), sentences)


def rank_readings(model: AnyPath, readings: Sequence[Sequence[str]]) -> list[float]:
    """The strength of each reading of one sentence, highest for the best. A reading lists an analysis for each word."""
    return sentence_ranking.strengths(storage.load(Path(model)), readings)
