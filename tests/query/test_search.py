import json
import random
import shutil
import unicodedata
from itertools import pairwise

import pytest

import kohinga


def hits(corpus, query, **options):
    return corpus.search(query, **options)["hit"].to_pylist()


@pytest.mark.parametrize("query", ["Otaki", "Ōtaki", "Ootaki", "OTAKI", "Ötaki", "O\u0304taki", '"ootaki"', "Oota*"])
def test_spellings_find_each_other(corpus, query):
    assert hits(corpus, query, original=True) == ["Ōtaki", "Ootaki", "Otaki"]


def test_dialect_links_run_both_ways(corpus):
    for query in ("maunga", "mauka"):
        assert hits(corpus, query, source="letters") == ["maunga", "mauka"]
    assert hits(corpus, '[key="mauka"]') == ["mauka"]


def test_a_true_double_vowel_is_not_a_long_one(corpus):
    assert hits(corpus, "whakaaro") == ["whakaaro"]
    assert hits(corpus, "whakaro") == []


def test_exact(corpus):
    assert hits(corpus, "keke") == ["keke", "kēkē"]
    assert hits(corpus, "keke", exact=True) == ["keke"]
    assert hits(corpus, unicodedata.normalize("NFD", "kēkē"), exact=True) == ["kēkē"]
    assert hits(corpus, "KĒKĒ", exact=True) == []
    assert hits(corpus, '"KĒKĒ"%c', exact=True) == ["kēkē"]


def test_predicted_macrons_are_told_from_written_ones(corpus):
    assert corpus.search("ōtaki")["spelling"].to_pylist() == ["attested", "converted", "predicted"]
    assert hits(corpus, "ōtaki", attested=True, original=True) == ["Ōtaki", "Ootaki"]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("keke reka", ["keke reka"]),
        ('"keke reka"', ["keke reka"]),
        ("“keke reka”", ["keke reka"]),
        ("he * reka", ["He keke reka"]),
        ("k?k? reka|mamae", ["keke reka"]),
        ("mātou kai, ā", ["mātou kai, ā"]),
        (r"SUM(A1) ngeru", ["SUM(A1) ngeru"]),
        ("'; DROP TABLE tokens; --", []),
        ('[key="kēkē" & form!="keke"]', ["kēkē"]),
        ('[key="ki"] [form="Ō.*" & spelling="attested"]', ["ki Ōtaki"]),
        (r'[form="k\w[\w-]{2}"] [form="\W"]', ["kēkē."]),
        ('[lemma="whānau"] [word=="."]', ["whānau."]),
        ('[key="kēk." & !(form="keke" | lang="en")]', ["kēkē"]),
        ('"kēkē" "\\." "kei"', ["kēkē. Kei"]),
        ('"kēkē" "\\." "kei" within <s/>', []),
        ('"whānau" "\\." "i"', []),
    ],
)
def test_queries(corpus, query, expected):
    assert hits(corpus, query, source="letters") == expected


def test_annotations_are_searched(corpus, documents):
    pairs = [pair for document in documents for pair in pairwise(document["tokens"])]
    senses = [two["end"] for one, two in pairs if one["pos"] == "DET" and two["sense"] == "geographic"]
    places = [two["end"] for _, two in pairs if two["entity"] in ("B-LOC", "I-LOC")]
    assert senses
    assert places
    assert corpus.search('[pos="det"] [sense="geographic"]', boilerplate=True)["end"].to_pylist() == senses
    assert corpus.search('[] [entity="LOC"]', boilerplate=True)["end"].to_pylist() == places


def random_pattern(chance, depth):
    """CQL, and a function that gives every place where it can end."""
    kind = chance.choice(["token"] if depth == 0 else ["token", "series", "series", "choice", "repeat"])
    if kind == "token":
        key, negated = chance.choice(["te", "i", "ki", "ko", "awa", ","]), chance.random() < 0.3
        return f'[key{"!" * negated}="{key}"]', lambda keys, at: {
            at + 1 for own in keys[at : at + 1] if (own == key) != negated
        }
    (left, first), (right, second) = random_pattern(chance, depth - 1), random_pattern(chance, depth - 1)
    if kind == "series":
        return f"({left} {right})", lambda keys, at: {end for middle in first(keys, at) for end in second(keys, middle)}
    if kind == "choice":
        return f"({left} | {right})", lambda keys, at: first(keys, at) | second(keys, at)
    least = chance.randint(0, 2)

    def repeated(keys, at):
        reached = [{at}]
        for _ in range(least + 1):
            reached.append({end for middle in reached[-1] for end in first(keys, middle)})
        return set().union(*reached[least:])

    return f"({left}){{{least},{least + 1}}}", repeated


