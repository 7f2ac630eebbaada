import os
import subprocess
import sys

import pytest

import kohinga
from tests.helpers import EXAMPLES, rows

SOURCE = f'[[sources]]\npath = "{EXAMPLES}/sources/letter.txt"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_identify_gives_a_code_for_every_line(cli, encoding):
    text = "Tēnā koutou katoa\r\n\r\nThe river\u2028runs to the sea\nmate"
    assert cli("identify", stdin=text.encode(encoding)).out == "mi\nund\nen\nund\n"


def test_macronise_reads_a_file_as_one_document(cli, tmp_path):
    (file := tmp_path / "in.txt").write_bytes("Ko ngä whänau Mäori\n\nko te tangata\n".encode("cp1252"))
    assert cli("macronise", file).out == "Ko ngā whānau Māori\n\nko te tangata\n"
    assert cli("macronise", "--to", "double-vowel", file).out.startswith("Ko ngaa whaanau Maaori\n")


def test_tag_writes_conllu(cli):
    lines = cli("tag", stdin="I rere nga manu ki te moana o Aotearoa. Ka pai.").out.splitlines()
    assert lines[:2] == ["# sent_id = 1", "# text = I rere ngā manu ki te moana o Aotearoa."]
    fields = [line.split("\t") for line in lines[2:12]]
    assert {len(row) for row in fields} == {10}
    assert [row[3] for row in fields[:4]] == ["AUX", "VERB", "DET", "NOUN"]
    assert (
        "Sense=geographic" in fields[6][9]
        and fields[8][9].startswith("Lang=mi|NER=")
        and "SpaceAfter=No" in fields[8][9]
    )
    assert lines.count("") == 2


def test_tokenised_input_is_left_as_it_is(cli):
    out = cli("tag", "--tokenised", stdin="nga  whanau. Mäori\n\nka pai\n").out
    assert [line.split("\t")[1] for line in out.splitlines() if "\t" in line] == [
        "nga",
        "whanau.",
        "Mäori",
        "ka",
        "pai",
    ]
    assert out.count("# sent_id") == 2


@pytest.mark.parametrize("command", ["identify", "macronise", "tag"])
def test_empty_input_gives_empty_output(cli, command):
    result = cli(command)
    assert (result.status, result.out) == (0, "")


@pytest.mark.parametrize(
    ("recipe", "arguments", "message"),
    [
        ("", ["nowhere"], "nowhere"),
        ("", ["nowhere.toml"], "nowhere.toml"),
        (SOURCE, ["r.toml", "--workers", "0"], "--workers"),
        (SOURCE, ["r.toml", "--wrokers", "2"], "--wrokers"),
        (SOURCE, ["r.toml", "--", "--runer=Flink"], "--runer"),
        (SOURCE, ["r.toml", "--", "--runner=DaskRunner"], "Dask"),
        (SOURCE, ["r.toml", "other.txt"], "either one recipe or paths"),
        (SOURCE + 'license = "CC0"', ["r.toml"], "did you mean `licence`"),
        (SOURCE + 'sharing = "public"', ["r.toml"], "'open' or 'private'"),
        (SOURCE + 'name = ""', ["r.toml"], "`sources[1].name`"),
        (SOURCE + 'format = "cvs"', ["r.toml"], "csv"),
        (SOURCE + '[output]\nmongodb = "x"', ["r.toml"], "did you mean `mongo`"),
        (SOURCE.replace("sources]", "source]"), ["r.toml"], "did you mean `sources`"),
        ('language = "xx"\n' + SOURCE, ["r.toml"], "profile.toml"),
        ('models = ["missing"]\n' + SOURCE, ["r.toml"], "not a Kohinga model"),
        ("[[sources]\n", ["r.toml"], "line 1"),
        ("", ["r.toml"], "`sources` is missing"),
    ],
)
def test_a_mistake_is_one_line(cli, tmp_path, monkeypatch, recipe, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.toml").write_text(recipe)
    result = cli("build", "--out", "out", *arguments)
    errors = [line for line in result.err.splitlines() if not line.startswith("Reading")]
    assert (result.status, len(errors)) == (2, 1)
    assert message in errors[0]


def test_out_never_overwrites_another_folder(cli, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        result = cli("build", EXAMPLES / "sources", "--out", out)
        assert result.status == 2 and "not a Kohinga corpus" in result.err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("thesis.txt", "mine")]


def test_a_build_that_can_read_nothing_fails(cli, tmp_path):
    (tmp_path / "bad.pdf").write_bytes(b"%PDF-1.4 broken")
    result = cli("build", tmp_path / "bad.pdf", "--out", tmp_path / "out")
    assert result.status == 1 and "nothing could be read: bad.pdf" in result.err


def test_init_dry_run_and_build(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / 'kōrero "1"').mkdir()
    (tmp_path / 'kōrero "1"/a.txt').write_text("Kia ora koutou katoa.")
    assert cli("init", 'kōrero "1"').status == 0
    assert cli("init", 'kōrero "1"').status == 2
    assert "a.txt: text" in cli("build", "recipe.toml", "--dry-run").out
    assert not (tmp_path / "corpus").exists()
    result = cli("build", "recipe.toml")
    assert result.out.split()[:4] == ["read", "1", "kept", "1"] and "Reading" in result.err
    assert [(row["source"], row["sharing"]) for row in rows(tmp_path / "corpus")] == [('kōrero "1"', "private")]


def test_quick_commands_import_nothing_heavy():
    heavy = {"apache_beam", "sklearn", "scipy.linalg"}
    script = f"import sys, kohinga; kohinga.tag('Kia ora'); print(*{heavy} & set(sys.modules))"
    subprocess.run([sys.executable, "-c", script], check=True)  # Compiling, if it is needed, imports more.
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
    script = "import sys; from kohinga.cli import main; main(['nonsense']); print('numpy' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "False\n"
    )


def test_a_locale_with_no_macrons_is_no_crash(tmp_path):
    (tmp_path / "r.toml").write_text(f'language = "MI"\n{SOURCE}name = "kōrero"', "utf-8")
    command = [sys.executable, "-m", "kohinga", "build", tmp_path / "r.toml", "--dry-run"]
    assert subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}).startswith(b"k\\u014drero")


def test_a_shadowing_file_is_named(tmp_path):
    (tmp_path / "schemas.py").write_text("")
    result = subprocess.run([sys.executable, "-c", "import kohinga"], cwd=tmp_path, capture_output=True, text=True)
    assert "schemas.py shadows Kohinga's own `schemas`" in result.stderr


def test_every_public_name_exists():
    assert all(callable(getattr(kohinga, name)) for name in kohinga.__all__)
