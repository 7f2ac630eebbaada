"""`kohinga senses` and `kohinga neighbours`."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

import kohinga
from kohinga.commands import add_json_option, print_json, print_result
from kohinga.commands.train_options.senses import add_context_options, add_rule_options, add_vectors_option

_TEXTS: dict = {"nargs": "+", "metavar": "CORPUS|FILE", "help": "built corpora, or text with a document a line"}


def register(commands: Any) -> None:
    neighbours = commands.add_parser("neighbours", help="list the words whose vectors are nearest to a word's")
    neighbours.add_argument("vectors", metavar="VECTORS", help="a vectors model, or a word2vec text file")
    neighbours.add_argument("word", metavar="WORD")
    neighbours.add_argument("--top", type=int, default=10, metavar="N", help="how many (default 10)")
    neighbours.set_defaults(run=_neighbours)

    tasks = commands.add_parser("senses", help="study word senses").add_subparsers(metavar="TASK", required=True)
    compare = tasks.add_parser("compare", help="cross-validate every geographic method on a labelled file")
    compare.add_argument("file", metavar="FILE")
    compare.add_argument("--folds", type=int, default=10, metavar="K", help="default 10")
    compare.add_argument("--plots", type=Path, metavar="DIR", help="write precision.png to this folder")
    add_rule_options(compare)
    add_context_options(compare)
    compare.set_defaults(run=_compare)

    collocations = tasks.add_parser("collocations", help="a word's collocates, and how steady their distance is")
    cluster = tasks.add_parser("cluster", help="group a word's uses into senses")
    for parser in (collocations, cluster):
        parser.add_argument("texts", **_TEXTS)
        parser.add_argument("word", metavar="WORD")
    collocations.add_argument("--top", type=int, default=30, metavar="N", help="how many (default 30)")
    collocations.add_argument("--deviation", type=float, metavar="MOST", help="only those that vary no more than this")
    collocations.set_defaults(run=_collocations)
    add_vectors_option(cluster)
    cluster.add_argument("--clusters", type=int, metavar="K", help="default: whichever of 2 to 8 fits best")
    cluster.set_defaults(run=_cluster)
    for parser in (compare, collocations, cluster):
        add_json_option(parser)


def _neighbours(options: argparse.Namespace) -> None:
    for word, similarity in kohinga.neighbours(options.vectors, options.word, options.top):
        print(f"{word}\t{similarity:.3f}")


def _compare(options: argparse.Namespace) -> None:
    names = ("folds", "terms", "particles", "vectors", "reference", "taggers")
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    comparison = kohinga.compare_sense_methods(options.file, **given)
    print_result(comparison, options)
    if options.plots:
        comparison.plot(options.plots / "precision.png")


def _collocations(options: argparse.Namespace) -> None:
    from tabulate import tabulate

    pairs = kohinga.find_collocations(options.texts, options.word, options.top, options.deviation)
    if options.json:
        print_json(pairs)
    else:
        print(tabulate(pairs, "keys", floatfmt=".2f") or "No collocations.")


def _cluster(options: argparse.Namespace) -> None:
    clusters = kohinga.cluster_senses(options.texts, options.word, options.vectors, options.clusters)
    if options.json:
        print_json([asdict(cluster) for cluster in clusters])
        return
    for number, cluster in enumerate(clusters, 1):
        print(f"Cluster {number} ({cluster.uses:,}): {', '.join(cluster.words)}", *cluster.examples, sep="\n    ")
