"""Runs PDFium in a process of its own, so that a file that crashes it, hangs it or fills memory ends no build."""

import atexit
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from typing import IO, Any, NamedTuple

from transforms.ingest.limits import MB, RECORD_BYTES, TooLarge, Unreadable, reason_for
from transforms.ingest.pdf.layout import Line

MEMORY_BYTES = 1024 * MB
PAGE_SECONDS = 20  # Of PDFium's own processor time; Tesseract's is not counted.


class Page(NamedTuple):
    lines: list[Line]
    scanned: bool = False
    problem: str | None = None


_idle: list[subprocess.Popen[bytes]] = []  # Kept for the next file. Each thread takes one for itself.
_lock = threading.Lock()


def extract(file: IO[bytes], engine: tuple[str, str] | None) -> tuple[dict[str, str], list[Page]]:
    """What the file says about itself, and its pages."""
    name = getattr(file, "name", None)
    if isinstance(name, str) and os.path.isfile(name):
        return _ask(os.path.abspath(name), engine and engine[1])
    with tempfile.TemporaryDirectory() as folder:
        with open(name := os.path.join(folder, "copy.pdf"), "wb") as copy:
            shutil.copyfileobj(file, copy)
        return _ask(name, engine and engine[1])


def _ask(location: str, languages: str | None) -> Any:
    with _lock:
        helper = _idle.pop() if _idle else None
    if helper is None or helper.poll() is not None:
        # The path is passed on, and the user's folder left off it, so that it imports what this process did.
        start = f"import sys; sys.path[:] = {_import_path()!r}; from {__name__} import serve; serve()"
        pipe = subprocess.PIPE
        helper = subprocess.Popen(
            [sys.executable, "-P", "-c", start], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
    assert helper.stdin and helper.stdout
    try:
        pickle.dump((location, languages), helper.stdin)
        helper.stdin.flush()
        answer = pickle.load(helper.stdout)
    except BaseException as error:
        _stop(helper)
        if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
            raise
        raise Unreadable(
            f"damaged file: the PDF crashed its reader, or needs over {MEMORY_BYTES // MB} MB or "
            f"{PAGE_SECONDS} s for a page; print it to a new PDF"
        ) from None
    _idle.append(helper)
    if isinstance(answer, str):
        raise Unreadable(answer)
    return answer


def _import_path() -> list[str]:
    import transforms

    return [os.path.dirname(transforms.__path__[0]), *(path for path in sys.path if path not in ("", os.getcwd()))]


def _stop(helper: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), helper:
        helper.kill()


@atexit.register
def _stop_all() -> None:
    while _idle:
        _stop(_idle.pop())


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def serve() -> None:
    """Answers requests until the process that asks them has gone."""
    from transforms.ingest.pdf.pages import open_document, read_page

    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    while True:
        location, languages = pickle.load(sys.stdin.buffer)  # The end of the input ends this process.
        answer: object
        try:
            _allow(PAGE_SECONDS)
            with open_document(location) as document:
                pages, size = [], 0
                for index in range(len(document)):
                    _allow(PAGE_SECONDS)
                    pages.append(read_page(document, index, languages))
                    if (size := size + 100 + sum(len(line.text) for line in pages[-1].lines)) > RECORD_BYTES:
                        raise TooLarge
                answer = _about(document), pages
        except Exception as error:
            answer = reason_for(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _about(document: Any) -> dict[str, str]:
    try:
        return dict(document.get_metadata_dict())
    except UnicodeError:
        return {}


def _allow(seconds: float) -> None:
    """The signal is left unhandled, so it ends this process even inside PDFium."""
    import signal

    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, seconds)
