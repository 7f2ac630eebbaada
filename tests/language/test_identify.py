"""The sentences here are made up."""

import json
import random
import re
import shutil

import platformdirs
import pytest
from langid import langid

import kohinga
from tests.helpers import EXAMPLES, ROOT, by_source_id, maori_text, misread, run_examples, unmarked
from transforms.language import outside
from transforms.profile import BUNDLED

ENGLISH = "The committee met on Tuesday and agreed that the road should be repaired before the winter. "


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("mi", "Kei te haere ngā tamariki ki te kura."),
        ("mi", "KEI TE HAERE NGA TAMARIKI KI TE KURA"),
        ("mi", "Kua mate atu rātou katoa."),
        ("mi", "Ngaa mihi nui ki a koutou i teenei raa."),
        ("mi", "I haere a William Thompson rāua ko Elizabeth ki Christchurch."),
        ("mi", "Kia ora"),
        ("en", "I take a pine"),
        ("en", "The people of Ngāti Porou and Te Arawa met in Rotorua."),
        ("rar", "Kua aere atu te au tamariki ki te apii i teia popongi, e kare ratou i oki mai."),
        ("ty", "Ua haere te mau tamarii i te fare haapiiraa i teie poipoi."),
        ("haw", "Ua hele nā keiki i ke kula i kēia kakahiaka."),
        ("sm", "Sa o tamaiti i le aoga i le taeao nei."),
        ("to", "Naʻe ʻalu ʻa e fānau ki he akó he pongipongí ni."),
        ("fj", "Era sa lako na gone ki koronivuli ena mataka nikua."),
        ("ja-Latn", "kodomo tachi wa kesa gakkou ni ikimashita"),
        ("de", "Die Kinder sind heute Morgen zur Schule gegangen und noch nicht zurückgekommen."),
        ("ja", "子供たちは今朝学校に行きました。まだ帰っていません。"),
        *(("und", text) for text in ("", "   ", "😀🎉", "1897", "mate", "take", "https://example.org")),
    ],
)
def test_language(code, text):
    assert kohinga.identify(text) == code


def test_noise_and_company_change_nothing():
    rng = random.Random(1)
    texts = [spell(maori_text(rng, 1)) for spell in (str, unmarked, lambda text: misread(text, rng)) for _ in range(30)]
    assert kohinga.identify([*texts, ENGLISH]) == ["mi"] * 90 + ["en"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("I take a pine", "en en en en"),
        ("I hoko ia i te laptop hou", "mi mi mi mi mi en mi"),
        ("We had a hui with the whānau", "en en en mi en en mi"),
        ("Ko te take he mate nui", "mi mi mi mi mi mi"),
        ("Tēnā koutou katoa . I move that the bill be read", "mi mi mi en en en en en en en"),
    ],
)
def test_words(text, labels):
    assert re.findall(r"Lang=(\w+)", kohinga.tag(text, tokenised=True)) == labels.split()


def test_a_bilingual_page_keeps_its_maori(tmp_path):
    passage = maori_text(random.Random(0), 2)
    (tmp_path / "in.jsonl").write_text(
        json.dumps({"id": "both", "text": ENGLISH * 12 + passage})
        + "\n"
        + json.dumps({"id": "names", "text": ENGLISH + "It runs from Te Kūiti to Ōtorohanga, in Ngāti Maniapoto land."})
    )
    kohinga.build(tmp_path / "in.jsonl", tmp_path / "out")
    documents = by_source_id(tmp_path / "out")
    assert [(row["lang"], row["status"]) for row in documents.values()] == [("en", "kept"), ("en", "other_language")]


def test_the_docs_build_a_second_language(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(shutil.copytree(EXAMPLES / "hawaiian", tmp_path / "hawaiian"))
    assert run_examples(ROOT / "docs/languages.md", cli) == 3
    documents = by_source_id("corpus")
    assert [row["status"] for row in documents.values()] == ["kept", "duplicate", "kept", "other_language"]
    assert documents["1"]["text"] == documents["2"]["text"]
    assert (documents["3"]["lang"], documents["3"]["text"]) == ("haw", "Ua noho mākou ma ka hale me lākou.")
    assert json.loads(cli("evaluate", "haw/language", "training/haw.txt", "--json").out)["accuracy"] == 1
    assert json.loads(cli("evaluate", "haw/macrons", "training/haw.txt", "--json").out)["accuracy"] > 0.95


def test_a_profile_alone_is_a_language(tmp_path):
    (tmp_path / "profile.toml").write_text('code = "sm"')
    assert kohinga.identify("Sa o tamaiti i le aoga i le taeao nei.", language=tmp_path) == "sm"
    assert kohinga.macronise("Sa o tamaiti i le aoga.", language=tmp_path) == "Sa o tamaiti i le aoga."


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ('code = "xx"', "does not know 'xx'"),
        ('cod = "mi"', "did you mean 'code'"),
        ("code = 1", "must be a str"),
        ("", "needs a `code`"),
    ],
)
def test_a_bad_profile_is_one_line(tmp_path, cli, profile, message):
    (tmp_path / "profile.toml").write_text(profile)
    result = cli("identify", "--language", tmp_path, stdin="kia ora")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert message in result.err


OUTSIDE = {
    "fr": "Les enfants sont allés à la rivière avec leur grand-mère ce matin.",
    "de": "Die Kinder sind heute Morgen mit ihrer Großmutter zum Fluss gegangen.",
    "th": "เด็กๆไปที่แม่น้ำเมื่อเช้านี้",
    "hi": "बच्चे आज सुबह अपनी दादी के साथ नदी पर गए और वहाँ उन्होंने मछलियाँ पकड़ीं।",
    "zh": "孩子们今天早上和奶奶一起去了河边。",
}


def test_langid_names_the_languages_that_we_lack():
    assert kohinga.identify(list(OUTSIDE.values())) == list(OUTSIDE)


def test_our_kernel_answers_as_langid_does_with_a_cache_a_damaged_one_or_none(tmp_path, monkeypatch):
    rng, words = random.Random(0), " ".join(OUTSIDE.values()).split()
    texts = ["", *(" ".join(rng.choices(words, k=rng.randint(1, 9))) for _ in range(60))]
    library = langid.LanguageIdentifier.from_modelstring(langid.model, norm_probs=True)
    expected = [code if sure >= outside.LEAST_CONFIDENCE else "und" for code, sure in map(library.classify, texts)]
    assert len(set(expected)) > 3
    monkeypatch.setattr(langid.LanguageIdentifier, "from_modelstring", lambda _: unpacked.append(1) or library)
    monkeypatch.setattr(outside, "_model", outside._model.__wrapped__)
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: folder)
    unpacked, folder = [], tmp_path / "cache"
    assert outside.ask_langid(texts) == outside.ask_langid(texts) == expected and len(unpacked) == 1
    (file := next(folder.iterdir())).write_bytes(file.read_bytes()[:1000])
    assert outside.ask_langid(texts) == expected
    folder = file / "unwritable"
    assert outside.ask_langid(texts) == expected and len(unpacked) == 3


@pytest.mark.parametrize("model", ["language", "macrons", "pos", "senses"])
def test_a_damaged_model_is_one_line(cli, tmp_path, model):
    shutil.copytree(BUNDLED / "mi", tmp_path / "mi")
    (file := min((tmp_path / "mi" / model).glob("*.npz"))).write_bytes(file.read_bytes()[:5000])
    result = cli("tag", "--language", tmp_path / "mi", stdin="Kia ora")
    assert (result.status, result.err.count("\n")) == (1, 1) and f"{model} is damaged" in result.err
