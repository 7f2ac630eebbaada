"""Writing the corpus out for other tools."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from kohinga.corpus.export import folders, streams
from kohinga.corpus.export.batches import TEXT_FORMS, Batches
from kohinga.corpus.parts import Scope
from schemas.errors import UsageError, check_choice
from schemas.paths import AnyPath
from transforms.storage.drafts import drafting, write_text

_STREAMS = {
    "conllu": streams.as_conllu,
    "vertical": streams.as_vertical,
    "text": streams.as_text,
    "jsonl": streams.as_json_lines,
}
_FOLDERS = {"text": folders.write_texts, "parquet": folders.write_dataset}
FORMATS = (*_STREAMS, "parquet")
_ENDINGS = {"vert": "vertical", "vrt": "vertical", "txt": "text"}


def export(scope: Scope, out: AnyPath | None, format: str | None, public: bool, text: str) -> pa.Table:
    ending = Path(out or "").suffix.lower().lstrip(".")
    format = _ENDINGS.get(format or ending, format or ending)
    if format not in FORMATS:
        raise UsageError(f"say which format to write, with --format: {', '.join(FORMATS)}")
    check_choice("a text form", text, TEXT_FORMS)
    if text != "standard" and format in ("conllu", "vertical"):
        raise UsageError(f"{format} holds the standard text's tokens; the {text} text goes with text, jsonl or parquet")
    if public:
        _check_open(scope)
    batches = Batches(scope, public, text)

    def check_written() -> None:
        if not any(batches.totals["documents"].to_pylist()):
            raise UsageError("no kept document is left to export")

    def pieces() -> Iterator[memoryview]:
        yield from batches.map(_STREAMS[format])
        check_written()

    if format == "parquet" or (format == "text" and out is not None and ending != "txt"):
        with drafting(_empty_folder(out)) as draft:
            draft.mkdir()
            _FOLDERS[format](batches, draft)
            check_written()
    else:
        write_text(pieces(), out)
    return batches.totals


def _check_open(scope: Scope) -> None:
    sources = scope.snapshot.manifest["sources"]
    advice = 'a source is private unless its recipe says sharing = "open"'
    if not (shared := {source["source"] for source in sources if source["sharing"] == "open"}):
        raise UsageError(f"nothing can be made public: {advice}")
    if private := sorted(set(scope.selection.sources) - shared):
        raise UsageError(f"{private[0]} cannot be made public: {advice}")


def _empty_folder(out: AnyPath | None) -> AnyPath:
    """What an earlier export left there might be private, or withdrawn since."""
    if out is None:
        raise UsageError("Parquet is written as a folder; name one with --out")
    if (path := Path(out).expanduser()).exists() and (not path.is_dir() or any(path.iterdir())):
        raise UsageError(f"{out} exists and is not an empty folder; remove it, or choose another --out")
    return out
