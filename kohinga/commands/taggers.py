"""`kohinga inspect` and `kohinga sheet`."""

import argparse
import json
from typing import Any


def register(commands: Any) -> None:
    inspect = commands.add_parser("inspect", help="show the transitions and features that a tagger has learnt")
    inspect.add_argument("model", metavar="MODEL", help="a pos or ner model's folder")
    inspect.add_argument("--top", type=int, default=10, metavar="N", help="rows for each table and tag (default 10)")
    inspect.add_argument("--tag", help="show this tag only")
    inspect.add_argument("--json", action="store_true", help="print JSON, not tables")
    inspect.set_defaults(run=_inspect)
    sheet = commands.add_parser("sheet", help="write the least certain sentences to a spreadsheet, to be corrected")
    sheet.add_argument("source", metavar="CORPUS|FILE", help="a corpus, or a text file")
    sheet.add_argument("--out", required=True, metavar="SHEET.xlsx")
    sheet.add_argument("--model", action="append", default=[], metavar="DIR", help="default: the Māori taggers")
    sheet.add_argument("--sentences", type=int, default=50, metavar="N", help="how many to choose (default 50)")
    sheet.add_argument("--skip", nargs="+", action="extend", default=[], metavar="FILE", help="files already labelled")
    sheet.set_defaults(run=_sheet)


def _inspect(options: argparse.Namespace) -> None:
    from kohinga.taggers import inspect_tagger

    view = inspect_tagger(options.model, options.top, options.tag)
    print(json.dumps(view.as_json(), ensure_ascii=False, indent=1) if options.json else view.as_text())


def _sheet(options: argparse.Namespace) -> None:
    from kohinga.taggers import annotation_sheet

    count = annotation_sheet(options.source, options.out, options.model, options.sentences, options.skip)
    print(f"Wrote {count} {'sentence' if count == 1 else 'sentences'} to {options.out}")