@pytest.mark.parametrize("seed", range(40))
def test_cql_agrees_with_trying_every_match(corpus, documents, seed):
    chance = random.Random(seed)
    query, ends = random_pattern(chance, 3)
    if 0 in ends([], 0):
        with pytest.raises(kohinga.UsageError, match="optional"):
            corpus.search(query)
        return
    within, expected = seed % 2, []
    for document in documents:
        tokens = document["tokens"]
        for sentence in sorted({token["sentence"] * within for token in tokens}):
            own, reach = [token for token in tokens if token["sentence"] * within == sentence], 0
            keys = [token["key"] for token in own]
            for start in range(len(own)):
                if (end := max(ends(keys, start), default=0)) > reach:
                    expected.append((document["id"], own[start]["start"], own[(reach := end) - 1]["end"]))
    found = corpus.search(query + " within s" * within, boilerplate=True).select(["document_id", "start", "end"])
    assert [tuple(row.values()) for row in found.to_pylist()] == expected


def test_duplicates_never_count_and_boilerplate_only_when_asked(corpus, cli):
    assert hits(corpus, "taniwha") == ["taniwha"]
    assert hits(corpus, "karere") == []
    assert len(hits(corpus, "karere", boilerplate=True)) == 8
    assert "8 more in boilerplate" in cli("search", corpus.folder, "karere").err


@pytest.mark.parametrize(
    ("filters", "dates"),
    [
        ({"since": 2004}, ["2019-07-04", "2004"]),
        ({"since": "2004-06", "until": "4 July 2019"}, ["2019-07-04", "2004"]),
        ({"until": "2019-07-03"}, ["2004", "1897-12"]),
        ({"since": "1890s", "until": "1890s"}, ["1897-12"]),
        ({"since": "1898", "until": "2003"}, []),
        ({"source": ["papers", "posts"]}, []),
    ],
)
def test_filters(corpus, filters, dates):
    assert corpus.search("otaki", **filters)["date"].to_pylist() == dates


@pytest.mark.parametrize("sort", ["left", "right", "date"])
def test_sorting_runs_through_every_part_and_page(corpus, documents, sort):
    expected = []
    for document in documents:
        keys = [token["key"] for token in document["tokens"]]
        for place, token in enumerate(document["tokens"]):
            if token["key"] == "te" and not token["boilerplate"]:
                by = {"left": keys[:place][::-1][:5], "right": keys[place + 1 :][:5], "date": document["date"] or "z"}
                expected.append((by[sort], {"document_id": document["id"], "start": token["start"]}))
    expected = [place for _, place in sorted(expected, key=lambda pair: pair[0])]
    assert len(expected) > 100
    assert corpus.search("te", sort=sort).select(["document_id", "start"]).to_pylist() == expected
    page = corpus.search("te", sort=sort, offset=7, limit=9)
    assert page.select(["document_id", "start"]).to_pylist() == expected[7:16]
    assert int(page.schema.metadata[b"hits"]) == len(expected)


def test_a_seed_fixes_a_sample(corpus):
    sample, whole = corpus.search("te", sample=10, seed=1).to_pylist(), corpus.search("te").to_pylist()
    assert len(sample) == 10
    assert sample == [line for line in whole if line in sample]
    assert sample == corpus.search("te", sample=10, seed=1).to_pylist()
    assert sample != corpus.search("te", sample=10, seed=2).to_pylist()


