"""`kohinga search`, `frequencies` and `collocates`."""

import argparse
import shutil
import sys
from pathlib import Path
from typing import Any

import kohinga
from schemas.errors import UsageError
from transforms.storage.drafts import write_text

PAGE = 25
_QUERY = """words, with * ? and | as wildcards, or CQL such as '[pos="DET"] [key="puke"]'"""
_FILTERS = ("source", "since", "until", "language", "boilerplate")


def add_document_filters(parser: Any, prefix: str = "") -> None:
    parser.add_argument(f"--{prefix}source", action="append", metavar="NAME", help="this source; repeat for more")
    parser.add_argument(f"--{prefix}since", f"--{prefix}from", metavar="DATE", help="such as 1897, 1897-12 or 1890s")
    parser.add_argument(f"--{prefix}until", f"--{prefix}to", metavar="DATE", help="this date is included")


def _command(commands: Any, name: str, summary: str, run: Any, needs_query: bool = True) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    parser.add_argument("corpus", metavar="DIR")
    # Not nargs="?", which loses a query that follows an option.
    parser.add_argument("query", metavar="QUERY" if needs_query else "[QUERY]", help=_QUERY).required = needs_query
    parser.add_argument("--exact", action="store_true", help="match case, macrons and dialect spelling as typed")
    parser.add_argument("--attested", action="store_true", help="leave out hits whose macrons were predicted")
    filters = parser.add_argument_group("filters")
    add_document_filters(filters)
    filters.add_argument("--language", metavar="CODE", help="only words of this language, such as mi")
    filters.add_argument("--boilerplate", action="store_true", help="include mastheads and other repeated text")
    output = parser.add_argument_group("output")
    output.add_argument(
        "--limit", type=int, metavar="N", help=f"rows; 0 for all (default: {PAGE} in a table, else all)"
    )
    output.add_argument("--format", choices=["table", "csv", "json"], help="default: by --out's ending, else table")
    for format in ("csv", "json"):
        output.add_argument(f"--{format}", dest="format", action="store_const", const=format, help=f"--format {format}")
    output.add_argument("--out", metavar="FILE", help="default: standard output")
    if name != "search":
        units = "word (default), form, key, standard_key, lemma, pos, entity, sense, lang or spelling"
        parser.add_argument("--unit", default="word", help=f"what to count: {units}")
        parser.add_argument("--min-count", type=int, default=1, metavar="N")
    return parser


def register(commands: Any) -> None:
    search = _command(commands, "search", "show a query's hits in context", _search)
    search.add_argument("--sort", choices=["left", "hit", "right", "date"], help="default: corpus order")
    search.add_argument("--sample", type=int, metavar="N", help="take this many hits at random")
    search.add_argument("--seed", type=int, default=0, help="the same seed gives the same sample")
    search.add_argument("--offset", type=int, default=0, metavar="N", help="skip this many lines")
    search.add_argument("--context", type=int, default=8, metavar="N", help="tokens on each side (default: 8)")
    search.add_argument("--original", "--as-written", action="store_true", help="show the text as it was written")

    frequencies = _command(commands, "frequencies", "count words, n-grams or hits; find keywords", _frequencies, False)
    frequencies.add_argument("-n", "--ngram", dest="n", type=int, default=1, metavar="N", help="count runs of N words")
    frequencies.add_argument("--by", choices=["source", "decade", "year"], help="a list for each")
    frequencies.add_argument("--total", action="store_true", help="with QUERY and --by: count all its hits together")
    keywords = frequencies.add_argument_group("keywords", "Compare the filtered part with the rest, or with another.")
    keywords.add_argument("--keywords", action="store_true")
    add_document_filters(keywords, "against-")

    collocates = _command(commands, "collocates", "list the words that occur near a query's hits", _collocates)
    collocates.add_argument("--window", type=int, default=5, metavar="N", help="words on each side (default: 5)")
    collocates.add_argument("--left", type=int, metavar="N", help="words before, if not --window")
    collocates.add_argument("--right", type=int, metavar="N", help="words after, if not --window")
    collocates.add_argument("--sort", choices=["log_dice", "mi", "count"], default="log_dice")


def _format(options: argparse.Namespace) -> str:
    return options.format or {".csv": "csv", ".json": "json"}.get(Path(options.out or "").suffix.lower(), "table")


def _arguments(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(options, name) for name in (*names, *_FILTERS)}


def _limit(options: argparse.Namespace) -> int | None:
    if options.limit is not None:
        return options.limit or None
    return PAGE if _format(options) == "table" and not options.out and not getattr(options, "sample", None) else None


def _search(options: argparse.Namespace) -> None:
    arguments = _arguments(options, "query", "exact", "attested", "sort", "sample", "seed", "offset", "context")
    _show(kohinga.Corpus(options.corpus).search(**arguments, original=options.original, limit=_limit(options)), options)


def _frequencies(options: argparse.Namespace) -> None:
    corpus, limit = kohinga.Corpus(options.corpus), _limit(options)
    against: Any = {name: getattr(options, f"against_{name}") for name in ("source", "since", "until")}
    if options.keywords or any(against.values()):
        if options.query or options.by or options.total or options.exact or options.attested:
            raise UsageError("keywords take no QUERY, --by, --total, --exact or --attested")
        table = corpus.keywords(**_arguments(options, "n", "unit", "min_count"), against=against, limit=limit)
    elif options.total:
        if not (options.query and options.by):
            raise UsageError("--total needs a QUERY and --by")
        table = corpus.distribution(**_arguments(options, "query", "by", "exact", "attested"))
    else:
        arguments = _arguments(options, "query", "n", "unit", "by", "min_count", "exact", "attested")
        table = corpus.frequencies(**arguments, limit=limit)
    _show(table, options)


def _collocates(options: argparse.Namespace) -> None:
    left, right = (options.window if side is None else side for side in (options.left, options.right))
    arguments = _arguments(options, "query", "unit", "sort", "min_count", "exact", "attested")
    _show(
        kohinga.Corpus(options.corpus).collocates(**arguments, left=left, right=right, limit=_limit(options)), options
    )


def _show(table: Any, options: argparse.Namespace) -> None:
    from kohinga.corpus import results

    format, is_hiding = _format(options), bool(results.notes_of(table).get("in_boilerplate"))
    if format != "table":
        write_text((results.as_csv if format == "csv" else results.as_json)(table), options.out)
    elif len(table) or options.out:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() and not options.out else None
        write_text(results.as_table(table, width), options.out)
    if format == "table" or options.out or is_hiding:
        print(results.summary(table) + " without --boilerplate" * is_hiding, file=sys.stderr)
