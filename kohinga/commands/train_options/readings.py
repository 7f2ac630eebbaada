"""The options of `kohinga train readings`."""

import argparse
from pathlib import Path

KINDS = {"readings": "learn from CoNLL-U to pick each word's lemma and features among an analyser's readings"}


def add_train_options(parser: argparse.ArgumentParser, kind: str) -> None:
    add = parser.add_argument
    add("--analyser", "--analyzer", type=Path, metavar="FILE", help="an HFST analyser, or a table of readings")
    add("--method", metavar="NAME", help="lstm (the default), or lattice, which needs no neural library")
    add("--tag-map", type=Path, metavar="FILE", help="a table of the analyser's own tags and their meanings in UD")
    add(
        "--related",
        nargs=2,
        action="append",
        type=Path,
        metavar=("TREEBANK", "ANALYSER"),
        help="another language for the ranker to learn from; may be repeated",
    )
    add("--target-analyser", type=Path, metavar="FILE", help="make the model for this language, which has no treebank")
    add("--epochs", type=int, metavar="N", help="the most epochs of the LSTM (default: 30)")
    add("--seed", type=int, metavar="N", help="default: 0")
