"""`kohinga train` and `kohinga evaluate`."""

import argparse
from pathlib import Path
from typing import Any

import kohinga
from kohinga.commands import add_json_option, print_result
from kohinga.commands.train_options import readings, senses, taggers, text


def register(commands: Any) -> None:
    kinds = commands.add_parser("train", help="train a model").add_subparsers(metavar="KIND", required=True)
    evaluate = commands.add_parser("evaluate", help="score a model on a file", argument_default=argparse.SUPPRESS)
    evaluate.add_argument("model", type=Path, metavar="MODEL", help="a model's folder")
    evaluate.add_argument("file", type=Path, metavar="FILE")
    add_json_option(evaluate)
    evaluate.add_argument("--folds", type=int, metavar="K", help="cross-validate the model's method on FILE")
    evaluate.add_argument("--plots", type=Path, metavar="DIR", help="write plots to this folder")
    evaluate.set_defaults(run=_evaluate)
    for module in (taggers, senses, readings, text):
        for kind, summary in module.KINDS.items():
            train = kinds.add_parser(kind, help=summary, description=summary, argument_default=argparse.SUPPRESS)
            train.add_argument("files", nargs="+", type=Path, metavar="FILE")
            train.add_argument("--out", required=True, type=Path, metavar="DIR", help="the model's folder")
            module.add_train_options(train, kind)
            train.set_defaults(run=_train, kind=kind)
    for module in (taggers, senses):
        module.add_evaluate_options(evaluate)


def _keywords(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if name not in ("run", "beam_options", "json")}


def _train(options: argparse.Namespace) -> None:
    print(f"Wrote {kohinga.train(**_keywords(options))}")


def _evaluate(options: argparse.Namespace) -> None:
    scores = kohinga.evaluate(**_keywords(options))
    print_result(scores, options)
