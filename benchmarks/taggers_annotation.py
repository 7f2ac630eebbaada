"""Does correcting the least certain sentences teach a tagger faster than correcting random ones?

The training file's own labels stand in for the person. Both ways of picking get the same number of tokens.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.measure import print_table
from benchmarks.taggers import SETS
from transforms.learning.scoring import percent
from transforms.tagging.evaluation import Tagged
from transforms.tagging.labelled import Sentence, read_labelled, tags_of, tokens_of
from transforms.tagging.selection import Passage, least_certain
from transforms.tagging.tagger import Tagger
from transforms.tagging.training import Trainer

BUDGETS = {"pos": (500, 1000, 2000, 3000, 4000), "ner": (1000, 2000, 4000, 6000, 8000)}


def by_doubt(tagger: Tagger, pool: list[Sentence], count: int) -> list[Sentence]:
    passage = Passage(tokens_of(pool), [str(place) for place in range(len(pool))], np.ones(len(pool), np.bool_))
    return [pool[int(candidate.origin)] for candidate in least_certain([tagger], [passage], count)]


def simulate(trainer: Trainer, pool: list[Sentence], test: list[Sentence], active: bool) -> Iterator[float]:
    """`pool` is in random order. The first round is random either way."""
    labelled: list[Sentence] = []
    tagger = None
    for budget in BUDGETS[trainer.kind]:
        room = budget - len(tags_of(labelled))
        for sentence in by_doubt(tagger, pool, room // 4) if tagger and active else pool:
            if len(sentence.forms) <= room:
                labelled.append(sentence)
                room -= len(sentence.forms)
        taken = set(map(id, labelled))
        pool = [sentence for sentence in pool if id(sentence) not in taken]
        tagger = trainer.fit(labelled)
        yield Tagged.by(tagger, (), test).score


def main(data: Path, seeds: int) -> None:
    for kind, (name, _) in SETS.items():
        runs: dict[bool, list[list[float]]] = {False: [], True: []}
        for language in ("swa", "lug", "zul"):
            folder = data / "annotated" / name / language
            pool, test = (read_labelled(folder / f"{part}.txt", kind) for part in ("train", "test"))
            for seed in range(seeds):
                for active, scores in runs.items():
                    scores.append([*simulate(Trainer(kind), random.Random(seed).sample(pool, len(pool)), test, active)])
        rows = [
            [title, *(percent(fmean(column)) for column in zip(*runs[active], strict=True))]
            for title, active in (("random", False), ("least certain", True))
        ]
        wins = (np.array(runs[True]) > np.array(runs[False])).sum(axis=0)
        rows.append(["runs won by least certain", "-", *(f"{won} of {len(runs[True])}" for won in wins[1:])])
        print_table([f"{name}, tokens corrected", *map(str, BUDGETS[kind])], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    main(**vars(parser.parse_args()))
