"""What senses add to a build: `python -m benchmarks.senses_speed DATA`."""

import argparse
from pathlib import Path

import pyarrow as pa

from benchmarks.measure import best_seconds, print_table
from training.senses import MAORI, TAGGERS
from training.texts import hansard
from transforms import models
from transforms.text.tokeniser import tokenise


def main(data: Path) -> None:
    texts = hansard(data)
    tokens, taggers, senses = (
        tokenise(texts),
        [models.load(tagger) for tagger in TAGGERS],
        models.load(MAORI / "senses"),
    )
    columns: dict[str, pa.Array] = {}
    for tagger in taggers:
        columns |= tagger.annotate(tokens, columns)
    decided = len(tokens) - senses.annotate(tokens, columns)["sense"].null_count
    seconds = {
        "Tokenising": best_seconds(lambda: tokenise(texts), 5),
        "Word classes and names": best_seconds(lambda: [tagger.annotate(tokens, {}) for tagger in taggers], 5),
        "Senses": best_seconds(lambda: senses.annotate(tokens, columns), 5),
        "Senses, loading the model and meeting every word anew": best_seconds(
            lambda: models.load(MAORI / "senses").annotate(tokens, columns), 5
        ),
    }
    print(f"{len(tokens):,} tokens of Hansard, of which {decided:,} get a sense.\n")
    rows = [
        [step, f"{1e6 * took / len(tokens):.3f}", f"{took / seconds['Tokenising']:.2f}"]
        for step, took in seconds.items()
    ]
    print_table(["Step", "Microseconds a token", "Times tokenising"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
