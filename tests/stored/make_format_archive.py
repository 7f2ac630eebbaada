"""Stores a corpus and a model of each kind, all from the made-up examples, with what they answer.

Run it once for each new format version, and never replace an archive: python -m tests.stored.make_format_archive
"""

import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import kohinga
from tests.helpers import EXAMPLES, ROOT
from transforms.models import MODEL_FORMAT
from transforms.storage.snapshots import CORPUS_FORMAT

HAWAIIAN, SENSES, READINGS = EXAMPLES / "hawaiian/training", EXAMPLES / "senses", EXAMPLES / "readings"
MODELS = {
    "pos": ("pos", [EXAMPLES / "tagging/maori.tsv"], {"l1": 0.1}),
    "ner": ("ner", [EXAMPLES / "tagging/maori.tsv"], {"method": "memory", "names": EXAMPLES / "tagging/names.csv"}),
    "senses": ("senses", [SENSES / "uses.tsv"], {"dimensions": 4}),
    "rule": ("senses", [SENSES / "uses.tsv"], {"method": "weighted"}),
    "lesk": ("senses", [SENSES / "english.txt"], {"method": "lesk", "inventory": SENSES / "dictionary.tsv"}),
    "readings": ("readings", [READINGS / "train.conllu"], {"analyser": READINGS / "analyser.hfstol", "epochs": 2}),
    "vectors": ("vectors", [SENSES / "english.txt"], {"min_count": 2, "dimensions": 4}),
    "haw/language": ("language", [HAWAIIAN / "haw.txt", HAWAIIAN / "en.txt"], {}),
    "haw/macrons": ("macrons", [HAWAIIAN / "haw.txt"], {}),
}
TEXT = "I piki a Mere ki runga i te puke o Tauranga. Reeds cover the bank. Mi belun dakon."


def answers(folder):
    corpus = kohinga.open(folder / "corpus")
    tagged = {name: kohinga.tag(TEXT, models=[folder / name]) for name in list(MODELS)[:6]}
    return {
        "rows": [len(corpus.documents()), len(corpus.tokens()), len(corpus.rejects())],
        "hits": corpus.search('[pos="DET"] [key="maunga|moana"]').select(["hit", "document_id", "start"]).to_pylist(),
        "words": corpus.frequencies(limit=5).select(["word", "count"]).to_pylist(),
        "tags": {name: [line for line in text.splitlines() if "\t" in line] for name, text in tagged.items()},
        "neighbours": [word for word, _ in kohinga.neighbours(folder / "vectors", "bank", 3)],
        "spelling": kohinga.macronise("Ua noho makou ma ka hale me lakou.", language=folder / "haw"),
    }


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(EXAMPLES / "hawaiian/haw", folder / "haw")
        for name, (kind, files, options) in MODELS.items():
            language = {"language": str(folder / "haw")} if kind == "macrons" else {}
            kohinga.train(kind, files, folder / name, **options, **language)
        kohinga.build(EXAMPLES / "sources", folder / "corpus")
        for file in (folder / "corpus").rglob("*.json"):
            file.write_text(file.read_text("utf-8").replace(str(ROOT), "/kohinga"), "utf-8")
        (folder / "answers.json").write_text(json.dumps(answers(folder)), "utf-8")
        name = f"corpus-{CORPUS_FORMAT}-models-{MODEL_FORMAT}.tar.xz"
        with tarfile.open(Path(__file__).with_name(name), "x:xz") as archive:
            archive.add(folder, ".", filter=anonymous)
