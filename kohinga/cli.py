"""The `kohinga` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from kohinga.commands import build, cg, inspect, outputs, places, queries, senses, sheet, text, train, withdraw
from schemas.errors import Deferred, KohingaError, UsageError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = Parser(prog="kohinga", description="Build, annotate and search a corpus of te reo Māori.")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (build, withdraw, queries, outputs, places, text, sheet, train, inspect, senses, cg):
        module.register(subcommands)
    words = list(sys.argv[1:] if arguments is None else arguments)
    split = words.index("--") if "--" in words and words[0] in ("build", "refresh", "withdraw") else len(words)
    try:
        options = parser.parse_args(words[:split], argparse.Namespace(beam_options=words[split + 1 :]))
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # Such as `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Deferred as note:
        print(note)
    except (KohingaError, OSError) as error:
        print(f"kohinga: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("kohinga: interrupted", file=sys.stderr)
        return 130
    return 0


class _NoPandas:
    """Arrow imports pandas wherever it is installed, which can take as long as a quick command."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def run() -> NoReturn:
    """As a process of its own, it can spare the garbage collector walking every library that it has imported."""
    gc.set_threshold(100_000)
    sys.meta_path.insert(0, _NoPandas())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A scheduler's locale may have no macrons.
    status = main()
    gc.freeze()
    sys.exit(status)
