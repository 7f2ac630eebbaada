"""Running a pipeline on a cluster: options checked before any work, and a failure told in one line."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress

import apache_beam as beam
import grpc
from apache_beam.options import pipeline_options as beam_options
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.runner import create_runner

from beam_jobs.worker_pool import DEFAULT_PORT
from schemas.errors import KohingaError, UsageError

_CONNECT_SECONDS = 20
# Beam downloads each of these programs unless it is given one.
_PROGRAMS = {
    "FlinkRunner": "flink_job_server_jar",
    "SparkRunner": "spark_job_server_jar",
    "PrismRunner": "prism_location",
}
_CAUSE = re.compile(
    r"^(?:Caused by: )?(?:[\w$]+\.)*(\w*(?:Error|Exception)\b.*?)(?: \[while running.*)?$", re.MULTILINE
)


def cluster_options(flags: Sequence[str]) -> PipelineOptions:
    options = PipelineOptions(list(flags))
    given = options.get_all_options()
    # Beam's default is a container without Kohinga.
    if given["job_endpoint"] and not given["environment_type"] and not given["sdk_container_image"]:
        portable = options.view_as(beam_options.PortableOptions)
        portable.environment_type = "EXTERNAL"
        portable.environment_config = portable.environment_config or f"localhost:{DEFAULT_PORT}"
    options.view_as(beam_options.DebugOptions).add_experiment("disable_logging_submission_environment")
    return options


def check_cluster(flags: Sequence[str], paths: Sequence[str]) -> None:
    given = cluster_options(flags).get_all_options()
    try:
        runner = create_runner(given["runner"])
    except (ValueError, ImportError, AttributeError) as error:
        raise UsageError(str(error)) from None
    kinds = {kind.__name__ for kind in type(runner).__mro__}
    # Without one, Beam makes a bucket, even in a dry run.
    if "DataflowRunner" in kinds and not re.match(r"gs://[a-z0-9][-_a-z0-9.]+[a-z0-9]/", given["temp_location"] or ""):
        raise UsageError("Dataflow needs --temp_location=gs://BUCKET/FOLDER")
    if given["dry_run"]:
        return
    if "DataflowRunner" in kinds:
        if local := [path for path in paths if "://" not in path]:
            raise UsageError(f"Dataflow's workers cannot see {local[0]}; put the input and --out on gs://")
        if not any(given[name] for name in ("sdk_container_image", "setup_file", "extra_packages")):
            raise UsageError("Dataflow's workers need Kohinga: give --sdk_container_image or --setup_file")
    elif endpoint := given["job_endpoint"]:
        _check_job_server(endpoint, min(given["job_server_timeout"], _CONNECT_SECONDS))
    else:
        option = next((option for kind, option in _PROGRAMS.items() if kind in kinds), None)
        if not (option and given[option] and os.path.isfile(given[option])):
            other = f", or --{option}=FILE: Kohinga downloads nothing" if option else ""
            raise UsageError(f"{given['runner']} needs a job server; give --job_endpoint=HOST:PORT{other}")


def _check_job_server(endpoint: str, seconds: int) -> None:
    with grpc.insecure_channel(endpoint) as channel:
        try:
            grpc.channel_ready_future(channel).result(seconds)
        except grpc.FutureTimeoutError:
            raise KohingaError(f"no Beam job server answers at {endpoint}") from None


def new_pipeline(flags: Sequence[str]) -> beam.Pipeline:
    try:
        return beam.Pipeline(options=cluster_options(flags))
    except ValueError as error:
        raise UsageError(" ".join(str(error).removeprefix("Pipeline has validations errors:").split())) from None


def run_to_end(pipeline: beam.Pipeline) -> None:
    result = pipeline.run()
    try:
        result.wait_until_finish()
    except KeyboardInterrupt:
        with suppress(Exception):
            result.cancel()
        raise


def root_cause(error: Exception) -> str:
    """Of a runner's report, which is Python's and Java's tracebacks nested in each other."""
    text = str(error)
    if isinstance(error, grpc.RpcError) and isinstance(error, grpc.Call):
        return f"the job server failed: {' '.join((error.details() or str(error.code())).split())[:300]}"
    if "StartWorker" in text or ("ExternalEnvironmentFactory" in text and "UNAVAILABLE" in text):
        return "the runner cannot reach a worker pool; start `python -m beam_jobs.worker_pool` beside each task manager"
    if re.search(r"No module named '(beam_jobs|transforms|schemas)'", text):
        return "Kohinga is not installed on the workers"
    causes = _CAUSE.findall(text)
    return f"the job failed: {' '.join((causes[-1] if causes else text or type(error).__name__).split())[:300]}"
