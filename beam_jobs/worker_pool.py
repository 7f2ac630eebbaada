"""The workers beside a Flink task manager: `python -m beam_jobs.worker_pool`.

Beam's own pool listens on every interface, and outside its container it gives workers none of the job's options.
"""

import argparse
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import grpc

from beam_jobs.workers import Workers, begin, kill, started_workers
from transforms.storage.file_systems import quiet_beam

with quiet_beam():
    from apache_beam.portability.api import (
        beam_fn_api_pb2,
        beam_fn_api_pb2_grpc,
        beam_provision_api_pb2,
        beam_provision_api_pb2_grpc,
    )

DEFAULT_PORT = 50000


class WorkerPool(beam_fn_api_pb2_grpc.BeamFnExternalWorkerPoolServicer):
    def __init__(self) -> None:
        # By control address too, since two jobs may give their workers the same id.
        self._workers: dict[tuple[str, str], Workers] = {}

    def StartWorker(self, request: Any, context: object) -> Any:
        with grpc.insecure_channel(request.provision_endpoint.url, [("grpc.enable_http_proxy", 0)]) as channel:
            provision = beam_provision_api_pb2_grpc.ProvisionServiceStub(channel).GetProvisionInfo(
                beam_provision_api_pb2.GetProvisionInfoRequest(),
                metadata=[("worker_id", request.worker_id)],
                timeout=60,
            )
        threading.Thread(target=self._run, args=(request, provision.info.pipeline_options), daemon=True).start()
        return beam_fn_api_pb2.StartWorkerResponse()

    def StopWorker(self, request: Any, context: object) -> Any:
        named = [worker for (name, _), worker in list(self._workers.items()) if name == request.worker_id]
        if len(named) == 1:  # Otherwise the right one ends when its job closes the connection.
            kill(named[0])
        return beam_fn_api_pb2.StopWorkerResponse()

    def _run(self, request: Any, options: Any) -> None:
        name = (request.worker_id, request.control_endpoint.url)
        with started_workers(1) as worker:
            self._workers[name] = worker
            begin(worker, request.control_endpoint, options, request.worker_id)
            worker.wait()
            del self._workers[name]


def main() -> None:
    parser = argparse.ArgumentParser(description="Start Kohinga's workers for a Beam runner on this machine.")
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="on 127.0.0.1 (default: %(default)s)")
    server = grpc.server(ThreadPoolExecutor(8), options=[("grpc.so_reuseport", 0)])
    beam_fn_api_pb2_grpc.add_BeamFnExternalWorkerPoolServicer_to_server(WorkerPool(), server)
    address = f"127.0.0.1:{parser.parse_args().port}"
    try:
        port = server.add_insecure_port(address)
    except RuntimeError:
        sys.exit(f"kohinga: cannot listen on {address}; is another pool running?")
    server.start()
    print(f"Worker pool on 127.0.0.1:{port}", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # A container's first process ignores it otherwise.
    with suppress(KeyboardInterrupt):
        server.wait_for_termination()
    server.stop(0)  # Each worker ends with this process.


if __name__ == "__main__":
    main()
