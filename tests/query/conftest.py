"""Corpora of made-up text, built by the real pipeline."""

import json
import random

import pytest

import kohinga

SCRIPT = "<script>document.title='run'</script>"
MASTHEAD = "KO TE KARERE O TE MOTU."
WORDS = [*["te", "i", "ki", ","] * 3, "ka", "ngā", "he", "maunga", "awa", "whare", "haere", "nui", "pai", "wai", "puke"]
SOURCES = {
    "letters": (
        {"sharing": "open", "licence": "CC BY 4.0", "kaitiaki": f"Te Rōpū | {SCRIPT}"},
        [
            {
                "id": "otaki",
                "date": "2019-07-04",
                "url": "https://user:hunter2@example.org/otaki",
                "author": "Kaituhi Tahi",
                "series": "Ngā reta",
                "attachment": "/home/someone/letter.pdf",
                "text": "I haere mātou ki Ōtaki i tēnei rā. He keke reka tā mātou kai, ā, he mamae tōku kēkē.\n\n"
                "Kei te taha o ngā maunga te whare o tō mātou whānau.",
            },
            {
                "id": "double",
                "date": "2004",
                "text": "I hui ngaa whaanau ki Ootaki i teenei raa. I koorero ngaa kaumaatua moo te mahi, aa, "
                "he whakaaro nui too raatou.",
            },
            {
                "id": "bare",
                "date": "1897-12",
                "text": "Tena koutou e nga iwi. Kua tae mai matou ki Otaki i tenei ra, a kua kite i te mauka teitei.",
            },
            {
                "id": "hostile",
                "title": f'{SCRIPT} "x"\n# sent_id = 1',
                "url": "javascript:document.title='run'",
                "text": f"=SUM(A1) ngeru {SCRIPT} he kōrero tēnei mō ngā mea katoa o te ao & ngā tāngata "
                "\u202ekatoa o tō tātou kāinga nui, o tō tātou marae hoki.",
            },
            {"id": "english", "text": "The river runs from the mountain to the sea, and the children swim there."},
            {"id": "empty", "text": ""},
        ],
    ),
    "papers": (
        {},
        [
            {
                "id": "secret",
                "date": "1901",
                "text": "He kōrero huna tēnei mō te taniwha e noho ana i raro i te rākau o tō mātou pā tawhito.",
            },
            {
                "id": "secret-again",
                "date": "1902",
                "text": "He kōrero huna tēnei mō te taniwha e noho ana i raro i te rākau o tō mātou pā tawhito.",
            },
            {
                "id": "private-copy",
                "date": "1890",
                "text": "Tena koutou e nga iwi. Kua tae mai matou ki Otaki i tenei ra, a kua kite i te mauka teitei.",
            },
        ],
    ),
    "posts": (
        {"sharing": "open"},
        [
            {
                "id_str": "987654321001",
                "created_at": "Mon Sep 14 08:15:00 +0000 2020",
                "full_text": "Mōrena @hoa_tauira! He rā ātaahua tēnei mō tātou katoa https://example.org/pikitia",
                "user": {"screen_name": "kaitihau_tauira", "location": "Wāhi Tauira"},
                "url": "https://twitter.com/kaitihau_tauira/status/987654321001",
            },
            {
                "id_str": "987654321002",
                "created_at": "Tue Sep 15 08:15:00 +0000 2020",
                "full_text": "Tirohia ngā kōrero a tōku hoa i tēnei wāhi, he tino pai rawa twitter.com/hoa_tauira",
                "user": {"screen_name": "kaitihau_tauira"},
            },
            {
                "name": "a tweet that only its link gives away",
                "author": "kaitihau_tauira",
                "url": "https://x.com/kaitihau_tauira/status/987654321003",
                "text": "Kei te ako au i ngā waiata hou i tēnei wiki, ā, he tino pai ki ahau.",
            },
        ],
    ),
}


def random_records(seed):
    """Few words, so that patterns often match. The masthead repeats, which makes it boilerplate."""
    chance = random.Random(seed)
    for number in range(12):
        sentences = (" ".join(["Ko", *chance.choices(WORDS, k=chance.randint(3, 14))]) + "." for _ in range(6))
        text = f"{MASTHEAD}\n\n" * (number % 3 == 0) + " ".join(sentences).replace(" ,", ",")
        yield {"id": f"r{number}", "date": chance.choice(["1885", "1897-03", "1897-12-21", "1955", ""]), "text": text}


def build(folder, sources, **options):
    recipe = ""
    for name, (rights, records) in sources.items():
        (folder / f"{name}-file.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        settings = {"name": name, "path": f"{name}-file.jsonl", **rights}
        recipe += "[[sources]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    (folder / "recipe.toml").write_text(recipe)
    kohinga.build(folder / "recipe.toml", folder / "corpus [1]", workers=1, **options)
    return kohinga.open(folder / "corpus [1]")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    randoms = {name: ({}, list(random_records(name))) for name in ("north", "south")}
    return build(tmp_path_factory.mktemp("query"), SOURCES | randoms)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Small enough to work out by hand: 12 words in one source and 8 in the other. It has no annotations."""
    sources = {
        "one": ({}, [{"text": "Ka rere te awa nui. Ka pai te awa."}, {"text": "He awa nui"}]),
        "two": ({}, [{"text": "Ka piki te tangata i te maunga nui."}]),
    }
    return build(tmp_path_factory.mktemp("tiny"), sources, annotate=False)


@pytest.fixture(scope="session")
def nothing_kept(tmp_path_factory):
    sources = {"english": ({"sharing": "open"}, [{"text": "The river runs from the mountain down to the sea."}])}
    return build(tmp_path_factory.mktemp("nothing"), sources, annotate=False)


@pytest.fixture(scope="session")
def documents(corpus):
    """Each kept document with its tokens, in corpus order: what the slow, plain checks work from."""
    kept = {row["id"]: row | {"tokens": []} for row in corpus.documents().to_pylist() if row["status"] == "kept"}
    for token in corpus.tokens().to_pylist():
        kept[token["document_id"]]["tokens"].append(token)
    return list(kept.values())
