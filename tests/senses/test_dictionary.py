"""Senses from a dictionary and unlabelled text, all made up."""

import json
import random
import statistics

import pytest

import kohinga
from beam_jobs.collocations import count_collocations as count_in_beam
from transforms import models
from transforms.learning.unlabelled import TextFile
from transforms.senses import collocations
from transforms.senses.definitions import Definitions
from transforms.senses.hybrid import Hybrid
from transforms.senses.inventory import Wordnet, read_inventory
from transforms.senses.lexicon import Lexicon
from transforms.senses.retrieval import Reference
from transforms.senses.sampling import sample_uses
from transforms.vectors.word_vectors import WordVectors

BANK = Lexicon.of({"bank": [""]})


@pytest.fixture
def trained(examples, tmp_path):
    def model(method):
        options = {"method": method, "inventory": examples / "dictionary.tsv"}
        return models.load(kohinga.train("senses", examples / "english.txt", tmp_path / "m", **options))

    return model


@pytest.mark.parametrize("method", ["lesk", "yarowsky", "hybrid"])
def test_a_word_of_the_definition_decides(trained, decided, method):
    model = trained(method)
    assert decided(model, "River, bank") == [("bank", "shore")]
    assert decided(model, "Money, bank") == [("bank", "finance")]


@pytest.mark.parametrize(("method", "sense"), [("lesk", "finance"), ("yarowsky", "shore"), ("hybrid", "shore")])
def test_only_the_methods_that_read_text_go_beyond_the_definitions(trained, decided, method, sense):
    assert decided(trained(method), "muddy bank") == [("bank", sense)]


def test_a_dictionary_phrase_comes_first(trained, decided):
    model = trained("hybrid")
    assert decided(model, "willows by the muddy river Blood bank") == [("bank", "store")]
    assert decided(model, "willows by the muddy river bank holiday") == [("bank", "finance")]
    assert decided(model, "blood on the muddy river bank") == [("bank", "shore")]


def test_expansion_falls_back_on_synonyms_and_then_on_retrieved_text(examples, write):
    text = TextFile(write("text.txt", "creek bank\nteller bank\nbank zebra\n"))
    wordnet = write("wn.tab", "# Made up\n00000001-n\teng:lemma\tcreek\n00000001-n\teng:lemma\triver\n")
    reference = TextFile(write("reference.txt", "Tom the teller counts money.\nYou owe money up creek.\n"))
    inventory = read_inventory([examples / "dictionary.tsv"])
    lexicon = Lexicon.of(inventory)
    definitions = Definitions(inventory, lexicon, [text, reference])
    no_vectors = WordVectors.load(write("v.vec", "1 1\nzebra 1\n"))

    def senses_voted_for(wordnets, references):
        hybrid = Hybrid(definitions, Wordnet(wordnets), Reference(references, definitions), no_vectors)
        votes = hybrid.votes(sample_uses([text], lexicon, 10), collocations.count_collocations([text], lexicon)).values
        return sorted(lexicon.senses[0][row.argmax()] for row in votes if row.any())

    assert senses_voted_for([], []) == []
    assert senses_voted_for([wordnet], []) == ["shore"]
    assert senses_voted_for([], [reference]) == ["finance", "finance"]
    assert senses_voted_for([wordnet], [reference]) == ["finance", "shore"]


def test_a_wordnet_takes_its_definitions_from_another_language(write, tmp_path, decided):
    lemmas = write(
        "zsm.tab", "# x\n00000001-n\tzsm:lemma\tmadu\n00000002-n\tzsm:lemma\tmadu\n00000003-n\tlemma\tbulan madu\n"
    )
    glosses = write("ind.tab", "00000001-n\tind:def\t0\tisteri kedua\n00000002-n\tind:def\t0\tcairan manis lebah\n")
    options = {"method": "hybrid", "inventory": [lemmas, glosses], "words": ["madu"]}
    model = models.load(kohinga.train("senses", write("t.txt", "madu lebah\nmadu isteri\n"), tmp_path / "m", **options))
    found = [decided(model, text)[0][1] for text in ("isteri dan madu", "madu lebah", "bulan madu lebah")]
    assert found == ["00000001-n", "00000002-n", "00000003-n"]


def test_beam_counts_what_a_plain_loop_does(write):
    draw = random.Random(0)
    lines = [draw.choices(["bank", "a", "b", "c", ","], [1, 3, 3, 3, 1], k=draw.randrange(18)) for _ in range(60)]
    parts = [TextFile(write(f"{n}.txt", "\n".join(map(" ".join, lines[n::3])))) for n in range(3)]
    distances = {}
    for words in ([word for word in line if word != ","] for line in lines):
        for at in (at for at, word in enumerate(words) if word == "bank"):
            for other, word in enumerate(words):
                if 0 < abs(other - at) <= 10:
                    distances.setdefault(word, []).append(other - at)
    counts = count_in_beam(parts, BANK)
    assert counts.equals(collocations.count_collocations(parts, BANK))
    found = {row.pop("collocate"): list(row.values())[1:] for row in collocations.statistics(counts).to_pylist()}
    assert found == {w: pytest.approx([len(d), statistics.mean(d), statistics.stdev(d)]) for w, d in distances.items()}


def test_commands(cli, examples, tmp_path):
    text, dictionary = examples / "english.txt", examples / "dictionary.tsv"
    steady = json.loads(cli("senses", "collocations", text, "bank", "--deviation", "0", "--json").out)
    assert steady[0] == {"collocate": "account", "frequency": 3, "mean": 1, "deviation": 0}
    cli("train", "senses", text, "--method", "hybrid", "--inventory", dictionary, "--out", tmp_path / "m")
    assert "Sense=shore" in cli("tag", "--model", tmp_path / "m", stdin="Reeds cover the bank.").out
