import random
import shutil

import pytest

import kohinga
from tests.helpers import contents, maori_text, misread, write_many, write_records
from transforms.cleaning import cleaned_parts
from transforms.sinks import part_tables


def snapshots(corpus):
    return sorted(path.name for path in (corpus / "snapshots").iterdir())


@pytest.mark.parametrize("seed", [0, 1])
def test_any_edits_give_a_clean_builds_rows(tmp_path, small_parts, seed):
    rng = random.Random(seed)
    texts, files, settings = (
        [maori_text(rng)],
        {},
        {"sharing": "private", "spelling": "macron", "models": '"pos", "ner", "senses"'},
    )

    def record():
        text = rng.choice([maori_text(rng), maori_text(rng), rng.choice(texts), misread(rng.choice(texts), rng, 1), ""])
        texts.extend([text] * bool(text))
        return {"id": f"r{rng.randrange(12)}", "date": str(rng.randint(1850, 2020)), "text": text}

    def save():
        shutil.rmtree(tmp_path / "in", ignore_errors=True)
        for name, records in files.items():
            write_records(tmp_path / "in" / name, records)
        (tmp_path / "r.toml").write_text(
            'models = [{models}]\n[[sources]]\npath = "in/a"\n[[sources]]\npath = "in/b"\nsharing = "{sharing}"\n'
            '[output]\nspelling = "{spelling}"'.format(**settings)
        )

    files.update({f"{source}/{n}.jsonl": [record() for _ in range(10)] for source in "ab" for n in range(2)})
    save()
    kohinga.build(tmp_path / "r.toml", tmp_path / "fresh")
    for step, edit in enumerate(rng.sample(["add", "change", "drop", "remove", "add", "setting"], 6)):
        name = rng.choice(sorted(files))
        if edit == "add":
            files[f"{name[0]}/new{step}.jsonl"] = [record() for _ in range(6)]
        elif edit == "change":
            files[name][0] = record()
        elif edit == "drop":
            del files[name][:3]
        elif edit == "remove":
            del files[name]
        else:
            settings.update([{"sharing": "open", "spelling": "double-vowel"}, {"models": '"pos"'}][seed])
        save()
        kohinga.refresh(tmp_path / "fresh")
        kohinga.build(tmp_path / "r.toml", tmp_path / f"clean{step}")
        assert contents(tmp_path / "fresh") == contents(tmp_path / f"clean{step}"), edit


def test_only_what_changed_is_redone(tmp_path, small_parts, monkeypatch):
    write_many(tmp_path / "in", 3, 6)
    kept_text = maori_text(random.Random(9))
    write_records(
        tmp_path / "in/late.jsonl",
        [{"id": "late", "date": "2025", "text": kept_text}, {"id": "other", "text": maori_text(random.Random(8))}],
    )
    early = write_records(tmp_path / "in/early.jsonl", [{"id": "early", "date": "1800", "text": kept_text}])
    kohinga.build(tmp_path / "in", tmp_path / "out")

    cleaned, tagged = [], []
    clean, annotate = cleaned_parts.clean, part_tables.annotate
    monkeypatch.setattr(cleaned_parts, "clean", lambda records, *rest: cleaned.extend(records) or clean(records, *rest))
    monkeypatch.setattr(
        part_tables,
        "annotate",
        lambda models, tokens, known: tagged.append(len(tokens.documents) - 1) or annotate(models, tokens, known),
    )
    early.unlink()
    summary = kohinga.refresh(tmp_path / "out")
    assert (cleaned, tagged) == ([], [1])
    assert summary.changes == {"added": 0, "removed": 1, "edited": 0, "status_changed": 1, "settings": [], "models": []}
    assert "1 removed" in str(summary)


def test_no_change_makes_no_snapshot_and_old_ones_are_collected(tmp_path):
    write_many(tmp_path / "in", 1, 3)
    (tmp_path / "r.toml").write_text('models = []\n[[sources]]\npath = "in"\n[output]\nkeep_snapshots = 2')
    kohinga.build(tmp_path / "r.toml", out := tmp_path / "out")
    assert not kohinga.refresh(out).is_new and snapshots(out) == ["000001"]
    for seed in (1, 2, 3):
        write_many(tmp_path / "in", 1, 3, seed)
        assert kohinga.refresh(out).changes["edited"] == 3
    assert snapshots(out) == ["000003", "000004"]
    assert len(list((out / "staged").iterdir())) == 2


@pytest.mark.parametrize("left", ["nothing", "the folder", "a stray file"])
def test_a_missing_or_empty_input_stops_the_refresh(tmp_path, cli, left):
    kohinga.build(
        [write_many(tmp_path / "disk", 1, 3), write_many(tmp_path / "other", 1, 3, 1)], tmp_path / "out", annotate=False
    )
    before = contents(tmp_path / "out")
    shutil.rmtree(tmp_path / "disk")
    if left != "nothing":
        (tmp_path / "disk").mkdir()
    if left == "a stray file":
        (tmp_path / "disk/.keep").touch()
    result = cli("refresh", tmp_path / "out")
    assert result.status == 1 and "disk" in result.err
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("keep_links", [True, False])
def test_a_copied_corpus_refreshes(tmp_path, keep_links):
    kohinga.build(write_many(tmp_path / "in", 1, 3), tmp_path / "out", annotate=False)
    shutil.copytree(tmp_path / "out", tmp_path / "copy", symlinks=keep_links)
    write_many(tmp_path / "in", 2, 3)
    assert kohinga.refresh(tmp_path / "copy").changes["added"] == 3
    assert len(contents(tmp_path / "copy")["documents"]) == 6
