"""The sentences here are made up."""

import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kohinga
from kohinga.text import normaliser_of
from schemas.records import Layout
from tests.helpers import maori_text, unmarked
from transforms.orthography.speller import CONVENTIONS, SPELLING_LABELS
from transforms.text.tokeniser import tokenise


def keys_of(word):
    rows, pool = normaliser_of("mi").keys([word])
    return [pool.texts[number] for number in rows[0, :, 1]]


def normalise(text, layout=Layout.PROSE):
    return normaliser_of("mi").normalise([text], [layout])


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        *(
            (form, "Māori")
            for form in (
                "Mäori",
                "Mâori",
                "Ma\u0304ori",
                "M¯aori",
                "Ma¯ori",
                "Ma¯ ori",
                "Ma \u0304ori",
                "Maaori",
                "Maori",
                "MÃ¤ori",
            )
        ),
        ("MAORI", "MĀORI"),
        ("MAAORI", "MĀORI"),
        ("nga¯ iwi", "ngā iwi"),
        ("Pa¯ keha¯", "Pākehā"),
        ("NgÄ\x81ti", "Ngāti"),
        ("tÄ“nei", "tēnei"),
        ("kÅ\x8drero", "kōrero"),
        ("whaanau", "whānau"),
        ("Ootaki", "Ōtaki"),
        ("whakaaahua", "whakaāhua"),
        *(
            (form, form)
            for form in ("Müller", "naïve", "good", "whakaaro", "manaaki", "mataara", "haereere", "whakaae")
        ),
        *(
            (form, form)
            for form in ("wenua", "mauka", "w'are", "mi'i", "Te Whanganui-a-Tara", "Kai-iwi", "U.S.", "Obama")
        ),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "Ko te {} o te kura", "Ko te {} o ngaa kura maa raatou"])
def test_the_table_of_spellings(written, standard, frame):
    expected = frame.format(standard).replace("ngaa", "ngā").replace("maa raatou", "mā rātou")
    assert kohinga.macronise(frame.format(written)) == expected


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        (
            "I haere nga tangata ki te hui, a, ka korero te tangata ra.",
            "I haere ngā tāngata ki te hui, ā, ka kōrero te tangata rā.",
        ),
        ("Ko nga tamariki o tēnei kura e kōrero ana.", "Ko ngā tamariki o tēnei kura e kōrero ana."),
        ("He pai te keke mā ngā tangata o tēnei kāinga.",) * 2,
        ("Ko Ngaa Rauru te iwi e kōrero ana i tēnei rā mō ngā whānau.",) * 2,
        ("I want to take no more time to make a mate at home.",) * 2,
        ("Ua haere te mau tamarii i te fare haapiiraa i teie poipoi.",) * 2,
        ("  nga\tiwi \r\n\r\ntenei wha-\nnau\n", "  ngā\tiwi \r\n\r\ntēnei wha-\nnau\n"),
    ],
)
def test_documents(written, standard):
    assert kohinga.macronise(written) == standard


def test_double_vowels_as_output():
    assert kohinga.macronise("Ko nga whānau o Ōtaki me Rīga", to="double-vowel") == "Ko ngaa whaanau o Ootaki me Rīga"


@pytest.mark.parametrize(
    ("text", "convention", "labels"),
    [
        ("nga iwi o te motu", "unmarked", "predicted attested attested attested attested"),
        ("ngā iwi", "macron", "attested attested"),
        ("ngä iwi", "diaeresis", "converted attested"),
        ("ngaa iwi", "double_vowel", "converted attested"),
        ("nga¯ iwi", "macron", "converted attested"),
        ("nga iwi Māori", "partly_marked", "predicted attested attested"),
    ],
)
def test_conventions(text, convention, labels):
    result = normalise(text)
    assert CONVENTIONS[result.convention[0]] == convention
    assert [SPELLING_LABELS[code] for code in result.spelling] == labels.split()


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("te whaka-\n  aro nui", "te whakaaro nui"),
        ("ki Wai-\r\nkato", "ki Waikato"),
        ("ki Te Whanganui-\na-Tara", "ki Te Whanganui-a-Tara"),
        ("ki Te Whanganui-a-Ta-\nra", "ki Te Whanganui-a-Tara"),
        ("ki Kai-\niwi", "ki Kai-iwi"),
        ("he hui ā-\niwi", "he hui ā-iwi"),
        ("a well-\nknown govern-\nment", "a well-known government"),
        ("i te tau 1860-\n1872", "i te tau 1860-1872"),
        ("E hoa,\x97ka pai", "E hoa,—ka pai"),
        (
            "   12    TE AO HOU.\n  Ka haere te iwi ki te hui i te ata, ka\nhoki mai i te ahiahi.\n"
            "     Ka mutu te hui i te marae o te\niwi nui.",
            "12 TE AO HOU.\n\nKa haere te iwi ki te hui i te ata, ka hoki mai i te ahiahi.\n\n"
            "Ka mutu te hui i te marae o te iwi nui.",
        ),
    ],
)
def test_printed_lines(written, text):
    assert normalise(written, Layout.PRINTED).text.strings() == [text]


