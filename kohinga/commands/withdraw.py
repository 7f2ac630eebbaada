"""`kohinga withdraw`."""

import argparse
from typing import TYPE_CHECKING, Any

import kohinga
from kohinga.commands.build import BEAM_OPTIONS, add_workers_option
from schemas.errors import KohingaError

if TYPE_CHECKING:
    from kohinga.withdrawing import Withdrawal


def register(commands: Any) -> None:
    parser = commands.add_parser("withdraw", help="remove records from a corpus for good", epilog=BEAM_OPTIONS)
    parser.add_argument("corpus", metavar="DIR")
    for name, summary in [
        ("id", "a document, with its duplicates"),
        ("author", "an author's records"),
        ("source", "a source"),
    ]:
        parser.add_argument(
            f"--{name}", action="append", default=[], metavar="VALUE", help=f"{summary}; may be repeated"
        )
    parser.add_argument("--yes", action="store_true", help="do not ask")
    add_workers_option(parser)
    parser.set_defaults(run=_withdraw)


def _ask(plan: "Withdrawal") -> bool:
    try:
        return input(f"{plan}\n\nThis cannot be undone. Go ahead? [y/N] ").strip().lower() in ("y", "yes", "āe", "ae")
    except EOFError:
        return False


def _withdraw(options: argparse.Namespace) -> None:
    result = kohinga.withdraw(
        options.corpus,
        ids=options.id,
        authors=options.author,
        sources=options.source,
        confirm=None if options.yes else _ask,
        workers=options.workers,
        beam_options=options.beam_options,
        progress=True,
    )
    if not result.done:
        raise KohingaError("nothing was withdrawn; in a script, add --yes")
    print(result)
