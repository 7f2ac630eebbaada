"""Beam's file systems, made quick to use and quick to fail. All that reaches into their internals is here."""

import copy
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

from schemas.errors import KohingaError, UsageError

_NEEDS = {"s3": ("boto3", "aws"), "gs": ("apitools", "gcp"), "azfs": ("azure", "azure")}
_one_at_a_time = threading.RLock()


@contextmanager
def quiet_beam() -> Iterator[None]:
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


def file_system(location: str) -> Any:
    with _one_at_a_time, quiet_beam():
        from apache_beam.io.filesystems import FileSystems
        from apache_beam.options.pipeline_options import PipelineOptions

        if FileSystems._pipeline_options is None:  # S3 insists on some.
            FileSystems.set_options(PipelineOptions([]))
    if not logging.getLogger().handlers:  # Beam's file systems would add one that prints every traceback.
        logging.getLogger().addHandler(logging.NullHandler())
    scheme = location.partition(":")[0]
    if scheme in _NEEDS and not find_spec(_NEEDS[scheme][0]):
        raise UsageError(f"cannot use {scheme}:// paths: pip install 'apache-beam[{_NEEDS[scheme][1]}]'")
    try:
        system = FileSystems.get_filesystem(location)
    except ValueError:
        raise UsageError(f"cannot use {scheme}:// paths; Beam knows s3://, gs://, azfs:// and hdfs://") from None
    if scheme == "s3":
        with _one_at_a_time, plain_failures(location):
            _S3Clients.installed().check(system._options, location)
    return system


@contextmanager
def plain_failures(location: str) -> Iterator[None]:
    """Each store's library has errors of its own, and Beam wraps some of them."""
    try:
        yield
    except (KohingaError, FileNotFoundError):
        raise
    except Exception as error:
        cause = next(iter((getattr(error, "exception_details", None) or {}).values()), error)
        text = getattr(cause, "message", None) or cause
        raise KohingaError(f"cannot use {location}: {' '.join(str(text).split())[:240]}") from None


class _S3Clients:
    """Stands in for Beam's client class, of which it makes one for every request: a tenth of a second each."""

    def __init__(self, make: Any) -> None:
        self._make = make
        self._options: object = None
        self._client: Any = None
        self._reached: set[str] = set()

    @classmethod
    def installed(cls) -> "_S3Clients":
        from apache_beam.io.aws.clients.s3 import boto3_client

        if not isinstance(boto3_client.Client, cls):
            boto3_client.Client = cls(boto3_client.Client)
        return boto3_client.Client

    def __call__(self, options: object) -> Any:
        with _one_at_a_time:
            if self._client is None or options is not self._options:
                self._client, self._options, self._reached = self._make(options=options), options, set()
            return copy.copy(self._client)  # The connections are shared; the place in a download is not.

    def check(self, options: object, location: str) -> None:
        """Beam would retry a wrong address or missing credentials for ten minutes."""
        client = self(options).client
        bucket, _, prefix = location.removeprefix("s3://").partition("/")
        if bucket not in self._reached:
            client.list_objects_v2(Bucket=bucket, Prefix=prefix, MaxKeys=1)
            self._reached.add(bucket)
