"""The texts here are made up."""

import random

import numpy as np
import pytest

import kohinga
from tests.helpers import by_source_id, maori_text, misread, rows, unmarked, write_records
from transforms.dedup import clusters
from transforms.dedup.comparison import similarity, texts_of

GREETING = "Ka nui te mihi ki a {} i tēnei rā, te {} o Hune, mō tāna mahi nui ki te iwi."


def build(tmp_path, records):
    kohinga.build(write_records(tmp_path / "in.jsonl", records), tmp_path / "out", annotate=False)
    return by_source_id(tmp_path / "out")


@pytest.mark.parametrize(
    ("other", "same"),
    [
        (GREETING.format("Hēmi", 12).replace("mihi", "mibi").replace("mahi", "mahl"), True),
        (GREETING.format("Hēmi", 12).replace("i tēnei", "itenei"), True),
        (GREETING.format("Hēmi", "l2"), True),
        (GREETING.format("Pita", 12), False),
        (GREETING.format("Hēmi", 13), False),
        (GREETING.format("Hēmi", 2), False),
        (GREETING.format("Hēmi Tuarua", 12), False),
    ],
)
def test_a_misread_letter_is_no_difference_but_a_name_or_number_is(other, same):
    first, second = texts_of([GREETING.format("Hēmi", 12), other])
    assert (similarity(first, second) > 0.9) == (similarity(second, first) > 0.9) == same


def test_another_clause_is_another_document():
    assert similarity(*texts_of([GREETING.format("Hēmi", clause) for clause in ("27(b)", "27(c)")])) == 0


def test_copies_point_at_the_earliest_then_the_best_marked(tmp_path):
    rng = random.Random(0)
    text, other = maori_text(rng, 5), maori_text(rng, 5)
    documents = build(
        tmp_path,
        [
            {"id": "undated", "text": text},
            {"id": "respelt", "date": "1990", "text": text.upper().replace("Ā", "Ä")},
            {"id": "first", "date": "1860-05-01", "text": misread(text, rng)},
            {"id": "bare", "date": "2000", "text": unmarked(other)},
            {"id": "marked", "date": "2000", "text": other},
            *({"id": f"english{n}", "date": f"200{n}", "text": "The river runs to the sea."} for n in (1, 2)),
            *({"id": emoji, "text": emoji} for emoji in "😀🎉"),
        ],
    )
    names = {row["id"]: name for name, row in documents.items()}
    pointers = {name: names[row["duplicate_of"]] for name, row in documents.items() if row["status"] == "duplicate"}
    assert pointers == {"undated": "first", "respelt": "first", "bare": "marked", "english2": "english1"}
    assert [documents[name]["cluster_size"] for name in ("first", "undated", "marked", "😀")] == [3, 3, 2, 1]
    assert 0.95 < documents["undated"]["similarity"] < documents["bare"]["similarity"] == 1


def test_an_open_copy_outlives_an_earlier_private_one(tmp_path):
    text = maori_text(random.Random(0))
    write_records(tmp_path / "a.jsonl", [{"id": "private", "date": "1900", "text": text}])
    write_records(tmp_path / "b.jsonl", [{"id": "open", "date": "2000", "text": text}])
    (tmp_path / "r.toml").write_text('[[sources]]\npath = "a.jsonl"\n[[sources]]\npath = "b.jsonl"\nsharing = "open"')
    kohinga.build(tmp_path / "r.toml", tmp_path / "out", annotate=False)
    assert [row["source_id"] for row in rows(tmp_path / "out") if row["status"] == "kept"] == ["open"]


def test_a_chain_of_small_changes_does_not_join_its_ends(tmp_path):
    rng = random.Random(1)
    words, records = maori_text(rng, 12).split(), []
    for step in range(25):
        records.append({"id": f"s{step}", "date": str(1900 + step), "text": " ".join(words)})
        for place in (step * 6, step * 6 + 3):
            words[place] = "pukapuka"
    documents = build(tmp_path, records)
    step_of = {row["id"]: int(name[1:]) for name, row in documents.items()}
    gaps = [step_of[row["id"]] - step_of[row["duplicate_of"]] for row in documents.values() if row["duplicate_of"]]
    assert len(gaps) > 10 and max(gaps) <= 3


def test_a_huge_cluster_takes_linear_work(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(clusters, "similarity", lambda *texts: calls.append(1) or similarity(*texts))
    texts = [GREETING.format("Hēmi", 1)] * 3000 + [GREETING.format("Hēmi", number) for number in range(2, 502)]
    summary = kohinga.build(
        write_records(tmp_path / "in.jsonl", [{"text": text} for text in texts]), tmp_path / "out", annotate=False
    )
    assert (summary.kept, summary.duplicate) == (501, 2999)
    assert 0 < len(calls) <= 501 * clusters.MOST_COMPARISONS


def test_planted_reprints_are_found_and_nothing_else(tmp_path):
    rng = random.Random(3)
    originals = [maori_text(rng, rng.randint(2, 8)) for _ in range(150)]
    records = [{"id": f"o{n}", "date": "1900", "text": text} for n, text in enumerate(originals)]
    records += [{"id": f"r{n}", "date": "1950", "text": misread(originals[n], rng)} for n in range(50)]
    documents = build(tmp_path, records)
    assert {name: row["duplicate_of"] for name, row in documents.items() if row["duplicate_of"]} == {
        f"r{n}": documents[f"o{n}"]["id"] for n in range(50)
    }


def test_boilerplate_and_ocr_quality(tmp_path):
    rng = random.Random(4)
    notice, towns = maori_text(rng, 2), ["Ahipara", "Kaikohe", "Piha", "Tōrere", "Mōkau", "Ōhura", "Rānana", "Pātea"]
    bodies = [maori_text(rng, 4) for _ in towns]
    stub = "Ko {} he kāinga iti kei te taha o te moana, e {} ōna tāngata."
    records = [
        {
            "id": town,
            "date": str(1900 + n),
            "text": f"{n} TE PUKE KI HIKURANGI.\n\nTēnā koe, Hone. {bodies[n]}\n\n{stub.format(town, n)}"
            + f"\n\n{notice}" * (n < 2),
        }
        for n, town in enumerate(towns)
    ]
    documents = build(tmp_path, [*records, {"id": "smudged", "text": maori_text(rng).replace("k", "lc")}])
    tokens = rows(tmp_path / "out", "tokens")
    for n, town in enumerate(towns):
        real = "".join(t["form"] for t in tokens if t["document_id"] == documents[town]["id"] and not t["boilerplate"])
        assert real == f"Tēnā koe, Hone. {bodies[n]}{notice * (n == 0)}".replace(" ", "")
    assert documents["smudged"]["ocr_quality"] < 0.9 < np.min([documents[town]["ocr_quality"] for town in towns])
