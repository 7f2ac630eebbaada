"""Whole builds of inputs of unusual shape."""

import argparse
import gzip
import random
import re
import tempfile
import textwrap
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

import kohinga
from benchmarks.build import build
from benchmarks.measure import print_table
from benchmarks.stitching import stitched, write_records
from training import texts
from transforms.text.folding import fold


def _tweets(bodies: Iterable[str]) -> Iterator[dict[str, object]]:
    for number, body in enumerate(bodies):
        sent = datetime(2010, 1, 1) + timedelta(seconds=307 * number)
        created, user = sent.strftime("%a %b %d %H:%M:%S +0000 %Y"), {"screen_name": f"user{number % 5000}"}
        yield {"id_str": str(number), "created_at": created, "full_text": f"@hoa {body}", "user": user}


def _page(text: str, number: int, rng: random.Random) -> dict[str, object]:
    """As Niupepa's crawl has it: no macrons, a letter in a hundred misread, and words broken at line ends."""
    letters = [fold(letter) if letter.islower() else letter for letter in text]
    for place in rng.sample(range(len(letters)), len(letters) // 100):
        letters[place] = rng.choice("aeiounrlc")
    lines = textwrap.wrap("".join(letters), 45)
    broken = (
        f"{ln[:-3]}-\n<p>{ln[-3:]} " if rng.random() < 0.1 and ln[-6:].isalpha() else f"{ln}\n<p>" for ln in lines
    )
    return {"text": ["".join(broken)], "url": f"https://example.org/niupepa?d=1_{number}.1", "issue_link": ""}


def inputs(data: Path, file: Path, seed: int) -> Iterator[tuple[str, Path]]:
    rng, everything = random.Random(seed), texts.all_languages(data)
    maori, english = ([line for lines in everything[code].values() for line in lines] for code in ("mi", "en"))

    def plain(*sources: Iterable[str]) -> Path:
        return write_records(file, ({"text": text} for source in sources for text in source))

    yield "Documents of 200 words", plain(stitched(maori, 50_000, 200, rng))
    (packed := file.with_suffix(".jsonl.gz")).write_bytes(gzip.compress(file.read_bytes()))
    yield "The same, in one gzip file", packed
    yield "A million tweets", write_records(file, _tweets(stitched(maori, 1_000_000, 12, rng)))
    lines = file.read_bytes().splitlines()
    file.write_bytes(b"\n".join(line[:-9] if number % 10 else line for number, line in enumerate(lines)))
    yield "The same, nine in ten damaged", file
    yield "Ten whole books", plain(stitched(maori, 10, 1_000_000, rng))
    yield "No punctuation", plain(re.sub(r"[^\w ]", "", text) for text in stitched(maori, 200, 50_000, rng))
    pages = enumerate(stitched(maori, 10_000, 1000, rng))
    yield "Newspaper pages, with OCR errors", write_records(file, (_page(text, n, rng) for n, text in pages))
    yield "Nine tenths English", plain(stitched(english, 45_000, 200, rng), stitched(maori, 5_000, 200, rng))
    yield (
        "50,000 copies of a greeting",
        plain(["Tēnā koutou katoa e ngā iwi o te motu, nau mai ki tēnei hui."] * 50_000),
    )
    yield "Every real file", data / "maori"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options, runs = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as work:
        for name, path in inputs(options.data, Path(work, "shape.jsonl"), options.seed):
            run = build(path, out := Path(work, "out"))
            size = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
            words = kohinga.open(out).documents(["words"])["words"].to_numpy().sum()
            runs.append((run, [name, f"{size / 1e6:.0f}", f"{words / 1e6:.1f}"]))
    rows = [
        [*facts, f"{run.seconds:.1f}", f"{run.seconds / runs[0][0].seconds:.2f}", f"{run.peak_gb:.1f}"]
        for run, facts in runs
    ]
    print_table(["Input", "MB", "Million words", "Seconds", "÷ the first", "Peak GB"], rows)


if __name__ == "__main__":
    main()
