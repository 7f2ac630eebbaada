"""Word vectors, on made-up text with two topics."""

import itertools
import json
import random

import numpy as np
import pytest
from gensim.models import KeyedVectors

import kohinga
from kohinga.senses import cluster_senses, neighbours
from transforms.learning.unlabelled import TextFile, batches_in, texts_in
from transforms.senses.lexicon import Lexicon
from transforms.senses.sampling import sample_uses
from transforms.text.tokeniser import tokenise
from transforms.vectors.count_vectors import _cooccurrences

SEA = ["moana", "ngaru", "tātahi", "takutai", "tohorā", "whanga"]
SCHOOL = ["kura", "kaiako", "pukapuka", "ākonga", "akomanga", "pene"]


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    draw, file = random.Random(0), tmp_path_factory.mktemp("text") / "text.txt"
    lines = [draw.choices(topic, k=8) + ["pae"] * (n < 30) for n in range(150) for topic in (SEA, SCHOOL)]
    file.write_text("\n".join(" ".join(line).capitalize() + "." for line in lines), "utf-8")
    return file


@pytest.fixture(scope="module")
def vectors(text):
    return kohinga.train("vectors", text, text.parent / "vectors", dimensions=12, epochs=15)


def test_neighbours_share_a_topic_and_agree_with_gensim(cli, vectors):
    found = [line.split("\t") for line in cli("neighbours", vectors, "Moana", "--top", "5").out.splitlines()]
    assert {word for word, _ in found} == set(SEA[1:])
    expected = KeyedVectors.load_word2vec_format(vectors / "vectors.vec").most_similar("moana", topn=5)
    assert [float(value) for _, value in found] == pytest.approx([value for _, value in expected], abs=1e-3)


def test_other_spellings_and_unseen_words(cli, vectors):
    assert neighbours(vectors, "tatahi") == neighbours(vectors, "tātahi")
    assert neighbours(vectors, "pukapukatia", 1)[0][0] in SCHOOL
    assert "know neither 'xyz'" in cli("neighbours", vectors, "xyz").err


def test_training_is_repeatable(text, vectors, tmp_path):
    again = kohinga.train("vectors", text, tmp_path / "again", dimensions=12, epochs=15)
    assert (again / "vectors.vec").read_bytes() == (vectors / "vectors.vec").read_bytes()


def test_training_on_a_built_corpus(corpus, tmp_path):
    model = kohinga.train("vectors", corpus, tmp_path / "m", min_count=1, epochs=1, dimensions=4)
    assert "rotorua" in dict(neighbours(model, "awa", 100))


def test_similarity_is_scored(cli, vectors, write):
    pairs = write("pairs.csv", "word1,word2,similarity\nmoana,ngaru,9\nmoana,kura,1\nmoana,xyz,5\n")
    scores = json.loads(cli("evaluate", vectors, pairs, "--json").out)
    assert (scores["pairs"], scores["unknown"], scores["spearman"]) == (2, 1, pytest.approx(1))


def test_uses_cluster_by_topic(text, vectors):
    for given in (vectors, None):
        clusters = cluster_senses(text, "pae", given, 2)
        assert [cluster.uses for cluster in clusters] == [30, 30]
        assert {frozenset(w.lower() for w in c.words) for c in clusters} == {frozenset(SEA), frozenset(SCHOOL)}
    assert len(cluster_senses(text, "pae", vectors)) == 2


def test_a_sample_is_drawn_from_the_whole_text(write):
    parts = [TextFile(write(f"{word}.txt", f"{word} pae\n" * 200)) for word in ("tahi", "rua")]
    uses = sample_uses(parts, Lexicon.of({"pae": [""]}), 100)
    assert len(uses) == len(set(uses.document)) == 100
    assert 30 < [uses.text(use)[0] for use in range(100)].count("tahi") < 70


def test_mistakes_get_one_line(cli, write, tmp_path):
    short = write("short.txt", "kia ora")
    assert "too little text" in cli("train", "vectors", short, "--out", tmp_path / "m").err
    assert "too little text" in cli("train", "vectors", write("empty.txt", ""), "--out", tmp_path / "m").err
    for text in ("kia ora", "", "1 2\nkia 0.1\n", "1 2\nkia 0.1 x\n"):
        assert "not in word2vec's text format" in cli("neighbours", write("bad.vec", text), "kia").err
    assert "no use of 'pae'" in cli("senses", "cluster", short, "pae").err
    assert "Cluster 1 (1): ora" in cli("senses", "cluster", short, "kia").out


def test_counted_company_is_that_of_a_plain_loop(write):
    draw, words = random.Random(0), ["a", "b", "c", "d"]
    lines = [draw.choices(words, k=draw.randrange(25)) for _ in range(30)]
    expected = np.zeros((4, 4))
    for line in lines:
        for (i, one), (j, other) in itertools.permutations(enumerate(line), 2):
            expected[words.index(one), words.index(other)] += (abs(i - j) <= 10) / abs(i - j)
    text = TextFile(write("text.txt", "\n".join(" , ".join(line) for line in lines)))
    assert _cooccurrences([text], words).toarray() == pytest.approx(expected, rel=1e-4)


def test_text_is_read_alike_from_a_file_a_table_and_a_corpus(write, tmp_path):
    lines = ["Ka rere te awa ki te moana.", "He maunga teitei tērā, nē?"]
    table = write("text.csv", "ID;Text\n" + "".join(f"{n};{line}\n" for n, line in enumerate(lines)))
    kohinga.build(table, tmp_path / "corpus", annotate=False)
    for path in (write("text.txt", "\n".join(lines)), table, tmp_path / "corpus"):
        [tokens] = batches_in(texts_in(path))
        assert (tokens.forms(), tokens.documents.tolist()) == (tokenise(lines).forms(), [0, 8, 15])
