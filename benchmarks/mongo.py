"""Our MongoDB sink beside Beam's WriteToMongoDB: the same documents, from one corpus, in one process."""

import argparse
import time
import uuid
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import apache_beam as beam
import pymongo

import kohinga
from benchmarks.measure import print_table
from schemas.tables import RIGHTS
from transforms.sinks import mongo
from transforms.sinks.transform import CopyToMongo
from transforms.storage.parquet import read_parquet
from transforms.storage.snapshots import open_snapshot


def as_dictionaries(copy: mongo.PartCopy) -> Iterator[dict[str, Any]]:
    rows = read_parquet(copy.store, copy.tokens).drop_columns(["source", *RIGHTS]).to_pylist() if copy.tokens else []
    tokens = {
        id_: [{name: value for name, value in token.items() if value is not None} for token in own]
        for id_, own in groupby(rows, lambda token: token.pop("document_id"))
    }
    for row in read_parquet(copy.store, copy.documents).to_pylist():
        yield {"_id": row["id"], **row, "metadata": dict(row["metadata"]), "tokens": tokens.get(row["id"], [])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("server", help="such as mongodb://127.0.0.1:27017; it gets two databases for a while")
    options = parser.parse_args()
    snapshot, seconds = open_snapshot(options.corpus), {}
    with pymongo.MongoClient(options.server) as client:
        for sink in ("WriteToMongoDB, no index", "Kohinga, with its indexes"):
            name, start = f"benchmark_{uuid.uuid4().hex}", time.perf_counter()
            with kohinga.running(workers=1) as pipeline:
                if sink.startswith("Kohinga"):
                    _ = pipeline | beam.Create([snapshot]) | CopyToMongo(f"{options.server}/{name}", 1)
                else:
                    documents = pipeline | beam.Create(mongo.plan_copies(snapshot)) | beam.FlatMap(as_dictionaries)
                    _ = documents | beam.io.WriteToMongoDB(options.server, name, "documents")
            seconds[sink] = time.perf_counter() - start
            count = client[name].documents.count_documents({})
            client.drop_database(name)
    first = next(iter(seconds.values()))
    rows = [[sink, f"{count / spent:,.0f}", f"{first / spent:.1f}×"] for sink, spent in seconds.items()]
    print_table(["Sink", "Documents a second", "Ratio"], rows)


if __name__ == "__main__":
    main()
