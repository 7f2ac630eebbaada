"""A local worker process. It starts before the launcher has loaded Beam, and ends when the launcher does."""

import gc
import json
import logging
import os
import sys
import threading


def _leave_with_launcher() -> None:
    sys.stdin.buffer.read()
    os._exit(1)


def main() -> None:
    # Standard output carries progress to the launcher, so whatever else is printed goes to standard error.
    reports = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    logging.disable()  # A failure reaches the launcher, with its traceback, as the step's result.
    from apache_beam.runners.worker import sdk_worker_main

    import beam_jobs.pipeline  # noqa: F401
    from transforms import progress

    # Batches make many objects and no cycles, and each collection would walk all of Beam's.
    gc.freeze()
    gc.set_threshold(100_000)
    if not (settings := sys.stdin.buffer.readline()):
        return
    os.environ.update(json.loads(settings))
    threading.Thread(target=_leave_with_launcher, daemon=True).start()
    progress.listeners.append(lambda *amounts: print(json.dumps(amounts), file=reports))
    sdk_worker_main.main([])
    os._exit(0)


if __name__ == "__main__":
    main()
