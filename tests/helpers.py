"""Made-up text, and ways to read a corpus, for the tests."""

import json
import random
import re
import shlex
from pathlib import Path

import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
_SUBJECTS = [
    "tamariki",
    "kaumātua",
    "wāhine",
    "tāngata",
    "manuhiri",
    "kaiako",
    "rangatahi",
    "whānau",
    "ākonga",
    "kaimahi",
    "mokopuna",
    "rangatira",
]
_VERBS = "haere hoki noho oma hīkoi tae rere piki heke whakaeke tatari huri".split()  # noqa: SIM905
_PLACES = "awa maunga moana marae kura ngahere kāinga tāone whare māra roto motu".split()  # noqa: SIM905
_TIMES = "ata pō ahiahi raumati hōtoke wiki tau marama".split()  # noqa: SIM905


def maori_text(rng, sentences=3):
    return " ".join(
        f"{rng.choice(['Ka', 'Kua', 'I'])} {rng.choice(_VERBS)} "
        f"ngā {rng.choice(_SUBJECTS)} me ngā {rng.choice(_SUBJECTS)} "
        f"ki te {rng.choice(_PLACES)} o te {rng.choice(_PLACES)} i tēnei {rng.choice(_TIMES)}."
        for _ in range(sentences)
    )


def unmarked(text):
    return text.translate(str.maketrans("āēīōūĀĒĪŌŪ", "aeiouAEIOU"))


def misread(text, rng, words=2):
    parts = unmarked(text).split(" ")
    for place in rng.sample([i for i, part in enumerate(parts) if "a" in part], words):
        parts[place] = parts[place].replace("a", "o", 1)
    return " ".join(parts)


def write_records(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    return file


def write_many(folder, files, records, seed=0, sentences=3):
    rng = random.Random(seed)
    for number in range(files):
        rows = [
            {"id": f"r{row}", "date": str(rng.randint(1850, 2020)), "text": maori_text(rng, sentences)}
            for row in range(records)
        ]
        write_records(folder / f"part-{number}.jsonl", rows)
    return folder


def rows(corpus, table="documents"):
    return pq.read_table(Path(corpus, "current", table)).to_pylist()


def by_source_id(corpus):
    return {row["source_id"]: row for row in rows(corpus)}


def contents(corpus):
    """Every table, in an order that no division into files changes."""
    keys = {"documents": ["id"], "tokens": ["document_id", "start"], "rejects": ["source", "path", "locator"]}
    return {
        table: pq.read_table(Path(corpus, "current", table)).sort_by([(name, "ascending") for name in order])
        for table, order in keys.items()
    }


def run_examples(page, cli):
    """Runs a page's commands and Python in order, and returns how many. Set-up and servers are tested elsewhere."""
    count = 0
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python":
            exec(code, {})
            count += 1
            continue
        for line in code.splitlines():
            words, stdin = shlex.split(line, comments=True), ""
            if words[0] == "echo":
                stdin, words = words[1], words[3:]
            if words[0] not in ("pip", "python3") and words[1] != "explore":
                result = cli(*words[1:], stdin=stdin)
                assert (words[0], result.status) == ("kohinga", 0), f"{line}: {result.err}"
                count += 1
    return count
