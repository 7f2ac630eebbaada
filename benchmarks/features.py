"""Every feature, through each of its interfaces, at three sizes: a sentence, the real files, and ten times those."""

import argparse
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import kohinga
from benchmarks.build import KOHINGA
from benchmarks.measure import best_seconds, print_table, run_command
from benchmarks.stitching import stitched, write_records
from kohinga.corpus.explore import make_app
from training import texts
from transforms.morphology.treebank import read_treebank

EXAMPLES = Path(__file__).parent.parent / "examples"
SIZES = SMALL, REAL, LARGE = ("A sentence", "Real", "Ten times")
SENTENCE = "Kei te haere nga tamariki ki te moana o Tauranga."


class Case(NamedTuple):
    name: str
    command: Sequence[object] | None
    call: Callable[[], object] | None
    leaves: Path | None = None  # Removed before each run.


def _lines(data: Path, size: str) -> list[str]:
    lines = [line for own in texts.maori(data).values() for line in own]
    if size == LARGE:
        return list(stitched(lines, 10 * len(" ".join(lines).split()) // 36, 36, random.Random(0)))
    return lines if size == REAL else [SENTENCE]


def _in_pipeline(source: Path, stages: int, workers: int) -> None:
    with kohinga.running(workers) as pipeline:
        tables = (pipeline | kohinga.ReadSources([source])).records
        for stage in (kohinga.Normalise(), kohinga.Annotate(keep=["source"]))[:stages]:
            tables |= stage


def text_cases(data: Path, work: Path, size: str) -> Iterator[Case]:
    lines = _lines(data, size)
    (file := work / "text.txt").write_text(text := "\n".join(lines), "utf-8")
    yield Case("identify", ["identify", file], partial(kohinga.identify, lines))
    yield Case("macronise", ["macronise", file], partial(kohinga.macronise, text))
    yield Case("tag", ["tag", file], partial(kohinga.tag, text))
    source = write_records(work / "text.jsonl", ({"text": line} for line in lines))
    for stages, name in enumerate(["Pipeline: ReadSources", "and Normalise", "and Annotate"]):
        yield Case(name, None, partial(_in_pipeline, source, stages, 1 if size == SMALL else 2))


def corpus_cases(data: Path, work: Path, size: str) -> Iterator[Case]:
    source, folder, rng = data / "maori", work / "corpus", random.Random(0)
    if size != REAL:
        bodies = stitched(_lines(data, REAL), 130_000, 200, rng) if size == LARGE else [SENTENCE]
        records = ({"date": str(rng.randint(1850, 2020)), "text": body} for body in bodies)
        source = write_records(work / "source.jsonl", records)
    yield Case("init", ["init", source, "--out", work / "r.toml"], None, work / "r.toml")
    yield Case("build --dry-run", ["build", source, "--dry-run"], None)
    yield Case("build", ["build", source, "--out", folder], partial(kohinga.build, source, folder), folder)
    yield Case("refresh, no change", ["refresh", folder], partial(kohinga.refresh, folder))
    corpus = kohinga.open(folder)
    yield Case("search", ["search", folder, "te"], partial(corpus.search, "te", limit=25))
    yield Case("search, every hit", ["search", folder, "te", "--out", work / "te.csv"], partial(corpus.search, "te"))
    yield Case("frequencies", ["frequencies", folder], partial(corpus.frequencies, limit=25))
    yield Case("collocates", ["collocates", folder, "te"], partial(corpus.collocates, "te", limit=25))
    yield Case("explore, a page", None, partial(make_app(corpus).test_client().get, "/?q=te"))
    yield Case("report", ["report", folder, "--out", work / "r.html"], partial(corpus.report, work / "r.html"))
    for format in ("conllu", "vertical", "jsonl", "text", "parquet"):
        out = work / ("export" if format == "parquet" else "export.txt")
        command = ["export", folder, "--format", format, "--out", out]
        yield Case(f"export {format}", command, partial(corpus.export, out, format), out)
    gazetteer, out = next((data / "maori/gazetteer").glob("*.csv")), work / "places.geojson"
    command = ["places", folder, "--gazetteer", gazetteer, "--out", out]
    yield Case("places", command, partial(kohinga.export_places, folder, gazetteer, out), out)
    for model in ("pos", "senses"):
        command = ["sheet", folder, "--model", model, "--out", out := work / "sheet.xlsx"]
        yield Case(f"sheet, {model}", command, partial(kohinga.annotation_sheet, folder, out, model), out)
    for task, call in (("collocations", kohinga.find_collocations), ("cluster", kohinga.cluster_senses)):
        yield Case(f"senses {task}", ["senses", task, folder, "moana"], partial(call, folder, "moana"))
    ids = corpus.documents(["id"])["id"]
    first, last = ids[0].as_py(), ids[-1].as_py()
    yield Case("withdraw", ["withdraw", folder, "--id", first, "--yes"], partial(kohinga.withdraw, folder, ids=last))


def _sized(real: Path, example: str, work: Path, size: str, header: int = 0) -> Path:
    """A labelled file: a made-up one of a few sentences, the real one, or that ten times over."""
    if size != LARGE:
        return real if size == REAL else EXAMPLES / example
    lines = real.read_text("utf-8").splitlines(keepends=True)
    (file := work / real.name).write_text("".join(lines[:header] + lines[header:] * 10), "utf-8")
    return file


def _as_stream(treebank: Path, table: Path) -> str:
    """What a constraint grammar with no rules would give."""
    readings = defaultdict(str)
    for form, analysis, *_ in (line.split("\t") for line in texts.lines_of(table) if "\t" in line):
        lemma, *tags = analysis.split("+")
        readings[form] += f'\t"{lemma}" {" ".join(tags)}\n'
    return "".join(
        f'"<{word.form}>"\n{readings[word.form]}' for sentence in read_treebank(treebank) for word in sentence
    )


def model_cases(data: Path, work: Path, size: str) -> Iterator[Case]:
    tagged = _sized(data / "maori-labelled/pos-ner.conllu", "tagging/maori.tsv", work, size)
    uses = _sized(data / "maori-labelled/geographic-senses.tsv", "senses/uses.tsv", work, size, header=1)
    treebank = _sized(data / "annotated/ud_sme_giella/sme_giella-ud-train.conllu", "readings/train.conllu", work, size)
    table = EXAMPLES / "readings/readings.tsv" if size == SMALL else data / "annotated/uralic_readings/sme.tsv"
    hansard = texts.hansard(data)
    lines = {SMALL: hansard[-10:], REAL: hansard, LARGE: stitched(hansard, 140_000, 36, random.Random(0))}[size]
    (text := work / "mi.txt").write_text("\n".join(lines), "utf-8")
    english = Path(shutil.copy(EXAMPLES / "senses/english.txt", work / "en.txt"))
    trainings: dict[str, tuple[str, list[Path], dict[str, object]]] = {
        "pos": ("pos", [tagged], {}),
        "ner": ("ner", [tagged], {}),
        "pos, memory-based": ("pos", [tagged], {"method": "memory"}),
        "senses": ("senses", [uses], {}),
        "readings, lattice": ("readings", [treebank], {"analyser": table, "method": "lattice"}),
        "language": ("language", [text, english], {}),
        "macrons": ("macrons", [text], {}),
        "vectors": ("vectors", [text], {}),
    }
    for name, (kind, files, options) in trainings.items():
        model, flags = work / name, [word for option, value in options.items() for word in (f"--{option}", value)]
        call = None if size == LARGE else partial(kohinga.train, kind, files, model, **options)
        yield Case(f"train {name}", ["train", kind, *files, "--out", model, *flags], call)
        if kind != "vectors":
            yield Case(f"evaluate {name}", ["evaluate", model, files[0]], partial(kohinga.evaluate, model, files[0]))
    yield Case("inspect", ["inspect", work / "pos"], partial(kohinga.inspect_tagger, work / "pos"))
    yield Case(
        "neighbours", ["neighbours", work / "vectors", "te"], partial(kohinga.neighbours, work / "vectors", "te")
    )
    model, written = (
        work / "readings, lattice",
        [" ".join(word.form for word in own) for own in read_treebank(treebank)],
    )
    (file := work / "words.txt").write_text(words := "\n".join(written), "utf-8")
    yield Case("tag, with readings", ["tag", file, "--model", model], partial(kohinga.tag, words, models=[model]))
    (file := work / "stream.cg").write_text(stream := _as_stream(treebank, table), "utf-8")
    for action, call in (("settle", kohinga.settle_cg), ("score", kohinga.score_cg)):
        yield Case(f"cg {action}", ["cg", action, model, file], partial(call, model, stream))


def _afresh(case: Case) -> None:
    if case.leaves and case.leaves.exists():
        shutil.rmtree(case.leaves) if case.leaves.is_dir() else case.leaves.unlink()


def measure(case: Case, repeats: int) -> tuple[str, float]:
    """Seconds as a command and through the API, the best of `repeats`; and the command's peak GB."""
    runs, calls = [], []
    for _ in range(repeats):
        if case.command:
            _afresh(case)
            runs.append(run_command([KOHINGA, *case.command], quiet=True))
        if case.call:
            _afresh(case)
            calls.append(best_seconds(case.call, 1))
    times = (min(own, default=None) for own in ([run.seconds for run in runs], calls))
    shown = ("–" if own is None else f"{own:.2g}" if own < 1 else f"{own:.1f}" for own in times)
    return " / ".join(shown), max((run.peak_gb for run in runs), default=0)


def main() -> None:
    parts = {"text": text_cases, "corpus": corpus_cases, "models": model_cases}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--sizes", type=int, default=3, choices=[1, 2, 3], help="how many of them, smallest first")
    options = parser.parse_args()
    print(f"`kohinga --help` takes {best_seconds(partial(run_command, [KOHINGA, '--help'])):.2f} s.\n")
    for part in options.parts:
        cells, peaks = defaultdict(list), {}
        for size in SIZES[: options.sizes]:
            with tempfile.TemporaryDirectory() as work:
                for case in parts[part](options.data, Path(work), size):
                    cell, peaks[case.name] = measure(case, 3 if size == SMALL else 1)
                    cells[case.name].append(cell)
        rows = [[name, *own, f"{peaks[name]:.1f}" if peaks[name] else "–"] for name, own in cells.items()]
        print_table(["Command / API, seconds", *SIZES[: options.sizes], "Peak GB"], rows)


if __name__ == "__main__":
    main()
