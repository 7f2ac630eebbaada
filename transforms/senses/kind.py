"""The `senses` kind of model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from transforms.senses import context
from transforms.senses.labelled import read_examples, tokens_of
from transforms.senses.model import Lexicon, SenseModel
from transforms.senses.uses import uses_in
from transforms.text.folding import fold

load = SenseModel.load


def train(kind: str, files: Sequence[Path], out: Path, *, language: str | None = None) -> None:
    examples = [example for file in files for example in read_examples(file) if example.sense]
    words = sorted({example.word for example in examples})
    senses = [sorted({example.sense for example in examples if example.word == word}) for word in words]
    lexicon = Lexicon(words, senses, {fold(word): number for number, word in enumerate(words)})
    word = np.array([words.index(example.word) for example in examples])
    sense = np.array([senses[number].index(example.sense) for number, example in zip(word, examples, strict=True)])
    tokens, first, length, place = tokens_of(examples)
    arrays = context.fit("context", lexicon, uses_in(tokens, first, length, word, place), sense)
    card = f"# Word senses\n\nTrained on {len(examples):,} uses in {', '.join(file.name for file in files)}.\n"
    SenseModel("context", lexicon, arrays, language).save(out, card)
