"""An S3 server on the loopback address, with one bucket."""

import contextlib
import json
import os
import shutil
import socket
import sys
from pathlib import Path

from cluster import HOST, wait_for
from pyarrow import fs

WEED = shutil.which("weed", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
NAME, KEY = "bucket", "made-up"
PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


def free_ports(names):
    with contextlib.ExitStack() as stack:
        return {name: stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for name in names}


class Bucket:
    uri = f"s3a://{NAME}"

    def __init__(self, folder):
        self.folder, self.ports = folder, free_ports(PORTS)
        self.endpoint = f"http://{HOST}:{self.ports['s3.port']}"
        self.environment = {
            "AWS_ENDPOINT_URL_S3": self.endpoint,
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        self.settings = {f"spark.executorEnv.{key}": value for key, value in self.environment.items()}

    def start(self, cluster):
        """Needs the bucket's environment to be in force."""
        user = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": KEY}], "actions": ["Admin"]}
        (self.folder / "users.json").write_text(json.dumps({"identities": [user]}))
        options = self.ports | {
            "ip": HOST,
            "ip.bind": HOST,
            "dir": self.folder,
            "s3.config": self.folder / "users.json",
        }
        options |= {"s3": "true", "s3.port.iceberg": 0, "master.telemetry": "false", "volume.max": 100}
        server = cluster.spawn("s3", [WEED, "server", *(f"-{key}={value}" for key, value in options.items())], {})
        self.system = fs.S3FileSystem(
            endpoint_override=self.endpoint,
            region="us-east-1",
            access_key=KEY,
            secret_key=KEY,
            allow_bucket_creation=True,
        )

        def created():
            with contextlib.suppress(OSError):
                self.system.create_dir(NAME)
                return True

        wait_for(created, server)

    def upload(self, folder, name):
        self.system.create_dir(f"{NAME}/{name}")
        fs.copy_files(str(folder), f"{NAME}/{name}", destination_filesystem=self.system)

    def download(self, name, folder):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        fs.copy_files(f"{NAME}/{name}", str(folder), source_filesystem=self.system)
