"""Choosing a runner, running a pipeline on it, and turning its failures into one line."""

import argparse
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from beam_jobs.workers import started_workers, usable_cores
from schemas.errors import KohingaError, UsageError

if TYPE_CHECKING:
    import apache_beam as beam

_LOCAL_RUNNERS = ("direct", "directrunner", "fnapirunner", "switchingdirectrunner")
_OUR_ERROR = re.compile(
    r"^(?:schemas\.errors\.(\w+): |(OSError|PermissionError|MemoryError):? ?)(.*?)(?: \[while running.*)?$",
    re.MULTILINE,
)


def runner_name(beam_options: Sequence[str]) -> str | None:
    """None for the local engine. `DirectRunner` means that too: Beam's own would first download Prism."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--runner", nargs="?")
    name = parser.parse_known_args(list(beam_options))[0].runner
    if name and "dask" in name.lower():
        raise UsageError("DaskRunner silently drops outputs, so Kohinga does not run on it")
    return None if name is None or name.lower() in _LOCAL_RUNNERS else name


@contextmanager
def running(workers: int | None = None, beam_options: Sequence[str] = ()) -> Iterator["beam.Pipeline"]:
    """A pipeline to fill, which runs on leaving. Import Beam after entering, so that workers load it meanwhile."""
    remote = runner_name(beam_options)
    count = workers or usable_cores()
    if count < 1:
        raise UsageError("--workers must be at least 1")
    with started_workers(0 if remote or count == 1 else count) as processes, _plain_errors():
        with _quiet_beam():
            import apache_beam as beam
        from apache_beam.options.pipeline_options import PipelineOptions

        if remote:
            pipeline = beam.Pipeline(options=PipelineOptions(list(beam_options)))
            yield pipeline
            pipeline.run().wait_until_finish()
            return
        from beam_jobs.local_runner import LocalRunner

        fixed = {"direct_num_workers": count, "direct_running_mode": "processes" if processes else "in_memory"}
        options = PipelineOptions(list(beam_options), runner=None, type_check_strictness="DEFAULT_TO_ANY", **fixed)
        with _quiet_beam():
            _refuse_unknown(options)
            pipeline = beam.Pipeline(LocalRunner(processes), options)
            yield pipeline
            pipeline.run()


def _refuse_unknown(options: "beam.options.pipeline_options.PipelineOptions") -> None:
    known = options.get_all_options()
    for flag in options._flags:
        if flag.startswith("--") and flag[2:].partition("=")[0].removeprefix("no_") not in {
            *known,
            *(name.removeprefix("no_") for name in known),
        }:
            raise UsageError(f"Beam has no option {flag.partition('=')[0]}")


@contextmanager
def _quiet_beam() -> Iterator[None]:
    """Beam logs each failure that it then raises, and at import it warns of cloud libraries that we do not need."""
    root, logger = logging.getLogger(), logging.getLogger("apache_beam")
    level, handler = logger.level, logging.NullHandler()
    logger.setLevel(logging.CRITICAL + 1)
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Beam adds the step's name to an error, or sends only the text of its traceback."""
    try:
        yield
    except (KohingaError, OSError) as error:
        kind = type(error) if isinstance(error, KohingaError) else KohingaError
        raise kind(str(error).partition(" [while running")[0]) from None
    except RuntimeError as error:
        if not (found := _OUR_ERROR.findall(str(error))):
            raise
        ours, builtin, message = found[-1]
        raise (UsageError if ours == "UsageError" else KohingaError)(message or builtin) from None
