import re
import shutil

import duckdb
import pytest

import kohinga
from tests.helpers import EXAMPLES, ROOT, rows

PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").glob("*.md")])


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(EXAMPLES, tmp_path / "examples")


def test_the_python_and_sql_examples(checkout):
    names = {}
    exec(block("python.md", "python"), names)
    assert len(names["hits"]) >= 3
    assert "moana" in dict(duckdb.sql(block("tables.md", "sql")).fetchall())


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
