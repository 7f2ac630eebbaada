"""`kohinga cg settle` and `kohinga cg score`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from transforms.text.decoding import read_input


def register(commands: Any) -> None:
    parser = commands.add_parser("cg", help="settle or score a constraint grammar's output (VISL CG-3)")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    settle = actions.add_parser("settle", help="leave one reading in each cohort")
    settle.add_argument("--conllu", action="store_true", help="write CoNLL-U, not a stream")
    settle.set_defaults(run=_settle)
    score = actions.add_parser("score", help="judge the grammar's choices")
    score.add_argument("--gold", type=Path, metavar="FILE", help="the same text in CoNLL-U, with the right readings")
    score.add_argument("--json", action="store_true", help="print JSON, not tables")
    score.set_defaults(run=_score)
    for action in (settle, score):
        action.add_argument("model", type=Path, metavar="MODEL", help="a folder from `kohinga train readings`")
        action.add_argument("file", type=Path, nargs="?", metavar="FILE", help="default: standard input")


def _read(file: Path | None) -> tuple[str, str]:
    """The stream, and its name."""
    return read_input(file), str(file or "standard input")


def _settle(options: argparse.Namespace) -> None:
    from kohinga.readings import settle_cg

    stream, name = _read(options.file)
    sys.stdout.buffer.write(settle_cg(options.model, stream, conllu=options.conllu, name=name).encode())


def _score(options: argparse.Namespace) -> None:
    from kohinga.readings import score_cg

    stream, name = _read(options.file)
    scores = score_cg(options.model, stream, options.gold, name=name)
    print(json.dumps(scores.as_json(), ensure_ascii=False, indent=1) if options.json else scores.as_text())
