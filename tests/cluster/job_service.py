"""Beam's portable job service, on loopback. It speaks the same job and worker protocols as Flink's job server."""

import sys
import threading
from types import SimpleNamespace

import grpc
from apache_beam.runners.portability.fn_api_runner import fn_runner, worker_handlers
from apache_beam.runners.portability.local_job_service import LocalJobServicer

from beam_jobs.local_runner import LOOPBACK, _loopback_server


class TwoWorkers(fn_runner.FnApiRunner):
    def __init__(self, **options):
        super().__init__(**options)
        self._num_workers = 2


fn_runner.FnApiRunner = TwoWorkers
worker_handlers.grpc = SimpleNamespace(**vars(grpc) | {"server": _loopback_server})
worker_handlers.ExternalWorkerHandler.host_from_worker = lambda self: LOOPBACK
service = LocalJobServicer()
service.get_service_address = lambda: LOOPBACK
service.start_grpc_server(int(sys.argv[1]))
threading.Event().wait()
