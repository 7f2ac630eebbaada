from collections import Counter, defaultdict
from math import log, log2

import pytest
from pytest import approx

import kohinga
from kohinga.corpus import statistics


def rows(table):
    return {row[table.column_names[0]]: row for row in table.to_pylist()}


def test_frequencies_worked_by_hand(tiny):
    """The documents have 9, 3 and 8 words, and `awa` occurs 2, 1 and 0 times in them."""
    table = tiny.frequencies(limit=4)
    assert table["word"].to_pylist() == ["te", "awa", "ka", "nui"]
    dispersion = (abs(2 / 3 - 9 / 20) + abs(1 / 3 - 3 / 20) + abs(0 - 8 / 20)) / 2
    expected = {"word": "awa", "count": 3, "per_million": 150_000, "documents": 2, "dispersion": approx(dispersion)}
    assert rows(table)["awa"] == expected


def test_an_ngram_crosses_no_sentence_or_document(tiny):
    pairs = rows(tiny.frequencies(n=2))
    assert (pairs["awa nui"]["count"], pairs["te awa"]["count"]) == (2, 2)
    assert not {"nui ka", "awa he", "nui ."} & pairs.keys()


def test_collocates_worked_by_hand(tiny):
    """`awa` occurs 3 times in 20 words. `te` (4 times) precedes it twice, and `nui` (3 times) follows it twice."""
    found = rows(tiny.collocates("awa", left=1, right=2))
    assert list(found) == ["nui", "te", "he"]
    assert found["nui"]["log_dice"] == approx(14 + log2(2 * 2 / (3 + 3)))
    assert found["te"] == {
        "word": "te",
        "count": 2,
        "frequency": 4,
        "log_dice": approx(13.1926, abs=1e-4),
        "mi": approx(log2(2 * 20 / (3 * 4))),
    }


def test_keywords_worked_by_hand(tiny):
    found = rows(tiny.keywords(source="one"))
    assert next(iter(found)) == "awa"
    assert "te" not in found
    assert found["awa"]["log_likelihood"] == approx(2 * 3 * log(3 / 1.8))
    assert found["awa"]["log_ratio"] == approx(log2((3 / 12) / (0.5 / 8)))
    assert found["nui"]["log_likelihood"] == approx(2 * (2 * log(2 / 1.8) + log(1 / 1.2)))
    assert (found["nui"]["reference_count"], found["nui"]["reference_per_million"]) == (1, 125_000)
    with pytest.raises(kohinga.UsageError, match="nothing is left"):
        tiny.keywords()


def test_the_measures_have_their_known_values():
    assert statistics.log_dice(500, 500, 500) == 14
    assert statistics.log_dice(1, 16_384, 16_384) == 0
    assert statistics.mutual_information(10, 100, 1000, 10_000) == approx(0)
    assert statistics.log_likelihood(20, 2000, 10, 1000) == approx(0)
    assert statistics.log_ratio(80, 1000, 20, 2000) == 3


def counted(token, boilerplate=False):
    return token["lang"] is not None and (boilerplate or not token["boilerplate"])


def decade(document):
    return document["date"][:3] + "0s" if document["date"] else "undated"


@pytest.mark.parametrize(
    ("n", "by", "boilerplate"),
    [(1, None, False), (1, "decade", True), (2, "source", False), (4, None, True), (8, "decade", False)],
)
def test_frequencies_agree_with_plain_counting(corpus, documents, n, by, boilerplate):
    uses, sizes = defaultdict(Counter), defaultdict(dict)
    for document in documents:
        tokens, group = document["tokens"], decade(document) if by == "decade" else document.get(by)
        sizes[group][document["id"]] = sum(counted(token, boilerplate) for token in tokens)
        for run in zip(*(tokens[step:] for step in range(n)), strict=False):
            if all(counted(token, boilerplate) and token["sentence"] == run[0]["sentence"] for token in run):
                uses[group, " ".join(token["form"].lower() for token in run)][document["id"]] += 1
    table = corpus.frequencies(n=n, by=by, boilerplate=boilerplate).to_pylist()
    assert len(table) == len(uses) > 50
    for row in table:
        own, parts = uses[row.get(by), row["word"]], sizes[row.get(by)]
        words = sum(parts.values())
        dispersion = sum(abs(own[id] / own.total() - size / words) for id, size in parts.items()) / 2
        expected = (own.total(), 1e6 * own.total() / words, len(own), dispersion)
        assert (row["count"], row["per_million"], row["documents"], row["dispersion"]) == approx(expected, abs=1e-6)
    tops = [row for group in sorted(sizes, key=str) for row in [row for row in table if row.get(by) == group][:3]]
    assert corpus.frequencies(n=n, by=by, boilerplate=boilerplate, limit=3).to_pylist() == tops


@pytest.mark.parametrize(("left", "right"), [(5, 5), (0, 1), (3, 0)])
def test_collocates_agree_with_plain_counting(corpus, documents, left, right):
    near = Counter()
    for document in documents:
        words = [token for token in document["tokens"] if counted(token)]
        for place, token in enumerate(words):
            nodes = words[max(place - right, 0) : place] + words[place + 1 : place + 1 + left]
            near[token["key"]] += any(node["key"] == "te" and node["sentence"] == token["sentence"] for node in nodes)
    found = rows(corpus.collocates("te", left=left, right=right, unit="key"))
    assert {key: row["count"] for key, row in found.items()} == +near


def test_a_query_is_counted_as_it_is_searched(corpus):
    query = '"te" [lang="mi"]{1,2}'
    expected = Counter(hit.lower() for hit in corpus.search(query)["hit"].to_pylist())
    assert {word: row["count"] for word, row in rows(corpus.frequencies(query)).items()} == expected
    assert sum(corpus.distribution(query)["count"].to_pylist()) == expected.total()


def test_a_distribution_keeps_groups_with_no_hit(corpus):
    found = rows(corpus.distribution("otaki", source="letters"))
    assert {name: row["count"] for name, row in found.items()} == {"1890s": 1, "2000s": 1, "2010s": 1, "undated": 0}
    assert found["1890s"]["per_million"] == approx(1e6 / 21)


def test_keywords_against_a_chosen_part(corpus, cli):
    result = cli("frequencies", corpus.folder, "--source", "papers", "--against-source", "letters", "--unit", "key")
    words = sum(corpus.frequencies(source="letters")["count"].to_pylist())
    assert "taniwha" in result.out
    assert result.err.endswith(f"from 20 words, against {words}\n")


def test_a_query_may_follow_options(corpus, cli):
    assert cli("frequencies", corpus.folder, "--unit", "key", "kēkē").out.splitlines()[1].split()[:2] == ["keke", "2"]


def test_words_of_one_language(corpus):
    assert "script" in rows(corpus.frequencies())
    assert "script" not in rows(corpus.frequencies(language="mi"))
