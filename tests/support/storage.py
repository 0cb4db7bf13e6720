"""A throw-away S3 server on loopback."""

import contextlib
import os
import signal
import socket
import time
import uuid

import httpx
import pytest

from tests.support.programs import from_conda_forge
from tests.support.servers import PASSWORD, USER, Server


class StorageServer(Server):
    stop_signal = signal.SIGKILL

    def start(self):
        self.process = self.spawn(*self.command())
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(httpx.TransportError, ConnectionError):
                if self.is_ready():
                    return
            time.sleep(0.05)
        raise RuntimeError(f"the {self.scheme} server did not start:\n{self.log.read_text()}")

    def is_ready(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    @property
    def endpoint(self):
        return f"http://127.0.0.1:{self.port}"


class MinioServer(StorageServer):
    scheme = "s3"

    def initialize(self):
        self.program = from_conda_forge("minio-server") / "bin" / "minio"
        self.environment |= {"MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": PASSWORD, "HOME": str(self.folder)}
        self.environment |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_CI_CD": "on"}

    def command(self):
        return (self.program, "server", "--address", f"127.0.0.1:{self.port}", "--quiet", "data")

    def is_ready(self):
        return httpx.get(f"{self.endpoint}/minio/health/cluster", trust_env=False).is_success


class Bucket:
    """`settings` make a connection to the prefix `data`, which the methods' paths are below."""

    def __init__(self, server):
        import boto3

        keys = {"access_key": USER, "secret_key": PASSWORD, "region": "us-east-1"}
        session = boto3.Session(USER, PASSWORD, region_name="us-east-1")
        self.client, self.name = session.client("s3", endpoint_url=server.endpoint), uuid.uuid4().hex
        self.client.create_bucket(Bucket=self.name)
        self.settings = {"type": "files", "path": f"s3://{self.name}/data", "endpoint": server.endpoint, **keys}

    def put(self, path, content):
        self.client.put_object(Bucket=self.name, Key=f"data/{path}", Body=content.encode())

    def get(self, path):
        return self.client.get_object(Bucket=self.name, Key=f"data/{path}")["Body"].read().decode()

    def listing(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name)
        return sorted(each["Key"].removeprefix("data/") for page in pages for each in page.get("Contents", ()))


@pytest.fixture(scope="session")
def s3_server():
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # no test may ask a cloud machine's own service for anything
    with MinioServer() as server:
        yield server


@pytest.fixture
def bucket(s3_server):
    return Bucket(s3_server)
