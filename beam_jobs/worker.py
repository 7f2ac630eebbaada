"""The local worker processes. The first loads Beam while the launcher does, then forks the others.

They all end when the launcher does, and the first ends as soon as any other has.
"""

import gc
import json
import logging
import os
import sys
import threading
from collections.abc import Sequence


def _leave_with_launcher() -> None:
    sys.stdin.buffer.read()
    os._exit(1)


def _leave_with_worker(process: int) -> None:
    """By the same signal, since the launcher sees only how this process ends."""
    if os.WIFSIGNALED(status := os.waitpid(process, 0)[1]):
        os.kill(os.getpid(), os.WTERMSIG(status))
    os._exit(1)


def _fork(settings: Sequence[bytes]) -> bytes:
    """Returns in one process for each worker, with that worker's settings. Call it before any thread starts."""
    others = []
    for own in settings[1:]:
        if not (process := os.fork()):
            return own
        others.append(process)
    for process in others:
        threading.Thread(target=_leave_with_worker, args=(process,), daemon=True).start()
    return settings[0]


def main(count: int) -> None:
    # Standard output carries progress to the launcher, so whatever else is printed goes to standard error.
    reports = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    logging.disable()  # A failure reaches the launcher, with its traceback, as the step's result.
    gc.disable()
    from apache_beam.runners.worker import sdk_worker_main

    import beam_jobs.pipeline  # noqa: F401
    from beam_jobs.local_runner import prompt_step_ends
    from transforms import progress

    # Batches make many objects and no cycles, and each collection would walk all of Beam's.
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    if not all(settings := [sys.stdin.buffer.readline() for _ in range(count)]):
        return
    os.environ.update(json.loads(_fork(settings)))
    threading.Thread(target=_leave_with_launcher, daemon=True).start()
    progress.listeners.append(lambda *amounts: print(json.dumps(amounts), file=reports))
    with prompt_step_ends():
        sdk_worker_main.main([])
    os._exit(0)
