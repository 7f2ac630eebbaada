"""Beam's in-process engine on our own worker processes. All that reaches into Beam's internals is here.

Beam's own `multi_processing` mode listens on every interface, and hangs for ever when a worker dies.
"""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest import mock

import apache_beam as beam
import grpc
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.portability import python_urns
from apache_beam.portability.api import beam_fn_api_pb2, endpoints_pb2
from apache_beam.runners.portability.fn_api_runner import FnApiRunner, worker_handlers
from apache_beam.runners.worker import data_plane, statesampler
from apache_beam.transforms.environments import SubprocessSDKEnvironment

from beam_jobs.workers import Workers, begin, kill
from schemas.errors import KohingaError

LOOPBACK = "127.0.0.1"
_one_run_at_a_time = threading.Lock()  # Beam is patched while one lasts.


def _loopback_server(*arguments: Any, **options: Any) -> grpc.Server:
    server = grpc.server(*arguments, **options)
    listen = server.add_insecure_port
    server.add_insecure_port = lambda address: listen(f"{LOOPBACK}:0")
    return server


def _ending_quietly(owner: type, name: str) -> Any:
    """Patches a reading thread, which would print a traceback when its worker stops."""
    read = getattr(owner, name)

    def quiet(*arguments: Any) -> None:
        with suppress(grpc.RpcError):
            read(*arguments)

    return mock.patch.object(owner, name, quiet)


def prompt_step_ends() -> Any:
    """A step ends only when the thread that times it next wakes, which by default takes up to 200 ms."""
    return mock.patch.object(statesampler, "StateSampler", partial(statesampler.StateSampler, sampling_period_ms=10))


class _Handler(worker_handlers.GrpcWorkerHandler):
    def __init__(self, workers: Workers, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._workers, self.closing = workers, False

    def host_from_worker(self) -> str:
        return LOOPBACK

    def start_worker(self) -> None:
        control = endpoints_pb2.ApiServiceDescriptor(url=self.control_address)
        begin(self._workers, control, self.provision_info.provision_info.pipeline_options, self.worker_id)

    def stop_worker(self) -> None:
        pass

    def close(self) -> None:
        self.closing = True
        kill(self._workers)  # Every step has answered, or the run has failed: there is nothing to wait for.
        super().close()

    def fail_requests(self) -> None:
        for name, future in list(self.control_conn._futures_by_id.items()):
            future.set(beam_fn_api_pb2.InstructionResponse(instruction_id=name, error="a worker has stopped"))


class LocalRunner(FnApiRunner):
    def __init__(self, workers: Workers | None) -> None:
        super().__init__(default_environment=SubprocessSDKEnvironment("kohinga") if workers else None)
        self._workers = workers
        self._handlers: list[_Handler] = []
        self._death: int | None = None

    def run_pipeline(self, pipeline: Any, options: Any) -> Any:
        if not self._workers:
            with prompt_step_ends():
                return super().run_pipeline(pipeline, options)
        finished = threading.Event()
        threading.Thread(target=self._watch, args=(self._workers, finished), daemon=True).start()
        environments = worker_handlers.WorkerHandler._registered_environments
        try:
            with (
                _one_run_at_a_time,
                mock.patch.object(
                    worker_handlers, "grpc", SimpleNamespace(**vars(grpc) | {"server": _loopback_server})
                ),
                _ending_quietly(worker_handlers.ControlConnection, "_read"),
                _ending_quietly(data_plane._GrpcDataChannel, "_read_inputs"),
                mock.patch.dict(
                    environments, {python_urns.SUBPROCESS_SDK: (partial(self._attach, self._workers), bytes)}
                ),
            ):
                return super().run_pipeline(pipeline, options)
        except Exception:
            if self._death is None:
                raise
            cause = f"was killed by signal {-self._death}, perhaps for want of memory" if self._death < 0 else "crashed"
            raise KohingaError(f"a worker {cause}; run the same command to go on from what is done") from None
        finally:
            self._fail_requests()
            finished.set()

    def run_via_runner_api(self, pipeline_proto: Any, options: Any) -> Any:
        # A hint means nothing on one machine, yet Beam would wait for another set of workers for its step.
        for environment in pipeline_proto.components.environments.values():
            environment.resource_hints.clear()
        return super().run_via_runner_api(pipeline_proto, options)

    def _attach(self, workers: Workers, payload: bytes, *arguments: Any) -> _Handler:
        self._handlers.append(_Handler(workers, *arguments))
        return self._handlers[-1]

    def _watch(self, workers: Workers, finished: threading.Event) -> None:
        while not finished.wait(0.2):
            if workers.poll() is not None:
                if self._death is None and not any(handler.closing for handler in self._handlers):
                    self._death = workers.returncode
                self._fail_requests()

    def _fail_requests(self) -> None:
        for handler in self._handlers:
            handler.fail_requests()


def local_pipeline(workers: Workers | None, count: int, beam_options: Sequence[str]) -> beam.Pipeline:
    """With no workers, it runs in this process."""
    runner = LocalRunner(workers)
    if beam_options:  # The engine gives its workers none of them.
        from apache_beam.runners.portability.portable_runner import JobServiceHandle

        given = PipelineOptions(list(beam_options)).get_all_options(drop_default=True)
        runner._provision_info.provision_info.pipeline_options.CopyFrom(JobServiceHandle.encode_pipeline_options(given))
    fixed = {"direct_num_workers": count, "direct_running_mode": "processes" if workers else "in_memory"}
    options = PipelineOptions(list(beam_options), runner=None, type_check_strictness="DEFAULT_TO_ANY", **fixed)
    return beam.Pipeline(runner, options)
