"""Linking place names. The documents and the positions are made up."""

import json

import pytest

from kohinga import UsageError
from transforms.places.gazetteer import Gazetteer
from transforms.places.linking import Linker, Mention
from transforms.places.place_words import PlaceWords
from transforms.profile import load_profile

WORDS = PlaceWords(load_profile().folder / "place-words.toml")


@pytest.fixture
def linked(examples):
    gazetteer = Gazetteer(examples / "gazetteer.csv", WORDS.kinds)

    def links(*phrases, apart=0):
        mentions = []
        for number, phrase in enumerate(phrases):
            before, name, after = phrase.replace("]", "[").split("[")
            mentions.append(Mention(name, number * apart, before.split()[::-1], after.split()))
        Linker(gazetteer, WORDS).link(mentions)
        return [(mention.link, mention.place and mention.place.id) for mention in mentions]

    return links


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("[Nuhaka]", ("unique", "6")),
        ("[NUUHAKA]", ("unique", "6")),
        ("[Whare-kāuri]", ("unique", "7")),
        ("[Aoraki]", ("unique", "8")),
        ("[Hawaiki]", ("unknown", None)),
        ("[Wairoa]", ("ambiguous", None)),
        ("[Waikato]", ("ambiguous", None)),
        ("te awa o [Waikato]", ("feature", "2")),
        ("ko [Waikato] te awa", ("feature", "2")),
        ("[Te Awa o Waikato]", ("feature", "2")),
        ("[Aoraki Maunga]", ("feature", "8")),
        ("[Rotorua Maunga]", ("unknown", None)),
        ("te awa , ko [Waikato]", ("ambiguous", None)),
        ("te taone o [Wairoa]", ("feature", "4")),
    ],
)
def test_a_name_alone(linked, phrase, expected):
    assert linked(phrase) == [expected]


def test_within_is_not_a_lake():
    assert WORDS.kinds_said(["o", "roto", "i"], []) == set()
    assert WORDS.kinds_said(["o", "roto", "te"], []) == {"lake"}


def test_the_document_settles_a_name(linked):
    assert linked("[Wairoa]", "[Nūhaka]")[0] == ("nearby", "4")
    assert linked("[Wairoa]", "[Nūhaka]", apart=10)[0] == ("ambiguous", None)
    assert linked("[Wairoa]", "[Nūhaka]", "[Rotorua]")[0] == ("ambiguous", None)
    assert linked("[Wairoa]", "te taone o [Wairoa]", apart=10)[0] == ("repeated", "4")


def test_gazetteers_as_people_save_them(write):
    file = write("g.csv", "Places\n\nName;Lat;Long\nWharekauri;-43,7;183,4\nHawaiki;;\n")
    gazetteer = Gazetteer(file, ())
    assert [(place.longitude, place.latitude) for place in gazetteer.look_up("Wharekauri")[0]] == [(-176.6, -43.7)]
    assert gazetteer.look_up("Hawaiki") == ([], [])
    with pytest.raises(UsageError, match=r"line 2: the latitude '176\.3'"):
        Gazetteer(write("swapped.csv", "name,latitude,longitude\nRotorua,176.3,-38.1\n"), ())
    with pytest.raises(UsageError, match="no place with a name, a latitude and a longitude"):
        Gazetteer(write("grid.csv", "name,east,north\nRotorua,1,2\n"), ())


def test_export(cli, corpus, examples, tmp_path):
    out = tmp_path / "places.geojson"
    command = ["places", corpus, "--gazetteer", examples / "gazetteer.csv", "--out", out]
    assert cli(*command).status == 0
    features = {feature["properties"]["name"]: feature for feature in json.loads(out.read_bytes())["features"]}
    assert features["Rotorua"]["geometry"] == {"type": "Point", "coordinates": [176.3, -38.1]}
    expected = {"date": "1998-03-02", "source": "places.csv", "landscape_words": ["ngahere"], "start": 17, "end": 24}
    assert expected.items() <= features["Rotorua"]["properties"].items()
    assert features["Waikato"]["properties"]["place"] == "Waikato River"
    assert features["Waikato"]["properties"]["landscape_words"] == ["awa", "moana"]
    assert (features["Wairoa"]["geometry"], features["Wairoa"]["properties"]["candidates"]) == (None, ["4", "5"])

    assert cli(*command, "--public").status == 0
    assert json.loads(out.read_bytes())["features"] == []


def test_another_file_is_never_replaced(cli, corpus, examples, write):
    out = write("notes.geojson", "my notes")
    assert cli("places", corpus, "--gazetteer", examples / "gazetteer.csv", "--out", out).status == 2
    assert out.read_text() == "my notes"
