"""`kohinga sheet`."""

import argparse
from typing import Any

import kohinga


def register(commands: Any) -> None:
    sheet = commands.add_parser("sheet", help="write the least certain sentences to a spreadsheet, to be corrected")
    sheet.add_argument("texts", nargs="+", metavar="CORPUS|FILE", help="built corpora, or text with a document a line")
    sheet.add_argument("--out", required=True, metavar="SHEET.xlsx")
    models = "a tagger or sense model; pos, ner and senses are the Māori ones (default: pos and ner)"
    sheet.add_argument("--model", action="append", default=[], metavar="DIR", help=models)
    sheet.add_argument("--sentences", type=int, default=50, metavar="N", help="how many to choose (default 50)")
    sheet.add_argument("--skip", nargs="+", action="extend", default=[], metavar="FILE", help="files already labelled")
    sheet.set_defaults(run=_sheet)


def _sheet(options: argparse.Namespace) -> None:
    count = kohinga.annotation_sheet(options.texts, options.out, options.model, options.sentences, options.skip)
    print(f"Wrote {count} {'sentence' if count == 1 else 'sentences'} to {options.out}")
