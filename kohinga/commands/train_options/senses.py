"""Options of `kohinga train senses` and `kohinga train vectors`."""

import argparse
from pathlib import Path

from transforms.senses.methods import DEFAULT, METHODS

KINDS = {
    "senses": "train a word-sense classifier on labelled uses, on a list of terms, or on text and a dictionary",
    "vectors": "train word vectors on a built corpus or on plain text",
}
_PATHS: dict = {"type": Path, "nargs": "+", "action": "extend"}


def add_train_options(parser: argparse.ArgumentParser, kind: str) -> None:
    if kind == "vectors":
        parser.add_argument("--method", metavar="NAME", help="skip-gram (the default) or cbow")
        parser.add_argument("--dimensions", type=int, metavar="N", help="the length of a vector (100)")
        parser.add_argument("--epochs", type=int, metavar="N", help="passes over the text (more for a shorter text)")
        parser.add_argument("--min-count", type=int, metavar="N", help="leave out words with fewer uses (3)")
        parser.add_argument("--workers", type=int, metavar="N", help="threads; only 1, the default, is repeatable")
        return
    methods = "; ".join(f"{name}: {method.summary}" for name, method in METHODS.items())
    parser.add_argument("--method", metavar="NAME", help=f"{DEFAULT} by default. {methods}")
    parser.add_argument("--language", metavar="CODE", help="leave alone words that are labelled as another language")
    add_context_options(parser)
    parser.add_argument("--dimensions", type=int, metavar="N", help="the length of the vectors made from text (200)")
    add_rule_options(parser)
    parser.add_argument("--inventory", **_PATHS, metavar="FILE", help="definitions: a table, or wordnet .tab files")
    parser.add_argument("--words", nargs="+", metavar="WORD", help="the words of the inventory to decide")
    parser.add_argument("--wordnet", **_PATHS, metavar="FILE", help="synonyms: Open Multilingual Wordnet .tab files")


def add_vectors_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--vectors", type=Path, metavar="PATH", help="a vectors model, or a word2vec text file")


def add_context_options(parser: argparse.ArgumentParser) -> None:
    add_vectors_option(parser)
    parser.add_argument("--reference", **_PATHS, metavar="PATH", help="more text to learn from: corpora or text files")
    add_evaluate_options(parser)


def add_rule_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--terms", type=Path, metavar="FILE", help="landscape terms and weights, if not the Māori ones")
    parser.add_argument("--particles", type=Path, metavar="FILE", help="definitive particles, if not the Māori ones")


def add_evaluate_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--taggers", **_PATHS, metavar="MODEL", help="pos and ner models whose tags help with senses")
