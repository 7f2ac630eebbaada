"""`kohinga init`, `build` and `refresh`."""

import argparse
from pathlib import Path
from typing import Any

import kohinga

BEAM_OPTIONS = "Options after -- go to Beam, such as `-- --runner=FlinkRunner`."


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, metavar="N", help="local worker processes (default: every core)")


def register(commands: Any) -> None:
    build = commands.add_parser("build", help="build a corpus from a recipe, or from files", epilog=BEAM_OPTIONS)
    build.add_argument("inputs", nargs="+", metavar="RECIPE.toml|PATH")
    build.add_argument("--out", metavar="DIR", help="the corpus's folder")
    add_workers_option(build)
    build.add_argument("--no-annotate", action="store_true", help="apply no tagger or sense classifier")
    build.add_argument("--mongo", metavar="URI", help="also write to MongoDB (default: $KOHINGA_MONGO_URI)")
    build.add_argument("--dry-run", action="store_true", help="show what would be read, and as what")
    build.set_defaults(run=_build)

    init = commands.add_parser("init", help="write a recipe for some files")
    init.add_argument("paths", nargs="+", metavar="PATH")
    init.add_argument("--out", type=Path, default=Path("recipe.toml"), metavar="FILE", help="default: recipe.toml")
    init.set_defaults(run=_init)

    refresh = commands.add_parser("refresh", help="build again, redoing only what changed", epilog=BEAM_OPTIONS)
    refresh.add_argument("corpus", metavar="DIR")
    add_workers_option(refresh)
    refresh.set_defaults(run=_refresh)


def _init(options: argparse.Namespace) -> None:
    from kohinga.surveying import write_recipe

    write_recipe(options.paths, options.out)
    print(f"Wrote {options.out}. Edit it, then run: kohinga build {options.out}")


def _dry_run(options: argparse.Namespace) -> None:
    from kohinga.recipes import Request
    from kohinga.surveying import dry_run

    for line in dry_run(Request.of(options.inputs, not options.no_annotate, options.mongo), options.out):
        print(line)


def _build(options: argparse.Namespace) -> None:
    if options.dry_run:
        return _dry_run(options)
    settings = {"annotate": not options.no_annotate, "mongo": options.mongo}
    print(
        kohinga.build(
            options.inputs,
            options.out,
            workers=options.workers,
            beam_options=options.beam_options,
            progress=True,
            **settings,
        )
    )


def _refresh(options: argparse.Namespace) -> None:
    print(kohinga.refresh(options.corpus, workers=options.workers, beam_options=options.beam_options, progress=True))
