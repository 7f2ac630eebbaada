"""Starting, hearing from and stopping the local worker processes."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE
from typing import Any

import psutil

from transforms import progress
from transforms.cores import usable_cores
from transforms.storage.mongo_address import worker_environment

_BYTES_A_WORKER = 10**9
Workers = subprocess.Popen[bytes]  # The first worker, whose pipes and process group the others share.
# With -P, the user's folder is not searched, so their own `schemas.py` or `transforms.py` shadows nothing.
_START = "import sys; sys.path.append(sys.argv[1]); from beam_jobs.worker import main; main(int(sys.argv[2]))"
# One heap for Python, NumPy and Arrow, kept from batch to batch: taking pages afresh costs 4% of a build.
_MALLOC = {"arena_max": 1, "mmap_threshold": 32 << 20, "trim_threshold": 256 << 20, "hugetlb": 1}
_ALLOCATION = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items()),
}


def default_workers() -> int:
    """One for each core that we may use, as far as memory allows."""
    return max(1, min(usable_cores(), psutil.virtual_memory().available // _BYTES_A_WORKER))


@contextmanager
def started_workers(count: int) -> Iterator[Workers]:
    scratch = tempfile.TemporaryDirectory(prefix="kohinga-", ignore_cleanup_errors=True)
    environment = {
        **_ALLOCATION,
        **os.environ,
        **worker_environment(),
        "TMPDIR": scratch.name,  # A killed worker cannot tidy up.
        "no_grpc_proxy": "127.0.0.1,localhost",
        "GRPC_VERBOSITY": "NONE",
        # Each worker has one core's worth of work; more threads only contend.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parent.parent), str(count)]
    with scratch:
        # In a session of their own, workers get no Ctrl-C: the launcher stops them.
        workers = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True)
        relay = threading.Thread(target=_relay_progress, args=(workers,), daemon=True)
        try:
            relay.start()
            yield workers
        finally:
            kill(workers)
            relay.join(5)
            with suppress(OSError), workers:
                pass


def begin(workers: Workers, control: Any, options: Any, name: str) -> None:
    """Tell one more of the workers whom it works for; they begin once all are told.

    `control` and `options` are Beam's messages.
    """
    from google.protobuf import json_format, text_format

    settings = {
        "CONTROL_API_SERVICE_DESCRIPTOR": text_format.MessageToString(control),
        "PIPELINE_OPTIONS": json_format.MessageToJson(options),
        "WORKER_ID": name,
    }
    assert workers.stdin
    with suppress(BrokenPipeError):  # Whoever waits for it will find that it has died.
        workers.stdin.write(json.dumps(settings).encode() + b"\n")
        workers.stdin.flush()


def kill(workers: Workers) -> None:
    """And whatever they started, such as Tesseract."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(workers.pid, 9)


def _relay_progress(workers: Workers) -> None:
    for line in workers.stdout or ():
        with suppress(ValueError):
            progress.report(*json.loads(line))
