"""Choosing a runner, running a pipeline on it, and turning its failures into one line."""

import argparse
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from difflib import get_close_matches
from typing import TYPE_CHECKING

from beam_jobs.workers import default_workers, started_workers
from schemas.errors import Deferred, KohingaError, UsageError, check_range
from transforms.storage.file_systems import quiet_beam

if TYPE_CHECKING:
    import apache_beam as beam

_LOCAL_RUNNERS = ("direct", "directrunner", "fnapirunner", "switchingdirectrunner")
_OUR_ERROR = re.compile(
    r"^(?:schemas\.errors\.(\w+): |(OSError|PermissionError|MemoryError):? ?)(.*?)(?: \[while running.*)?$",
    re.MULTILINE,
)


def _option(beam_options: Sequence[str], name: str) -> str | None:
    """Read without importing Beam."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(f"--{name}", nargs="?", const="")
    return getattr(parser.parse_known_args(list(beam_options))[0], name)


def runner_name(beam_options: Sequence[str]) -> str | None:
    """None for the local engine. `DirectRunner` means that too: Beam's own would first download Prism."""
    name = _option(beam_options, "runner")
    if name and "dask" in name.lower():
        raise UsageError("DaskRunner silently drops outputs, so Kohinga does not run on it")
    return None if not name or name.rpartition(".")[2].lower() in _LOCAL_RUNNERS else name


def is_dry_run(beam_options: Sequence[str]) -> bool:
    if (value := _option(beam_options, "dry_run")) is not None and value.lower() not in ("true", "1"):
        raise UsageError("write --dry_run=True, or leave it out: Beam takes any value to mean true")
    return value is not None


def use_file_systems(beam_options: Sequence[str]) -> None:
    """Give this process's file systems options such as --s3_endpoint_url. Call it before touching a store."""
    if beam_options:
        with quiet_beam():
            from apache_beam.io.filesystems import FileSystems
            from apache_beam.options.pipeline_options import PipelineOptions

            _refuse_unknown(beam_options)
            FileSystems.set_options(PipelineOptions(list(beam_options)))


def check_runner(beam_options: Sequence[str], paths: Sequence[str] = ()) -> None:
    """Fail now if a cluster could not run the job, or could not reach these paths."""
    if runner_name(beam_options):
        with quiet_beam():
            from beam_jobs.remote_runner import check_cluster

            check_cluster(beam_options, paths)


@contextmanager
def running(workers: int | None = None, beam_options: Sequence[str] = ()) -> Iterator["beam.Pipeline"]:
    """A pipeline to fill, which runs on leaving. Import Beam after entering, so that workers load it meanwhile."""
    remote, dry = runner_name(beam_options), is_dry_run(beam_options)
    count = workers or default_workers()
    check_range("--workers", count, 1)
    with _on_a_cluster(beam_options) if remote else _locally(1 if dry else count, beam_options) as pipeline:
        yield pipeline
        if dry:
            # Only Dataflow knows the option: any other runner would run the job.
            with _plain_errors(remote=True):
                _ = pipeline.run() if "dataflow" in (remote or "").lower() else pipeline.to_runner_api()
            raise Deferred("Dry run: the input is listed and the job's graph is valid. Nothing was run or written.")
    if template := remote and _option(beam_options, "template_location"):
        raise Deferred(f"The job is saved at {template}. The corpus changes when Dataflow has run it.")


@contextmanager
def _locally(count: int, beam_options: Sequence[str]) -> Iterator["beam.Pipeline"]:
    with started_workers(count) if count > 1 else nullcontext() as workers, _plain_errors(), quiet_beam():
        from beam_jobs.local_runner import local_pipeline

        use_file_systems(beam_options)
        pipeline = local_pipeline(workers, count, beam_options)
        yield pipeline
        pipeline.run()


@contextmanager
def _on_a_cluster(beam_options: Sequence[str]) -> Iterator["beam.Pipeline"]:
    check_runner(beam_options)
    with quiet_beam():
        from beam_jobs.remote_runner import new_pipeline, run_to_end

        yield (pipeline := new_pipeline(beam_options))
        with _plain_errors(remote=True):
            run_to_end(pipeline)


def _refuse_unknown(beam_options: Sequence[str]) -> None:
    """A job server has options of its own, so for a cluster only a slip of the pen is refused."""
    from apache_beam.options.pipeline_options import PipelineOptions, _BeamArgumentParser

    parser = _BeamArgumentParser(allow_abbrev=False, conflict_handler="resolve")
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    known = parser._option_string_actions
    for flag in (word.partition("=")[0] for word in beam_options if word.startswith("--")):
        if flag not in known:
            nearest = get_close_matches(flag, known, 1, 0.9)
            if nearest or not runner_name(beam_options):
                raise UsageError(f"Beam has no option {flag}" + (f"; did you mean {nearest[0]}?" if nearest else ""))


@contextmanager
def _plain_errors(remote: bool = False) -> Iterator[None]:
    """Beam adds the step's name to an error, or sends only the text of its traceback."""
    try:
        yield
    except (KohingaError, OSError) as error:
        kind = type(error) if isinstance(error, KohingaError) else KohingaError
        raise kind(str(error).partition(" [while running")[0]) from None
    except Exception as error:
        if found := _OUR_ERROR.findall(str(error)):
            ours, builtin, message = found[-1]
            raise (UsageError if ours == "UsageError" else KohingaError)(message or builtin) from None
        if not remote:
            raise
        from beam_jobs.remote_runner import root_cause

        raise KohingaError(root_cause(error)) from None
