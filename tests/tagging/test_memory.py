import numpy as np
import pytest

import kohinga
from transforms import models
from transforms.tagging.labelled import Sentence
from transforms.tagging.memory_training import gain_ratio
from transforms.tagging.training import Trainer
from transforms.text.tokens import Tokens


def sentences(*lines):
    return [Sentence(*zip(*(item.split("/") for item in line.split()), strict=True)) for line in lines]


def labels(tagger, line):
    return " ".join(tagger.labels(Tokens.of_sentences([line.split()])))


def test_gain_ratio():
    tags = np.array([0, 0, 1, 1])
    ratios = [gain_ratio(np.array(values), tags) for values in ([5, 5, 7, 7], [1, 2, 3, 4], [1, 2, 1, 2], [1, 1, 1, 1])]
    assert ratios == pytest.approx([1, 0.5, 0, 0])


def test_a_known_word_takes_its_tag_from_its_context():
    tagger = Trainer("pos", "memory").fit(sentences("te/D mahi/N", "te/D mahi/N", "ka/T mahi/V"))
    assert (labels(tagger, "ka mahi"), labels(tagger, "te mahi")) == ("T V", "D N")


def test_an_apostrophe_marks_an_unknown_word():
    tagger = Trainer("pos", "memory").fit(sentences("abc'def/N", "ghi'jkl/N", "mnopqr/V", "stuvwx/V", "stumno/V"))
    assert (labels(tagger, "yyy’zzz"), labels(tagger, "yyyzzz")) == ("N", "V")


@pytest.mark.parametrize("method", ["crf", "memory"])
def test_a_name_list_types_an_unknown_name(method):
    names = [([name], "LOC") for name in ("Aba", "Ede", "Igi", "Zuzu")] + [
        ([n], "PER") for n in ("Obo", "Udu", "Ygy", "Xoxo")
    ]
    training = sentences(*(f"ko/O {words[0]}/B-{label}" for words, label in names if len(words[0]) == 3))
    tagger = Trainer("ner", method, names=names).fit(training)
    assert (labels(tagger, "ko Zuzu"), labels(tagger, "ko Xoxo")) == ("O B-LOC", "O B-PER")


def test_parts_of_speech_feed_names_and_travel_with_the_model(tmp_path):
    (tmp_path / "pos.txt").write_text("aba/P\nede/P\nigi/N\nobo/N\nzuzu/P\nxoxo/N\n")
    (tmp_path / "ner.txt").write_text("aba/B-PER\nede/B-PER\nigi/O\nobo/O\n")
    pos = kohinga.train("pos", tmp_path / "pos.txt", tmp_path / "pos", method="memory")
    ner = kohinga.train("ner", tmp_path / "ner.txt", tmp_path / "ner", method="memory", pos_model=pos)
    pos.rename(tmp_path / "moved")
    assert [labels(models.load(ner), word) for word in ("zuzu", "xoxo")] == ["B-PER", "O"]
