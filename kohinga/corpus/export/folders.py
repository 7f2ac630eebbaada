"""The formats that are a folder."""

import io
import json
import re
from pathlib import Path

import pyarrow as pa

from kohinga.corpus.export.batches import Batch, Batches
from kohinga.corpus.export.streams import FACTS
from kohinga.corpus.pages import render
from kohinga.corpus.results import as_csv
from kohinga.corpus.spellings import profile_of
from transforms.sinks.parquet import write_table
from transforms.storage.drafts import write_text


def write_texts(batches: Batches, folder: Path) -> None:
    """A file a document, since AntConc measures range by files, and a table that says whose each is."""

    def write(batch: Batch) -> pa.Table:
        names = []
        for row in batch.documents.select(["id", "source", "date", "text"]).to_pylist():
            source = re.sub(r"\W+", "-", row["source"]).strip("-")[:40]
            names.append(f"{source}_{row['date'] or 'undated'}_{row['id']}.txt")
            (folder / names[-1]).write_bytes(row["text"].encode() + b"\n")
        return batch.documents.select(FACTS).add_column(0, "file", pa.array(names))

    if tables := list(batches.map(write)):
        write_text(as_csv(pa.concat_tables(tables)), folder / "metadata.csv")


def write_dataset(batches: Batches, folder: Path) -> None:
    """Parquet, with a card in the Hugging Face Hub's form. Tokens point into the standard text, so go only with it."""
    tables: dict[str, list[str]] = {}

    def encoded(batch: Batch) -> dict[str, io.BytesIO]:
        made = {"documents": batch.documents}
        if batches.text_form == "standard":
            made["tokens"] = batch.token_table()
        files = {name: io.BytesIO() for name in made}
        for name, table in made.items():
            write_table(files[name], [table], table.schema)
            tables[name] = table.column_names
        return files

    for number, files in enumerate(batches.map(encoded)):
        for name, file in files.items():
            (folder / name).mkdir(exist_ok=True)
            (folder / name / f"part-{number:05}.parquet").write_bytes(file.getbuffer())
    manifest = batches.scope.snapshot.manifest
    card = render(
        "card.md",
        sources=[row for row in batches.totals.to_pylist() if row["documents"]],
        tables=tables,
        batches=batches,
        language=json.dumps(profile_of(manifest["recipe"]["language"]).code),
        version=manifest["kohinga"],
        created=manifest["created"][:10],
    )
    write_text([card], folder / "README.md")
