"""A module here has `register(commands)`, and imports its work only when that runs."""

import argparse
import json
from typing import Any


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", default=False, help="print JSON, not tables")


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=1))


def print_result(result: Any, options: argparse.Namespace) -> None:
    if options.json:
        print_json(result.as_json())
    else:
        print(result.as_text())
