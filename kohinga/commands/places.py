"""`kohinga places`."""

import argparse
from typing import Any

import kohinga


def register(commands: Any) -> None:
    places = commands.add_parser("places", help="link a corpus's place names to a gazetteer, and write GeoJSON")
    places.add_argument("corpus", metavar="DIR")
    places.add_argument("--gazetteer", required=True, metavar="FILE", help="a table of name, latitude and longitude")
    places.add_argument("--out", required=True, metavar="FILE.geojson")
    places.add_argument("--public", action="store_true", help="take only sources whose sharing is open")
    places.add_argument("--language", default="mi", metavar="CODE|DIR", help="whose landscape words to use (mi)")
    places.set_defaults(run=_places)


def _places(options: argparse.Namespace) -> None:
    links = kohinga.export_places(options.corpus, options.gazetteer, options.out, options.public, options.language)
    counts = ", ".join(f"{count:,} {link}" for link, count in links.items())
    print(f"Wrote {sum(links.values()):,} mentions to {options.out}" + f": {counts}" * bool(counts))