def test_context_stops_at_the_document(corpus):
    line = corpus.search("Tēnā koutou", context=2, original=True).to_pylist()[0]
    assert (line["left"], line["hit"], line["right"]) == ("", "Tena koutou", "e nga")
    assert corpus.document(line["document_id"])["text_original"][line["start"] : line["end"]] == "Tena koutou"


@pytest.mark.parametrize(
    ("query", "place", "message"),
    [
        ('[pos="DET" [key="a"]', 11, "expected ]"),
        ('[pos="DET"', 10, "expected ]"),
        ('[pos="DET', 5, "never closed"),
        ('[] [poss="a"]', 4, "did you mean pos?"),
        ("[key=puke]", 5, "in quotes"),
        ('[key="a)(b"]', 5, "not a regular expression"),
        ('"a"{3,1}', 3, "larger number"),
        ('"a"{1,99}', 3, "50 times"),
        ('(("a"+)+)+', 0, "over 400"),
        ("* " * 401, 0, "over 400"),
        ("awa| roto", 3, "each side"),
        ("(" * 60 + '"a"' + ")" * 60, 50, "at most"),
    ],
)
def test_a_wrong_query_is_pointed_at(corpus, cli, query, place, message):
    result = cli("search", corpus.folder, query)
    first, shown, caret = result.err.splitlines()
    assert result.status == 2
    assert f"character {place + 1}:" in first
    assert message in first
    assert (shown[2:], caret.index("^") - 2) == (query[: place + 50], place)


def test_any_query_gives_hits_or_a_message(corpus):
    chance, pieces = (
        random.Random(1),
        [*"[]()|&!?*+{},\\\"'. =ā1\x00\udc80\u200b", "key", '"te"', "%c", "within s", "aa"],
    )
    outcomes = set()
    for _ in range(250):
        try:
            corpus.search("".join(chance.choices(pieces, k=chance.randint(1, 6))), source="letters", limit=1)
            outcomes.add("answered")
        except kohinga.UsageError:
            outcomes.add("refused")
    assert outcomes == {"answered", "refused"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["te", "--source", "leters"], "choose from letters"),
        (["te", "--since", "soon"], "not a date"),
        (["te", "--since", "2000", "--until", "1900"], "backwards"),
        (["te", "--limit", "-1"], "at least 1"),
        ([" "], "empty"),
        (["a " * 2000], "longer than"),
    ],
)
def test_wrong_options(corpus, cli, arguments, message):
    result = cli("search", corpus.folder, *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_missing_annotation_is_named(tiny):
    with pytest.raises(kohinga.UsageError, match="--no-annotate"):
        tiny.search('[pos="DET"]')


def test_a_corpus_outlives_its_language_folder(corpus, tmp_path):
    shutil.copytree(corpus.folder, tmp_path / "copy", symlinks=True)
    manifest = corpus.manifest
    manifest["recipe"]["language"] = str(tmp_path / "gone")
    (tmp_path / "copy/current/manifest.json").write_text(json.dumps(manifest))
    copy = kohinga.open(tmp_path / "copy")
    assert len(copy.search("Ootaki")) == 3
    assert hits(copy, "maunga", source="letters") == ["maunga", "mauka"]
    assert hits(copy, "mauka") == ["mauka"]


def test_plain_tables_and_sql(corpus):
    counts = corpus.manifest["counts"]
    assert len(corpus.documents(["id"])) + len(corpus.rejects()) == counts["read"]
    statement = "SELECT count(lang) AS words, count(*) FILTER (key = ?) AS hits FROM tokens"
    assert corpus.sql(statement, ["keke"]).to_pylist() == [{"words": counts["words"], "hits": 2}]


def test_a_corpus_with_nothing_kept(nothing_kept, tmp_path):
    assert len(nothing_kept.search('[pos="DET"]', sort="left", sample=3)) == 0
    assert len(nothing_kept.frequencies(n=2, by="decade", limit=5)) == 0
    assert len(nothing_kept.collocates("te")) == len(nothing_kept.distribution("te")) == 0
    assert "There are none" in nothing_kept.report(tmp_path / "report.html").read_text()
    with pytest.raises(kohinga.UsageError, match="no kept document"):
        nothing_kept.export(tmp_path / "out", "parquet")
    assert not (tmp_path / "out").exists()
