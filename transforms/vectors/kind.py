"""The `vectors` kind of model: fastText vectors, trained by gensim."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from schemas.errors import UsageError, check_choice, check_range
from transforms import models
from transforms.ingest.tables.rows import tidy_rows
from transforms.learning.scoring import ScoreTable
from transforms.learning.unlabelled import Text, batches_in, texts_in
from transforms.text.characters import hashes_of
from transforms.vectors.word_vectors import (
    LONGEST_SUBWORD,
    MOST_DIMENSIONS,
    SHORTEST_SUBWORD,
    SUBWORDS,
    VECTORS,
    WordVectors,
    subwords_of,
    unit_rows,
)

METHODS = ("skip-gram", "cbow")
_BUCKETS = 400_000
_WORDS_TO_SEE = 20_000_000  # A short text is read more often, up to a limit.
_FEWEST_EPOCHS, _MOST_EPOCHS = 5, 50

load = WordVectors.load


def train(
    kind: str,
    files: Sequence[Path],
    out: Path,
    *,
    method: str = METHODS[0],
    dimensions: int = 100,
    epochs: int | None = None,
    min_count: int = 3,
    workers: int = 1,
) -> None:
    check_choice("a method for vectors", method, METHODS)
    check_range("--dimensions", dimensions, 1, MOST_DIMENSIONS)
    if min(1 if epochs is None else epochs, min_count, workers) < 1:
        raise UsageError("--epochs, --min-count and --workers must be 1 or more")
    from gensim.models import FastText
    from gensim.models.fasttext import ft_hash_bytes

    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch) / "sentences.txt"
        size = _write_sentences(texts_in(files), text)
        epochs = epochs or min(max(_WORDS_TO_SEE // max(size, 1), _FEWEST_EPOCHS), _MOST_EPOCHS)
        model = FastText(
            sg=method == "skip-gram",
            vector_size=dimensions,
            min_count=min_count,
            min_n=SHORTEST_SUBWORD,
            max_n=LONGEST_SUBWORD,
            bucket=min(_BUCKETS, 10 * size + 1),
            sample=max(1e-4, 100 / max(size, 1000)),  # In a short text every word would seem frequent.
            workers=workers,
        )
        if size:
            model.build_vocab(corpus_file=str(text))
        if len(model.wv) < 2:
            raise UsageError(f"too little text: fewer than two words are used {min_count} times")
        model.train(corpus_file=str(text), total_words=size, epochs=epochs)

    subwords = sorted({subword for word in model.wv.index_to_key for subword in subwords_of(word)})
    keys = hashes_of(subwords)
    order = np.argsort(keys)
    buckets = np.array([ft_hash_bytes(subword.encode()) % model.wv.bucket for subword in subwords], np.int64)
    settings = {"method": method, "dimensions": dimensions, "epochs": epochs, "min_count": min_count}
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in settings.items())
    card = (
        f"# Word vectors\n\nfastText vectors of {len(model.wv):,} lower-case words, from {size:,} words of text, whose "
        f"licence and kaitiaki govern them. `{VECTORS}` is in word2vec's text format.\n\n"
        f"    kohinga train vectors {' '.join(file.name for file in files)} {flags} --out DIR\n"
    )
    with models.new_model(out, kind, settings, card) as folder:
        model.wv.save_word2vec_format(str(folder / VECTORS))
        np.savez(folder / SUBWORDS, keys=keys[order], values=model.wv.vectors_ngrams[buckets[order]].astype(np.float16))


def _write_sentences(texts: Sequence[Text], file: Path) -> int:
    """Words only, in lower case. Returns how many."""
    size = 0
    with file.open("w", encoding="utf-8") as out:
        for tokens in batches_in(texts):
            words = np.array([f"{word.lower()} " * word[0].isalpha() for word in tokens.words], object)[tokens.word]
            size += int(np.count_nonzero(words))
            words[tokens.sentences[1:] - 1] += "\n"
            out.write("".join(words))
    return size


def evaluate(model: Path, file: Path) -> ScoreTable:
    """Rank correlation between cosines and a table of `word1`, `word2` and their `similarity`."""
    from scipy.stats import spearmanr

    vectors, rows, unknown = load(model), [], 0
    for place, row in tidy_rows(file, ["word1", "word2", "similarity"]):
        try:
            similarity = float(row["similarity"].replace(",", "."))
        except ValueError:
            raise UsageError(f"{place}: the similarity {row['similarity']!r} is not a number") from None
        pair = [vector for name in ("word1", "word2") if (vector := vectors.vector(row[name])) is not None]
        if len(pair) == 2:
            cosine = float(unit_rows(np.array(pair)).prod(0).sum())
            rows.append({"word1": row["word1"], "word2": row["word2"], "similarity": similarity, "cosine": cosine})
        else:
            unknown += 1
    expected, found = ([row[name] for row in rows] for name in ("similarity", "cosine"))
    if min(len(set(expected)), len(set(found))) < 2:
        raise UsageError(f"{file} needs two pairs of known words that differ in similarity")
    return ScoreTable({"pairs": len(rows), "unknown": unknown, "spearman": float(spearmanr(expected, found)[0])}, rows)
