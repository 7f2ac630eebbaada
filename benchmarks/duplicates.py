"""Recall and precision on the copies that make_corpus.py plants."""

import argparse
import tempfile
from pathlib import Path

import duckdb

import kohinga
from benchmarks.build import make_corpus
from benchmarks.measure import print_table

# A copy is found if it shares its original's cluster. A duplicate is right if its survivor has the same original.
_SCORES = """
WITH truth AS (SELECT id, kind, coalesce(copy_of, id) AS root FROM read_csv($truth, delim = '\t', header = true)),
marked AS (
    SELECT d.id, source_id, coalesce(duplicate_of, d.id) AS cluster, status, kind, root
    FROM read_parquet($documents) d JOIN truth ON truth.id = source_id
)
SELECT count(*),
    avg((copy.cluster = original.cluster)::int) FILTER (copy.kind = 'exact'),
    avg((copy.cluster = original.cluster)::int) FILTER (copy.kind = 'respelt'),
    avg((copy.cluster = original.cluster)::int) FILTER (copy.kind = 'reprint'),
    avg((copy.root = survivor.root)::int) FILTER (copy.status = 'duplicate')
FROM marked copy
JOIN marked original ON original.source_id = copy.root
JOIN marked survivor ON survivor.id = copy.cluster
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of make_corpus.py")
    parser.add_argument("--words", type=int, default=4_000_000)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13])
    options = parser.parse_args()
    rows = []
    for seed in options.seeds:
        with tempfile.TemporaryDirectory() as work:
            source = make_corpus(options.tools, Path(work, "made"), options.words, seed)
            kohinga.build(source, Path(work, "out"), annotate=False)
            files = {"truth": f"{work}/made/truth.tsv", "documents": f"{work}/out/current/documents/*.parquet"}
            count, *shares = duckdb.connect().execute(_SCORES, files).fetchall()[0]
        rows.append([seed, f"{count:,}", *(f"{share:.2%}" for share in shares)])
    print_table(["Seed", "Records", "Exact found", "Respelt found", "Reprints found", "Precision"], rows)


if __name__ == "__main__":
    main()
