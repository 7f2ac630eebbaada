"""Options of `kohinga train senses`."""

import argparse

KINDS = {"senses": "train a word-sense classifier"}


def add_train_options(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("--language", metavar="CODE", help="leave alone words that are labelled as another language")
