"""`kohinga report`, `explore` and `export`."""

import argparse
import sys
from typing import Any

import kohinga
from kohinga.commands.queries import add_document_filters


def register(commands: Any) -> None:
    parsers = {}
    for name, run, summary in [
        ("report", _report, "describe a corpus in one HTML page"),
        ("explore", _explore, "search a corpus in a web browser, on this machine"),
        ("export", _export, "write a corpus's kept documents for another tool"),
    ]:
        parser = parsers[name] = commands.add_parser(name, help=summary, description=summary)
        parser.add_argument("corpus", metavar="DIR")
        parser.set_defaults(run=run)
    parsers["report"].add_argument("--out", default="report.html", metavar="FILE", help="default: report.html")
    parsers["explore"].add_argument("--port", type=int, default=8642, help="0 takes any free one (default: 8642)")
    export = parsers["export"]
    export.add_argument("--format", help="conllu, vertical, text, jsonl or parquet (default: by --out's ending)")
    export.add_argument("--out", metavar="PATH", help="a folder for parquet, or for a text file a document")
    export.add_argument("--public", action="store_true", help="only open sources, and tweets with no author")
    export.add_argument(
        "--text",
        choices=["standard", "original", "paper"],
        default="standard",
        help="paper is lower case, with no punctuation or macrons (default: standard)",
    )
    add_document_filters(export)


def _report(options: argparse.Namespace) -> None:
    print(f"Wrote {kohinga.Corpus(options.corpus).report(options.out)}")


def _explore(options: argparse.Namespace) -> None:
    kohinga.Corpus(options.corpus).explore(options.port)


def _export(options: argparse.Namespace) -> None:
    from kohinga.corpus.results import counted

    settings = {name: getattr(options, name) for name in ("public", "text", "source", "since", "until")}
    totals = kohinga.Corpus(options.corpus).export(options.out, options.format, **settings).to_pylist()
    documents, words, withheld = (sum(row[name] for row in totals) for name in ("documents", "words", "withheld"))
    lines = [f"Wrote {counted(documents, 'document')} and {counted(words, 'word')}."]
    if withheld:
        lines.append(f"Left out {counted(withheld, 'tweet')} whose text still names an account.")
    if private := [row["source"] for row in totals if row["sharing"] != "open"]:
        lines.append(f"This holds private sources ({', '.join(private)}); --public leaves them out.")
    print(*lines, sep="\n", file=sys.stderr)
