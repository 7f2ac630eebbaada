"""Place names, linked to a gazetteer and written as GeoJSON."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import orjson

from kohinga.training import AnyPath
from schemas.errors import UsageError
from transforms.profile import DEFAULT_LANGUAGE, load_profile
from transforms.senses.places import PlaceFinder

_OPENING = b'{"type":"FeatureCollection","generator":"kohinga","features":['


def export_places(
    corpus: AnyPath, gazetteer: AnyPath, out: AnyPath, public: bool = False, language: str = DEFAULT_LANGUAGE
) -> dict[str, int]:
    """Write a feature for each LOC name, and return how many were linked in each way.

    `public` takes only sources whose sharing is `open`. `out` replaces no file but an earlier export of places.
    """
    out = Path(out)
    if out.exists():
        with out.open("rb") as earlier:
            if earlier.read(len(_OPENING)) not in (_OPENING, b""):
                raise UsageError(f"{out} exists and was not written by `kohinga places`; choose another --out")
    finder = PlaceFinder(Path(gazetteer), load_profile(language).folder)
    links: Counter[str] = Counter()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
        whole = Path(scratch) / out.name
        with whole.open("wb") as file:
            file.write(_OPENING)
            for feature in finder.features(Path(corpus), public):
                file.write((b",\n" if links else b"\n") + orjson.dumps(feature))
                links[feature["properties"]["link"]] += 1
            file.write(b"\n]}\n")
        shutil.move(whole, out)
    return dict(links.most_common())
