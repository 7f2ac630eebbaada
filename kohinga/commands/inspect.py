"""`kohinga inspect`."""

import argparse
from typing import Any

import kohinga
from kohinga.commands import add_json_option, print_result


def register(commands: Any) -> None:
    inspect = commands.add_parser("inspect", help="show the transitions and features that a tagger has learnt")
    inspect.add_argument("model", metavar="MODEL", help="a pos or ner model's folder")
    inspect.add_argument("--top", type=int, default=10, metavar="N", help="rows for each table and tag (default 10)")
    inspect.add_argument("--tag", help="show this tag only")
    add_json_option(inspect)
    inspect.set_defaults(run=_inspect)


def _inspect(options: argparse.Namespace) -> None:
    view = kohinga.inspect_tagger(options.model, options.top, options.tag)
    print_result(view, options)
