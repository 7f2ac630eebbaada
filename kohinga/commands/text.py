"""`kohinga identify`, `macronise` and `tag`."""

import argparse
import io
from typing import Any

import kohinga
from transforms.storage.drafts import write_text
from transforms.text.decoding import read_input


def register(commands: Any) -> None:
    parsers = {}
    for name, run, summary in [
        ("identify", _identify, "print each line's language code"),
        ("macronise", _macronise, "print a document in standard spelling"),
        ("tag", _tag, "print a document as CoNLL-U"),
    ]:
        parser = parsers[name] = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: standard input")
        parser.add_argument("--language", default="mi", metavar="CODE|DIR", help="the main language (default: mi)")
        parser.set_defaults(run=run)
    parsers["macronise"].add_argument("--to", choices=["macron", "double-vowel"], default="macron")
    parsers["tag"].add_argument(
        "--model", action="append", metavar="DIR", help="apply just this model; repeat for more"
    )
    parsers["tag"].add_argument("--tokenised", action="store_true", help="a line is a sentence, split on spaces")


def _identify(options: argparse.Namespace) -> None:
    lines = [line.removesuffix("\n") for line in io.StringIO(read_input(options.file), None)]  # Not at U+2028.
    write_text(f"{code}\n" for code in kohinga.identify(lines, language=options.language))


def _macronise(options: argparse.Namespace) -> None:
    write_text([kohinga.macronise(read_input(options.file), to=options.to, language=options.language)])


def _tag(options: argparse.Namespace) -> None:
    from kohinga.text import tagged_runs

    write_text(tagged_runs(read_input(options.file), options.model, options.tokenised, options.language))
