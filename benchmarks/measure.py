"""What the benchmarks share: timing, memory, and Markdown tables."""

import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import psutil
from tabulate import tabulate


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float
    output: str


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(command: Sequence[object], quiet: bool = False) -> Run:
    """Wall time, and the most resident memory that the command and its descendants held at once.

    When `quiet`, its standard output is thrown away.
    """
    start, peak = time.perf_counter(), 0
    streams = {"stdout": subprocess.DEVNULL if quiet else subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen([str(word) for word in command], **streams) as process:
        family = [process]
        for tick in count():
            try:
                output = b"".join(filter(None, reversed(process.communicate(timeout=0.1)))).decode()
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.NoSuchProcess):
                    if tick < 30 or tick % 10 == 0:  # Listing them every time would take 2% of a core from the command.
                        family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_info().rss for member in family))
    if process.returncode:
        raise SystemExit(f"{command} failed:\n{output[-3000:]}")
    return Run(time.perf_counter() - start, peak / 1e9, output)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(tabulate(rows, header, tablefmt="github", disable_numparse=True), end="\n\n", flush=True)
