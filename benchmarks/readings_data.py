"""The four Uralic treebanks, split at random, with their analysers' tables."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transforms.morphology.analysers import Analyser
from transforms.morphology.reading import Sentence
from transforms.morphology.treebank import read_treebank

TREEBANKS = {"kpv": "ud_kpv_lattice", "sme": "ud_sme_giella", "fin": "ud_fi_tdt", "myv": "ud_myv_jr"}
_DEVELOPMENT = 1  # Settings were chosen on this tenth, so it is never a test set.
TEST_TENTHS = [tenth for tenth in range(10) if tenth != _DEVELOPMENT]


@dataclass(frozen=True)
class Treebank:
    sentences: list[Sentence]
    analyser: Analyser

    @classmethod
    def read(cls, data: Path, language: str) -> "Treebank":
        files = sorted((data / "annotated" / TREEBANKS[language]).glob("*.conllu"))
        table = data / "annotated" / "uralic_readings" / f"{language}.tsv"
        return cls([sentence for file in files for sentence in read_treebank(file)], Analyser.open(table))

    def split(self, number: int) -> tuple[list[Sentence], list[Sentence], list[Sentence]]:
        """Eight tenths to train on, the development tenth, and a test tenth that no other split has."""
        places = np.argsort(np.random.default_rng(0).permutation(len(self.sentences)))
        train, development, test = [], [], []
        for sentence, tenth in zip(self.sentences, places // (len(places) // 10), strict=True):
            {_DEVELOPMENT: development, TEST_TENTHS[number]: test}.get(tenth, train).append(sentence)
        return train, development, test
