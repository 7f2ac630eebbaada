"""Studying word senses: comparing methods, collocations, neighbours and clusters."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemas.errors import UsageError, check_range
from schemas.paths import AnyPath, Paths, paths_of
from transforms.learning.unlabelled import texts_in, thinned
from transforms.senses.lexicon import Lexicon, spelling_of
from transforms.vectors.word_vectors import WordVectors

if TYPE_CHECKING:
    from transforms.senses.clusters import Cluster
    from transforms.senses.comparison import Comparison

_MOST_CLUSTERED, _TOKENS_FOR_VECTORS = 3000, 2_000_000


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

    examples = read_labelled([Path(file)])
    _, given = training.rule_resources(paths_of(terms or ()), particles)
    embedding = training.embedding_from(texts_in(file), texts_in(reference), vectors)
    return compare(examples, folds, given | embedding.arrays, paths_of(taggers))


def find_collocations(texts: Paths, word: str, top: int = 30, deviation: float | None = None) -> list[dict[str, Any]]:
    """The word's commonest collocates, with the mean and standard deviation of their distance, up to `deviation`."""
    from beam_jobs.collocations import count_collocations
    from transforms.senses.collocations import statistics

    check_range("--top", top, 1)
    pairs = statistics(count_collocations(texts_in(texts), _lexicon_of(word))).drop_columns("word").to_pylist()
    repeated = [pair for pair in pairs if pair["frequency"] > 1]
    return [pair for pair in repeated if deviation is None or pair["deviation"] <= deviation][:top]


def neighbours(vectors: AnyPath, word: str, top: int = 10) -> list[tuple[str, float]]:
    """The words nearest to this one, with their cosine similarity."""

    check_range("--top", top, 1)
    return WordVectors.load(Path(vectors)).neighbours(word, top)


def cluster_senses(
    texts: Paths, word: str, vectors: AnyPath | None = None, clusters: int | None = None
) -> list["Cluster"]:
    """Group the word's uses, or 3,000 drawn from them. Without `vectors`, some are counted from the texts."""
    from transforms.senses.clusters import clusters_of
    from transforms.senses.sampling import sample_uses
    from transforms.senses.training import embedding_from

    uses = sample_uses(texts_in(texts), _lexicon_of(word), _MOST_CLUSTERED)
    if not len(uses):
        raise UsageError(f"the text has no use of {word!r}")
    return clusters_of(uses, embedding_from(thinned(texts_in(texts), _TOKENS_FOR_VECTORS), [], vectors), clusters)


def _lexicon_of(word: str) -> Lexicon:

    if not spelling_of(word):
        raise UsageError("the word is empty")
    return Lexicon.of({word: [""]})
