"""Place names, linked to a gazetteer and written as GeoJSON."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import orjson

from schemas.errors import UsageError
from schemas.paths import AnyPath
from transforms.places.features import PlaceFinder
from transforms.profile import DEFAULT_LANGUAGE, load_profile
from transforms.storage.drafts import write_text
from transforms.storage.snapshots import open_snapshot

_OPENING = b'{"type":"FeatureCollection","generator":"kohinga","features":['


def export_places(
    corpus: AnyPath, gazetteer: AnyPath, out: AnyPath, public: bool = False, language: str = DEFAULT_LANGUAGE
) -> dict[str, int]:
    """Write a feature for each LOC name, and return how many were linked in each way.

    `public` takes only sources whose sharing is `open`. `out` replaces no file but an earlier export of places.
    """
    out = Path(out).expanduser()
    if out.is_file():
        with out.open("rb") as earlier:
            if earlier.read(len(_OPENING)) not in (_OPENING, b""):
                raise UsageError(f"{out} exists and was not written by `kohinga places`; choose another --out")
    finder = PlaceFinder(Path(gazetteer), load_profile(language).folder)
    links: Counter[str] = Counter()

    def pieces() -> Iterator[bytes]:
        yield _OPENING
        for feature in finder.features(open_snapshot(corpus), public):
            yield (b",\n" if links else b"\n") + orjson.dumps(feature)
            links[feature["properties"]["link"]] += 1
        yield b"\n]}\n"

    write_text(pieces(), out)
    return dict(links.most_common())
