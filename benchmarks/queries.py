"""Whole query commands on a built corpus: python -m benchmarks.queries CORPUS"""

import argparse
import os
import sys

import kohinga
from benchmarks.measure import print_table, run_command

MOST_GB = 1.0
CASES = [
    (1.5, "search", "te"),
    (1.5, "search", "maunga"),
    (1.5, "search", "Ootaki"),
    (3.0, "search", "te", "--sort", "right"),
    (3.0, "search", "te", "--sample", "25"),
    (3.0, "search", "te reo māori"),
    (3.0, "search", "whaka*tia"),
    (3.0, "search", '[pos="DET"] [key="puke" & sense="geographic"]'),
    (3.0, "search", '[pos="VERB"] []{0,3} [entity="LOC"] within <s/>'),
    (3.0, "frequencies"),
    (3.0, "frequencies", "--by", "decade"),
    (3.0, "frequencies", "--csv"),
    (3.0, "frequencies", "-n", "2"),
    (3.0, "frequencies", "-n", "4"),
    (3.0, "collocates", "maunga"),
    (3.0, "collocates", "te"),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    counts = kohinga.open(options.corpus).manifest["counts"]
    print(f"{counts['words']:,} words in {counts['kept']:,} kept documents; the best of {options.repeats} runs.\n")
    rows = []
    for target, command, *arguments in CASES:
        before = os.times()
        words = [sys.executable, "-m", "kohinga", command, options.corpus, *arguments]
        runs = [run_command(words) for _ in range(options.repeats)]
        cpu = (sum(os.times()[2:4]) - sum(before[2:4])) / options.repeats
        seconds, gb = min(run.seconds for run in runs), max(run.peak_gb for run in runs)
        met = "yes" if seconds <= target and gb < MOST_GB else "NO"
        rows.append([f"`{' '.join([command, *arguments])}`", f"{seconds:.2f}", f"{cpu:.2f}", f"{gb:.2f}", target, met])
    print_table(["Command", "Seconds", "CPU seconds", "Peak GB", "Target seconds", "Met"], rows)


if __name__ == "__main__":
    main()