def test_offsets_lead_back_to_the_text_as_written():
    written = " @tahi  Ko ngaa Ma¯ ori,\tme NgÄ\x81ti whaka-\naro https://example.org/a"
    for layout, expected in [
        (
            Layout.TWEET,
            ["@tahi", "Ko", "ngaa", "Ma¯ ori", ",", "me", "NgÄ\x81ti", "whaka", "-", "aro", "https://example.org/a"],
        ),
        (
            Layout.PROSE,
            ["@tahi", "Ko", "ngaa", "Ma¯ ori", ",", "me", "NgÄ\x81ti", "whaka-\naro", "https://example.org/a"],
        ),
    ]:
        result = normalise(written, layout)
        assert [written[a:b] for a, b in zip(result.original_start, result.original_end, strict=True)] == expected
    assert normalise(written, Layout.TWEET).tokens.forms()[::10] == ["<user>", "<link>"]


PIECES = [
    "nga",
    "ngā",
    "ngaa",
    "Mäori",
    "te",
    "a",
    "Ma¯ori",
    "tangata",
    "good",
    "tÄ“nei",
    " ",
    " ",
    " ",
    "\n",
    "-",
    ".",
    "¯",
    "\x97",
    "\u0304",
    "\xad",
    "\r",
    "@a",
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from(Layout))
def test_offsets_are_always_in_order_and_in_range(written, layout):
    result = normalise(written, layout)
    text, tokens = result.text.strings()[0], result.tokens
    assert [text[a:b] for a, b in zip(tokens.start, tokens.end, strict=True)] == tokens.forms()
    assert tokenise([text]).forms() == tokens.forms()
    assert all(0 <= a <= b <= len(written) for a, b in zip(result.original_start, result.original_end, strict=True))
    assert sorted(result.original_start) == list(result.original_start)


def test_normalising_twice_equals_once_and_no_macron_is_lost():
    rng = random.Random(2)
    spellings = [
        str,
        unmarked,
        lambda word: word.replace("ā", "aa"),
        lambda word: word.replace("ā", "ä"),
        lambda word: unicodedata.normalize("NFD", word),
    ]
    texts = []
    for _ in range(300):
        own = rng.sample(spellings, rng.randint(1, 3))
        texts.append(" ".join(rng.choice(own)(word) for word in maori_text(rng, rng.randint(1, 3)).split()))
    once = kohinga.macronise(texts)
    assert kohinga.macronise(once) == once
    assert once[:20] == [kohinga.macronise(text) for text in texts[:20]]
    for written, standard in zip(texts, once, strict=True):
        assert all(a.count("ā") <= b.count("ā") for a, b in zip(written.split(), standard.split(), strict=True))


@pytest.mark.parametrize(
    ("word", "key", "standard_key", "lemma"),
    [
        ("Ōtaki", "otaki", "otaki", "ōtaki"),
        ("Ootaki", "otaki", "otaki", "ootaki"),
        ("whakaaro", "whakaaro", "whakaaro", "whakaaro"),
        ("wenua", "wenua", "whenua", "wenua"),
        ("mauka", "mauka", "maunga", "mauka"),
        ("w’are", "w'are", "whare", "w’are"),
        ("mi'i", "mi'i", "mihi", "mi'i"),
        ("waka", "waka", "waka", "waka"),
    ],
)
def test_keys(word, key, standard_key, lemma):
    assert keys_of(word) == [key, standard_key, lemma]


def test_lemmas():
    passives = {
        "kōrerotia": "kōrero",
        "tukua": "tuku",
        "kitea": "kite",
        "mahia": "mahi",
        "tangohia": "tango",
        "whakaaturia": "whakaatu",
        "patua": "patu",
        "rangona": "rongo",
        "tirohia": "titiro",
        "arohaina": "aroha",
    }
    bases = [
        "whenua",
        "karakia",
        "hiahia",
        "moana",
        "wairua",
        "katoa",
        "kuia",
        "mokopuna",
        "atua",
        "tuatahi",
        "pirihimana",
        "wahine",
    ]
    expected = passives | {base: base for base in bases}
    assert {word: keys_of(word)[2] for word in expected} == expected


def test_letters_that_are_not_marks_compose_too():
    assert kohinga.macronise(unicodedata.normalize("NFD", "한글")) == "한글"


@pytest.mark.parametrize("seed", range(5))
def test_no_repair_reaches_into_the_next_document(seed):
    rng = random.Random(seed)
    pieces = [
        "wha-\n",
        "nau",
        " ",
        "\n",
        "\r\n",
        "@hoa",
        "nga",
        "¯",
        "\u0304",
        "Ä",
        "\x81",
        "https://a.nz",
        "\xad",
        "TE REO",
    ]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(200)]
    layouts = rng.choices(list(Layout), k=len(texts))
    together, alone = normaliser_of("mi").normalise(texts, layouts), list(map(normalise, texts, layouts))
    assert together.text.strings() == [own.text.strings()[0] for own in alone]
    for side in ("original_start", "original_end"):
        assert getattr(together, side).tolist() == [place for own in alone for place in getattr(own, side).tolist()]
