"""A standalone Spark cluster on the loopback address, and a comparison of tables."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pyspark

BIG_TABLES = ["tweets", "geotagged", "located", "incident_tweets"]
TABLES = [*BIG_TABLES, "crashes", "links", "incidents"]
HOST = "127.0.0.1"
PATIENCE = 900  # seconds; only a hang takes so long, even on a loaded machine
SPARK_HOME = Path(pyspark.__file__).parent
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"  # short runs lose more by compiling than they gain
LOOPBACK = {
    "spark.driver.host": HOST,
    "spark.driver.bindAddress": HOST,
    "spark.ui.enabled": "false",
    "spark.master.rest.enabled": "false",
    "spark.cores.max": 2,
    "spark.scheduler.minRegisteredResourcesRatio": 1,
}
SETTINGS = LOOPBACK | {
    "spark.ui.showConsoleProgress": "false",
    "spark.worker.timeout": PATIENCE,
    "spark.network.timeout": f"{PATIENCE}s",
    "spark.python.authenticate.socketTimeout": f"{PATIENCE}s",
    "spark.shuffle.io.maxRetries": 0,  # a killed worker does not come back
    "spark.scheduler.maxRegisteredResourcesWaitingTime": f"{PATIENCE}s",
    "spark.locality.wait": 0,
    "spark.sql.shuffle.partitions": 2,
    "spark.sql.session.timeZone": "Asia/Tokyo",  # which must not move a row to another day
    "spark.driver.extraJavaOptions": QUICK_JVM,
    "spark.executor.extraJavaOptions": QUICK_JVM,
}


def wait_for(found, process):
    deadline = time.monotonic() + PATIENCE
    while not (result := found()):
        assert process.poll() is None, f"{process.args} has ended"
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def kill(process):
    """Kills a process of ours and all that it started, as the loss of its machine would."""
    while True:
        members = []
        for pid in subprocess.check_output(["ps", "-A", "-o", "pid=,stat="], text=True).splitlines():
            pid, state = pid.split()
            with contextlib.suppress(ProcessLookupError, PermissionError):
                if not state.startswith("Z") and os.getsid(int(pid)) == process.pid:
                    members.append(pid)
                    os.kill(int(pid), signal.SIGKILL)
        if not members:
            return process.wait()


class Cluster(contextlib.ExitStack):
    def __init__(self, folder, settings=SETTINGS):
        super().__init__()
        self.folder, self.settings, self.workers = folder, settings, {}
        self.environment = {
            "SPARK_HOME": str(SPARK_HOME),
            "SPARK_CONF_DIR": str(folder),
            "SPARK_LOCAL_IP": HOST,
            "SPARK_LOCAL_HOSTNAME": HOST,
            "SPARK_LOCAL_DIRS": str(folder / "local"),
            "SPARK_DAEMON_JAVA_OPTS": QUICK_JVM,
            "PYSPARK_PYTHON": sys.executable,
        }

    def start(self):
        self._configure()
        master = self._start_daemon("master", "master.Master")
        log = self.folder / "master.log"
        self.url = wait_for(lambda: re.search(r"master at (spark://\S+)\s", log.read_text()), master)[1]
        self._configure(f"spark.master {self.url}\n")
        self.add_worker()
        self.add_worker()

    def add_worker(self):
        name = f"worker-{len(self.workers)}"
        resources = ["--cores", "1", "--memory", "2g", "--work-dir", self.folder / name]
        self.workers[name] = self._start_daemon(name, "worker.Worker", *resources, self.url)

    def submit(self, name, *arguments, **environment):
        job = Path(__file__).parents[1] / "tweetloc_job.py"
        return self.spawn(name, [SPARK_HOME / "bin/spark-submit", job, *arguments], environment)

    def _configure(self, more=""):
        lines = "".join(f"{key} {value}\n" for key, value in self.settings.items())
        (self.folder / "spark-defaults.conf").write_text(lines + more)

    def _start_daemon(self, name, kind, *arguments):
        command = [SPARK_HOME / "bin/spark-class", f"org.apache.spark.deploy.{kind}"]
        return self.spawn(name, [*command, "--host", HOST, "--port", "0", "--webui-port", "0", *arguments], {})

    def spawn(self, name, command, environment):
        environment = os.environ | self.environment | environment
        with open(self.folder / f"{name}.log", "w") as log:
            process = subprocess.Popen(
                command, stdout=log, stderr=log, cwd=self.folder, env=environment, start_new_session=True
            )
        self.callback(kill, process)
        # If the tests are themselves killed, the watchdog's input ends and it stops the process.
        watchdog = ["sh", "-c", f"read _; kill -s KILL -- -{process.pid}"]
        self.callback(
            self.enter_context(subprocess.Popen(watchdog, stdin=subprocess.PIPE, start_new_session=True)).kill
        )
        return process


def read_table(folder):
    return in_order(ds.dataset(folder).to_table())


def in_order(table):
    return table.sort_by([(name, "ascending") for name in table.column_names if name.endswith("_id")])


def assert_same_tables(got, want, names):
    """Compares rows, columns, days and the files' metadata, which makes them GeoParquet."""
    for name in names:
        assert read_table(want / name).num_rows > 0, name
        days = [{part.parent.name for part in (out / name).glob("*/*.parquet")} for out in (got, want)]
        assert days[0] == days[1], name
        for day in days[0]:
            tables = [read_table(out / name / day) for out in (got, want)]
            assert tables[0].schema == tables[1].schema
            assert tables[0].to_pylist() == tables[1].to_pylist(), f"{name}/{day}"
            metadata = pq.read_metadata(next((want / name / day).glob("*.parquet"))).metadata
            assert all(pq.read_metadata(part).metadata == metadata for part in (got / name / day).glob("*.parquet"))
