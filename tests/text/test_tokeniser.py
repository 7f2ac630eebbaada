import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transforms.text.decoding import decode
from transforms.text.folding import fold
from transforms.text.tokeniser import tokenise
from transforms.text.word_cache import WordCache


def sentences(text):
    tokens = tokenise([text])
    forms = tokens.forms()
    return [" ".join(forms[a:b]) for a, b in zip(tokens.sentences, tokens.sentences[1:], strict=False)]


@pytest.mark.parametrize(
    "token",
    ["Whanganui-a-Tara", "w’are", "mi'i", "1,000.50", "10:30", "<user>", "<link>", "#reo", "@tahi_rua", "a@b.co.nz",
     "https://example.org/a?b=1", "www.example.org", "👩‍👩‍👧", "👍🏽", "..."],
)  # fmt: skip
def test_one_token(token):
    assert tokenise([f"ko {token}, nē"]).forms() == ["ko", token, ",", "nē"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Haere mai. Noho mai!", ["Haere mai .", "Noho mai !"]),
        ("Ko Mr. A. B. Tahi tēnei.", ["Ko Mr . A . B . Tahi tēnei ."]),
        ("“Āe.” Ka haere ia.", ["“ Āe . ”", "Ka haere ia ."]),
        ("He aha? ka ui ia", ["He aha ? ka ui ia"]),
        ("Te Upoko\nKa haere ia", ["Te Upoko", "Ka haere ia"]),
        (
            "Ka haere ngā tamariki katoa o te kura ki te kite i a\nHine",
            ["Ka haere ngā tamariki katoa o te kura ki te kite i a Hine"],
        ),
        ("tahi\n\nrua", ["tahi", "rua"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.lists(
        st.text(st.sampled_from("aāKw1 .\n-':/@#<>😀\u200d\u0304") | st.characters(codec="utf-8"), max_size=30),
        max_size=4,
    )
)
def test_tokens_are_slices_that_cover_the_text(texts):
    tokens = tokenise(texts)
    assert len(set(tokens.words)) == len(tokens.words)
    for number, text in enumerate(texts):
        own = range(*tokens.documents[number : number + 2])
        assert [text[tokens.start[i] : tokens.end[i]] for i in own] == [tokens.words[tokens.word[i]] for i in own]
        visible = [c for c in text if c.isprintable() and not c.isspace()]
        assert visible == [c for i in own for c in tokens.words[tokens.word[i]] if c.isprintable()]
        assert tokenise([text]).forms() == [tokens.words[tokens.word[i]] for i in own]
    assert set(tokens.documents) <= set(tokens.sentences)


def test_fold_keeps_length_and_other_scripts():
    assert [fold(word) for word in ("Ōtaki", "ÖTAKI", "W’are", "İ", "Йошкар")] == [
        "otaki",
        "otaki",
        "w'are",
        "i",
        "йошкар",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["tërä Mäori", "Äe, ä, ö ü.", "Nö reira, tënä koutou, ä, kia ora “anö”."])
def test_decoding(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_word_cache_computes_once_and_survives_overflow():
    asked = []
    cache = WordCache(lambda words: asked.extend(words) or np.array([len(word) for word in words]), capacity=4)
    assert cache(["a", "bb"]).tolist() == [1, 2]
    assert cache(["bb", "ccc"]).tolist() == [2, 3]
    assert asked == ["a", "bb", "ccc"]
    assert cache(["dddd", "a", "eeeee"]).tolist() == [4, 1, 5]
    assert cache(["a", "b", "c", "d", "ee"]).tolist() == [1, 1, 1, 1, 2]
