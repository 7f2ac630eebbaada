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
from typing import Any

import psutil

from transforms import progress
from transforms.cores import usable_cores
from transforms.storage.mongo_address import worker_environment

_BYTES_A_WORKER = 10**9
Worker = subprocess.Popen[bytes]
# With -P, the user's folder is not searched, so their own `schemas.py` or `transforms.py` shadows nothing.
_START = "import sys; sys.path.append(sys.argv[1]); from beam_jobs.worker import main; main()"


def default_workers() -> int:
    """One for each core that we may use, as far as memory allows."""
    return max(1, min(usable_cores(), psutil.virtual_memory().available // _BYTES_A_WORKER))


@contextmanager
def started_workers(count: int) -> Iterator[list[Worker]]:
    scratch = tempfile.TemporaryDirectory(prefix="kohinga-", ignore_cleanup_errors=True)
    environment = {
        **os.environ,
        **worker_environment(),
        "TMPDIR": scratch.name,  # A killed worker cannot tidy up.
        "no_grpc_proxy": "127.0.0.1,localhost",
        "GRPC_VERBOSITY": "NONE",
        # Each worker has one core's worth of work; more threads only contend.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parent.parent)]
    workers: list[Worker] = []
    relays: list[threading.Thread] = []
    try:
        for _ in range(count):
            # In a session of its own, a worker gets no Ctrl-C: the launcher stops it.
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            workers.append(subprocess.Popen(command, env=environment, start_new_session=True, **pipes))  # type: ignore[call-overload]
            relays.append(threading.Thread(target=_relay_progress, args=(workers[-1],), daemon=True))
            relays[-1].start()
        yield workers
    finally:
        for worker in workers:
            kill(worker)
        for worker, relay in zip(workers, relays, strict=False):
            relay.join(5)
            with suppress(OSError), worker:
                pass
        scratch.cleanup()


def begin(worker: Worker, control: Any, options: Any, name: str) -> None:
    """Tell a started worker whom it works for. `control` and `options` are Beam's messages."""
    from google.protobuf import json_format, text_format

    settings = {
        "CONTROL_API_SERVICE_DESCRIPTOR": text_format.MessageToString(control),
        "PIPELINE_OPTIONS": json_format.MessageToJson(options),
        "WORKER_ID": name,
    }
    assert worker.stdin
    with suppress(BrokenPipeError):  # Whoever waits for it will find that it has died.
        worker.stdin.write(json.dumps(settings).encode() + b"\n")
        worker.stdin.flush()


def kill(worker: Worker) -> None:
    """And whatever it started, such as Tesseract."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, 9)


def _relay_progress(worker: Worker) -> None:
    for line in worker.stdout or ():
        with suppress(ValueError):
            progress.report(*json.loads(line))
