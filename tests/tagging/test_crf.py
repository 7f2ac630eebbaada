import random

import numpy as np
import pytest

from transforms.tagging import iob
from transforms.tagging.features import features_of
from transforms.tagging.labelled import Sentence, read_labelled, tokens_of
from transforms.tagging.lexicon import Lexicon
from transforms.tagging.lexicon_learning import learn_lexicon
from transforms.tagging.names import NameList
from transforms.tagging.properties import Properties
from transforms.tagging.training import Trainer
from transforms.text.tokens import Tokens

NAMES = [(["Ngāti", "Huia"], "IWI"), (["Huia"], "PER"), (["Te", "Tai", "Tokerau"], "LOC"), (["Te", "Tai"], "PER")]


def made_up_words(chance, count):
    return list(
        dict.fromkeys("".join(chance.choices(["ka", "ri", "mō", "tu", "ne", "wha", "po"], k=4)) for _ in range(count))
    )


@pytest.fixture(scope="module")
def two_classes():
    """Made-up nouns and verbs, which only the particle before them tells apart, and a lexicon of them."""
    chance = random.Random(0)
    words = made_up_words(chance, 1200)
    nouns, verbs = words[::2], words[1::2]
    text = [["te", noun] for noun in nouns * 3] + [["ka", verb] for verb in verbs * 3]
    return nouns, verbs, learn_lexicon([Tokens.of_sentences(text)], NAMES)


@pytest.mark.parametrize(("kind", "features"), [("pos", "default"), ("ner", "default"), ("pos", "mizo")])
def test_tags_and_marginals_are_crfsuites(examples, two_classes, kind, features):
    sentences, chance = read_labelled(examples / "maori.tsv", kind), random.Random(1)
    trainer = Trainer(kind, features=features, lexicon=two_classes[2], names=NAMES)
    crfsuite = trainer.crfsuite(sentences)
    decoder = trainer.fit_crf(crfsuite)[0].decoder
    words = [*tokens_of(sentences).forms(), *two_classes[0][:50], "Huia", "eThekwini", "ng'ombe", "😀", "x" * 300]
    text = [chance.choices(words, k=size) for size in [1, 2, 2500, *range(1, 40)]]
    tokens = Tokens.of_sentences(text)
    found = list(features_of(tokens, trainer.templates, trainer.lexicon, trainer.name_list))
    assert [decoder.tags[code] for code in decoder.tag(tokens)] == [tag for s in found for tag in crfsuite.predict(s)]
    marginals = crfsuite._crf.predict_marginals_single(crfsuite._numbered(found[-1]))
    assert decoder.confidence(tokens)[-39:] == pytest.approx([max(token.values()) for token in marginals], abs=1e-4)


def test_unlabelled_text_tags_words_that_training_never_saw(two_classes):
    nouns, verbs, lexicon = two_classes
    sentences = [Sentence([word], [tag]) for words, tag in ((nouns, "N"), (verbs, "V")) for word in words[:40]]
    test, expected = Tokens.of_sentences([[word] for word in nouns[40:] + verbs[40:]]), ["N"] * len(nouns[40:])
    expected += ["V"] * len(verbs[40:])

    def accuracy(trainer):
        return np.mean(np.array(trainer.fit(sentences).labels(test)) == expected)

    assert accuracy(Trainer("pos")) < 0.7 < 0.95 < accuracy(Trainer("pos", lexicon=lexicon))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("key", ["ethekwini", "covid-19", "ng'a", "a", ""]),
        ("shape", ["aAa", "AA-9", "Aa'a", "a", ""]),
        ("stem", ["thekwini", "covid-19", "ng'a", "", ""]),
        ("before_stem", ["e", "", "", "", ""]),
        ("suffix2", ["ni", "19", "'a", "", ""]),
        ("written_prefix2", ["eT", "CO", "Ng", "ā", ""]),
        ("capitals_inside", ["yes", "yes", "", "", ""]),
        ("has_apostrophe", ["", "", "yes", "", ""]),
    ],
)
def test_properties(name, values):
    assert Properties(["eThekwini", "COVID-19", "Ng’a", "ā", ""], Lexicon.empty())[name].text_of_each(5) == values


def test_the_longest_listed_name_matches_within_a_sentence():
    names = NameList.of(NAMES)
    text = ["NGATI Huia me Huia me huia", "Te Tai Tokerau Te Tai", "Tokerau Te-Tai-tokerau"]
    tokens = Tokens.of_sentences([line.split() for line in text])
    labels = [names.labels[code] or "." for code in names.match(tokens, names.word_table(tokens.words))]
    assert " ".join(labels) == "B-IWI I-IWI . S-PER . . B-LOC I-LOC I-LOC B-PER I-PER . S-LOC"


def test_repair_agrees_with_reading_iob1():
    chance, tags = random.Random(0), ["I-A", "O", "B-A", "B-B", "I-B"]
    text = [chance.choices(tags, k=chance.randint(1, 6)) for _ in range(300)]
    codes = np.array([tags.index(tag) for sentence in text for tag in sentence])
    repaired = iob.repair(codes, Tokens.of_sentences(text).sentences, tags)
    assert [tags[code] for code in repaired] == [tag for sentence in text for tag in iob.to_iob2(sentence)]
    assert iob.to_iob2(["I-A", "I-A", "B-A", "I-B", "O", "I-B"]) == ["B-A", "I-A", "B-A", "B-B", "O", "B-B"]
