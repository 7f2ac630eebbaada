"""Studying word senses: comparing methods, collocations, neighbours, clusters, and sheets to correct."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemas.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

    from transforms.senses.clusters import Cluster
    from transforms.senses.comparison import Comparison
    from transforms.senses.lexicon import Lexicon

AnyPath = str | PathLike[str]  # Every command imports this module, so it imports nothing that takes time.
Paths = AnyPath | Sequence[AnyPath]
_MOST_CLUSTERED = 3000


def compare_sense_methods(
    file: AnyPath,
    folds: int = 10,
    terms: AnyPath | None = None,
    particles: AnyPath | None = None,
    vectors: AnyPath | None = None,
    reference: Paths = (),
    taggers: Paths = (),
) -> "Comparison":
    """Every geographic method, cross-validated. The result has `as_text()`, `as_json()` and `plot(file)`."""
    from transforms.senses import training
    from transforms.senses.comparison import compare
    from transforms.senses.labelled import read_labelled
    from transforms.senses.texts import paths_of

    examples = read_labelled([Path(file)])
    _, given = training.rule_resources(paths_of(terms or ()), particles)
    embedding = training.embedding_from([Path(file)], paths_of(reference), vectors)
    return compare(examples, folds, given | embedding.arrays, paths_of(taggers))


def find_collocations(texts: Paths, word: str, top: int = 30, deviation: float | None = None) -> list[dict[str, Any]]:
    """The word's commonest collocates, with the mean and standard deviation of their distance, up to `deviation`."""
    from transforms.senses.collocations import statistics
    from transforms.senses.texts import parts_in, paths_of

    _check_count("--top", top)
    pairs = statistics(count_in_beam(parts_in(paths_of(texts)), _lexicon_of(word))).drop_columns("word").to_pylist()
    repeated = [pair for pair in pairs if pair["frequency"] > 1]
    return [pair for pair in repeated if deviation is None or pair["deviation"] <= deviation][:top]


def count_in_beam(parts: Sequence[Path], lexicon: "Lexicon") -> "pa.Table":
    from beam_jobs.collocations import count_collocations

    return count_collocations(parts, lexicon)


def neighbours(vectors: AnyPath, word: str, top: int = 10) -> list[tuple[str, float]]:
    """The words nearest to this one, with their cosine similarity."""
    from transforms.senses.word_vectors import WordVectors

    _check_count("--top", top)
    return WordVectors.load(Path(vectors)).neighbours(word, top)


def cluster_senses(
    texts: Paths, word: str, vectors: AnyPath | None = None, clusters: int | None = None
) -> list["Cluster"]:
    """Group the word's uses, or 3,000 drawn from them. Without `vectors`, some are counted from the texts."""
    from transforms.senses.clusters import clusters_of
    from transforms.senses.texts import parts_in, paths_of, sample_uses
    from transforms.senses.training import embedding_from

    uses = sample_uses(parts_in(paths_of(texts)), _lexicon_of(word), _MOST_CLUSTERED)
    if not len(uses):
        raise UsageError(f"the text has no use of {word!r}")
    return clusters_of(uses, embedding_from(paths_of(texts), [], vectors), clusters)


def sense_sheet(texts: Paths, out: AnyPath, model: AnyPath | None = None, uses: int = 200, skip: Paths = ()) -> int:
    """Write the uses that a model, by default the Māori one, is least sure of to an XLSX sheet, and return how many.

    Uses in the labelled files `skip` are passed over.
    """
    from transforms.profile import load_profile
    from transforms.senses.labelled import read_examples
    from transforms.senses.model import SenseModel
    from transforms.senses.sheet import write_sense_sheet
    from transforms.senses.texts import parts_in, paths_of
    from transforms.tagging.sheet import check_new_sheet

    _check_count("--uses", uses)
    check_new_sheet(Path(out))
    loaded = SenseModel.load(Path(model or load_profile().folder / "senses"))
    done = [example for file in paths_of(skip) for example in read_examples(file)]
    return write_sense_sheet(loaded, parts_in(paths_of(texts)), Path(out), uses, done)


def _lexicon_of(word: str) -> "Lexicon":
    from transforms.senses.lexicon import Lexicon, spelling_of

    if not spelling_of(word):
        raise UsageError("the word is empty")
    return Lexicon.of({word: [""]})


def _check_count(option: str, count: int) -> None:
    if count < 1:
        raise UsageError(f"{option} must be 1 or more")
