"""Starts a Dataflow worker. Dataflow cannot set its environment, so MongoDB's address comes from Secret Manager."""

import os
import sys

BEAM_BOOT = "/opt/apache/beam/boot"


def load_mongo_uri() -> None:
    if name := os.environ.get("KOHINGA_MONGO_URI_RESOURCE"):
        from google.cloud.secretmanager import SecretManagerServiceClient

        secret = SecretManagerServiceClient().access_secret_version(name=name)
        os.environ["KOHINGA_MONGO_URI"] = secret.payload.data.decode().strip()


if __name__ == "__main__":
    load_mongo_uri()
    os.execv(BEAM_BOOT, [BEAM_BOOT, *sys.argv[1:]])
