"""The whole build beside datatrove, on a corpus from make_corpus.py; then refresh, and ten times the size."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks.measure import Run, print_table, run_command

KOHINGA = Path(sys.executable).with_name("kohinga")


def make_corpus(tools: Path, out: Path, words: int, seed: int) -> Path:
    if not out.exists():
        command = [sys.executable, tools / "make_corpus.py", out, "--words", str(words), "--seed", str(seed)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return out / "input"


def build(source: Path, out: Path, *options: object) -> Run:
    shutil.rmtree(out, ignore_errors=True)
    return run_command([KOHINGA, "build", source, "--out", out, *(options or ["--workers", 2])])


def _rows(runs: dict[str, Run], reference: Run, ratio: str) -> Sequence[Sequence[str]]:
    return [
        [
            name,
            f"{run.seconds:.1f}",
            f"{run.peak_gb:.2f}",
            ratio.format(faster=reference.seconds / run.seconds, share=run.seconds / reference.seconds),
        ]
        for name, run in runs.items()
    ]


def beside_peer(options: argparse.Namespace, source: Path, work: Path) -> None:
    peer = [options.peer_python, options.tools / "datatrove_peer.py", source]
    settings = {"datatrove, tuned, cleaning only": [], **({"datatrove, stock": ["--stock"]} if options.stock else {})}
    runs = {}
    for number, (name, flags) in enumerate(settings.items()):
        run = run_command([*peer, work / f"peer{number}", "--workers", 2, *flags])
        runs[name] = replace(run, seconds=float(run.output.split()[-1]))  # Its own time, which leaves out its imports.
    ours = {"Kohinga": [2], "Kohinga, --no-annotate": [2, "--no-annotate"], "Kohinga, 1 worker": [1]}
    rounds = [{name: build(source, work / "out", "--workers", *own) for name, own in ours.items()} for _ in range(3)]
    for name in ours:
        runs[name] = Run(median(own[name].seconds for own in rounds), max(own[name].peak_gb for own in rounds), "")
    print_table(
        ["Job", "Seconds", "Peak GB", "Speed ÷ datatrove's"], _rows(runs, next(iter(runs.values())), "{faster:.2f}×")
    )
    gains = (f"{own['Kohinga, 1 worker'].seconds / own['Kohinga'].seconds:.2f}" for own in rounds)
    print(f"Two workers' speed ÷ one's, in each round: {', '.join(gains)}\n")


def refreshes(options: argparse.Namespace, source: Path, work: Path) -> None:
    """The last hundredth of the corpus arrives late, so it has copies of old documents as real new input would."""
    shutil.copytree(source, partial := work / "partial", copy_function=os.link)
    files = sorted(partial.iterdir())
    late = files[-max(1, round(len(files) / 100)) :]
    for file in late:
        file.unlink()
    runs = {"Full build": build(partial, work / "out")}
    refresh = [KOHINGA, "refresh", work / "out", "--workers", 2]
    runs["No change"] = run_command(refresh)
    for file in late:
        os.link(source / file.name, file)
    runs["1% new input"] = run_command(refresh)
    print_table(["Run", "Seconds", "Peak GB", "Share of a full build"], _rows(runs, runs["Full build"], "{share:.0%}"))


def scale(options: argparse.Namespace, source: Path, work: Path) -> None:
    large = make_corpus(
        options.tools, options.corpora / f"{10 * options.words}-{options.seed}", 10 * options.words, options.seed
    )
    runs = {f"{options.words:,}": build(source, work / "out"), f"{10 * options.words:,}": build(large, work / "out")}
    print_table(
        ["Words", "Seconds", "Peak GB", "Time ÷ the first's"], _rows(runs, next(iter(runs.values())), "{share:.1f}×")
    )


def main() -> None:
    parts = {"peer": beside_peer, "refresh": refreshes, "scale": scale}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tools", type=Path, help="the folder of make_corpus.py and datatrove_peer.py")
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--peer-python", help="the Python of an environment that has datatrove")
    parser.add_argument("--stock", action="store_true", help="time datatrove at its stock settings too")
    parser.add_argument("--words", type=int, default=28_000_000)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--corpora", type=Path, help="keep the generated corpora here, and reuse them")
    options = parser.parse_args()
    if "peer" in options.parts and not options.peer_python:
        parser.error("`peer` needs --peer-python")
    with tempfile.TemporaryDirectory(dir=options.corpora) as scratch:
        work = Path(scratch)
        options.corpora = options.corpora or work
        source = make_corpus(
            options.tools, options.corpora / f"{options.words}-{options.seed}", options.words, options.seed
        )
        build(next(source.iterdir()), work / "out")  # Compiles the kernels, as any first run does.
        for part in options.parts:
            parts[part](options, source, work)


if __name__ == "__main__":
    main()
