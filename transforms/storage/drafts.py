"""Writing results so that a failure leaves nothing half made."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from schemas.errors import UsageError
from schemas.paths import AnyPath


@contextmanager
def drafting(out: AnyPath, *, replaces_folder: bool = False) -> Iterator[Path]:
    """A path to make a file or folder at, which becomes `out` once whole. A folder there must be empty, unless told."""
    target = Path(out).expanduser().resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".kohinga-", dir=target.parent) as folder:
        yield (draft := Path(folder, target.name))
        if replaces_folder and target.is_dir():
            target.rename(f"{draft}.old")
        draft.replace(target)


def write_text(pieces: Iterable[str | bytes | memoryview], out: AnyPath | None = None) -> None:
    """As UTF-8, to a file or else to standard output."""
    encoded = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(encoded)
        sys.stdout.buffer.flush()
    elif (path := Path(out).expanduser()).is_dir():
        raise UsageError(f"{out} is a folder; name a file")
    elif path.exists() and not path.is_file():  # A pipe or a device is written to, never replaced.
        with path.open("wb") as file:
            file.writelines(encoded)
    else:
        with drafting(out) as draft, draft.open("wb", buffering=1 << 20) as file:
            file.writelines(encoded)
