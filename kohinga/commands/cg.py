"""`kohinga cg settle` and `kohinga cg score`."""

import argparse
from pathlib import Path
from typing import Any

import kohinga
from kohinga.commands import add_json_option, print_result
from transforms.storage.drafts import write_text
from transforms.text.decoding import read_input


def register(commands: Any) -> None:
    parser = commands.add_parser("cg", help="settle or score a constraint grammar's output (VISL CG-3)")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    settle = actions.add_parser("settle", help="leave one reading in each cohort")
    settle.add_argument("--conllu", action="store_true", help="write CoNLL-U, not a stream")
    settle.set_defaults(run=_settle)
    score = actions.add_parser("score", help="judge the grammar's choices")
    score.add_argument("--gold", type=Path, metavar="FILE", help="the same text in CoNLL-U, with the right readings")
    add_json_option(score)
    score.set_defaults(run=_score)
    for action in (settle, score):
        action.add_argument("model", type=Path, metavar="MODEL", help="a folder from `kohinga train readings`")
        action.add_argument("file", type=Path, nargs="?", metavar="FILE", help="default: standard input")


def _read(file: Path | None) -> tuple[str, str]:
    """The stream, and its name."""
    return read_input(file), str(file or "standard input")


def _settle(options: argparse.Namespace) -> None:
    stream, name = _read(options.file)
    write_text([kohinga.settle_cg(options.model, stream, conllu=options.conllu, name=name)])


def _score(options: argparse.Namespace) -> None:
    stream, name = _read(options.file)
    scores = kohinga.score_cg(options.model, stream, options.gold, name=name)
    print_result(scores, options)
