"""Each interface on one line and on real text, and builds of inputs of unusual shape."""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import kohinga
from benchmarks.build import KOHINGA, build
from benchmarks.measure import best_seconds, print_table, run_command
from training import texts

EXAMPLE = Path(__file__).parent.parent / "examples/recipe.toml"


def quick_commands(data: Path, work: Path) -> None:
    lines = texts.hansard(data)
    (line := work / "line.txt").write_text("Kei te haere nga tamariki ki te moana o Tauranga.\n", "utf-8")
    (real := work / "real.txt").write_text("\n".join(lines), "utf-8")
    (large := work / "large.txt").write_text("\n".join(lines * 10), "utf-8")
    words, rows = len(real.read_text("utf-8").split()), []
    calls = {"identify": lines, "macronise": "\n".join(lines), "tag": "\n".join(lines)}
    for name, argument in calls.items():
        one = best_seconds(partial(run_command, [KOHINGA, name, line]))
        many, most = (run_command([KOHINGA, name, file]) for file in (real, large))
        call = getattr(kohinga, name)
        rates = [words / many.seconds, 10 * words / most.seconds, words / best_seconds(partial(call, argument), 2)]
        sentence = best_seconds(partial(call, line.read_text("utf-8")), 20)
        rows.append(
            [
                name,
                f"{one:.2f} s",
                f"{sentence * 1000:.1f} ms",
                *(f"{rate / 1e6:.2f}" for rate in rates),
                f"{most.peak_gb:.1f}",
            ]
        )
    rates = [f"Command, {words:,} words (M/s)", "Ten times that (M/s)", "API (M/s)"]
    print_table(["", "Command, a line", "API, a line", *rates, "Peak GB"], rows)
    others = {
        "--help": best_seconds(partial(run_command, [KOHINGA, "--help"])),
        "The example build": best_seconds(partial(build, EXAMPLE, work / "out", "--"), 2),
    }
    print_table(["Command", "Seconds"], [[name, f"{seconds:.2f}"] for name, seconds in others.items()])


def _shuffled(lines: list[str], count: int, rng: random.Random, length: int) -> Iterable[str]:
    """Texts of about `length` words, stitched from short runs so that they are not copies of each other."""
    words = " ".join(lines).split()
    for _ in range(count):
        starts = [rng.randrange(len(words) - 6) for _ in range(max(1, length // 6))]
        yield " ".join(word for start in starts for word in words[start : start + 6])


def shapes(data: Path, work: Path) -> None:
    rng, everything = random.Random(0), texts.all_languages(data)
    maori, english = ([line for lines in everything[code].values() for line in lines] for code in ("mi", "en"))
    inputs: dict[str, Iterable[dict[str, object]]] = {
        "Documents of 200 words": ({"text": text} for text in _shuffled(maori, 50_000, rng, 200)),
        "A million tweets": (
            {
                "id_str": str(n),
                "created_at": "Wed Oct 10 20:19:24 +0000 2018",
                "full_text": f"@hoa {text}",
                "user": {"screen_name": "a"},
            }
            for n, text in enumerate(_shuffled(maori, 1_000_000, rng, 12))
        ),
        "Ten whole books": ({"text": text} for text in _shuffled(maori, 10, rng, 1_000_000)),
        "No punctuation": ({"text": re.sub(r"[^\w ]", "", text)} for text in _shuffled(maori, 200, rng, 50_000)),
        "Nine tenths English": (
            {"text": text}
            for lines, count in ((english, 45_000), (maori, 5_000))
            for text in _shuffled(lines, count, rng, 200)
        ),
        "50,000 copies of a greeting": (
            {"text": "Tēnā koutou katoa e ngā iwi o te motu, nau mai ki tēnei hui."} for _ in range(50_000)
        ),
    }
    rows = []
    for name, records in inputs.items():
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        (file := work / "shape.jsonl").write_text("\n".join(lines), "utf-8")
        run = build(file, work / "out")
        rows.append([name, f"{file.stat().st_size / 1e6:.0f}", f"{run.seconds:.1f}", f"{run.peak_gb:.1f}"])
    run = build(data / "maori", work / "out")
    size = sum(file.stat().st_size for file in (data / "maori").rglob("*") if file.is_file())
    rows.append(["Every real file", f"{size / 1e6:.0f}", f"{run.seconds:.1f}", f"{run.peak_gb:.1f}"])
    shutil.rmtree(work / "out")
    print_table(["Input", "MB", "Seconds", "Peak GB"], rows)


def main() -> None:
    parts = {"commands": quick_commands, "shapes": shapes}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for part in options.parts:
            parts[part](options.data, Path(work))


if __name__ == "__main__":
    main()
