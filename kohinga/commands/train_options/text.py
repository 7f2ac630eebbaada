"""Options for the language identifier and the macron restorer."""

import argparse

KINDS = {
    "language": "a language identifier, from a text or word list for each language, named like mi.txt",
    "macrons": "a macron restorer, from marked text and word lists",
}


def add_train_options(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("--credit", metavar="TEXT", help="sources, licence and scores, for the model's card")
    if kind == "macrons":
        parser.add_argument("--language", metavar="CODE|DIR", help="whose profile to use (default: mi)")
