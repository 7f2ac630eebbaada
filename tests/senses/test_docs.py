import re
import shlex

import pytest


@pytest.mark.parametrize("page", ["senses.md", "places.md"])
def test_the_commands_in_the_docs_run(cli, examples, tmp_path, monkeypatch, page):
    root = examples.parents[1]
    blocks = re.findall(r"```sh\n(.*?)```", (root / "docs" / page).read_text("utf-8"), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    assert blocks
    for line in "".join(blocks).splitlines():
        words = [root / word if "/" in word else word for word in shlex.split(line)[1:]]
        result = cli(*words, *["--workers", "1"] * (words[0] == "build"))
        assert result.status == 0, f"{line}: {result.err}"
