import json
import re
import shutil

import duckdb
import pymongo
import pytest

import kohinga
from tests.helpers import EXAMPLES, ROOT, rows, run_examples, write_records

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "transforms").symlink_to(ROOT / "transforms")
    return shutil.copytree(EXAMPLES, tmp_path / "examples")


@pytest.fixture(scope="module")
def example_corpus(tmp_path_factory):
    return kohinga.build(EXAMPLES / "recipe.toml", tmp_path_factory.mktemp("corpus")).folder


def with_examples():
    """Three pages need a set-up of their own, and are run beside the code that they describe."""
    for page in PAGES:
        if re.search("```(sh|python)", page.read_text("utf-8")) and page.stem not in (
            "cluster",
            "formats",
            "languages",
        ):
            yield pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.stem == "readings"))


@pytest.mark.parametrize("page", list(with_examples()))
def test_a_pages_examples_run(page, checkout, example_corpus, cli, monkeypatch):
    monkeypatch.setenv("HOME", str(checkout.parent))
    shutil.copytree(checkout / "sources", "my-sources")
    shutil.copytree(example_corpus, "corpus", symlinks=True)
    assert run_examples(page, cli) > 0


def test_the_sql_example(example_corpus):
    query = block("tables.md", "sql").replace("corpus/current", f"{example_corpus}/current")
    assert "moana" in dict(duckdb.sql(query).fetchall())


def test_the_mongodb_example(mongo_uri, tmp_path):
    write_records(tmp_path / "in.jsonl", [{"text": "Ka piki rātou ki runga i te puke."}, {"text": "Ka pai te kai."}])
    kohinga.build(tmp_path / "in.jsonl", tmp_path / "out", mongo=mongo_uri)
    arguments = re.sub(r"([$\w]+):", r'"\1":', block("mongodb.md", "js").strip().removeprefix("db.documents.find"))
    with pymongo.MongoClient(mongo_uri) as client:
        found = client.get_database().documents.find(*json.loads(f"[{arguments[1:-1]}]"))
        assert [document["text"] for document in found] == ["Ka piki rātou ki runga i te puke."]


def test_the_recipe_example(checkout):
    (checkout / "docs.toml").write_text(block("recipe.md", "toml"), "utf-8")
    assert kohinga.build(checkout / "docs.toml").withdrawn == 1
    assert "maatou" in rows(checkout / "corpus")[0]["text"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
