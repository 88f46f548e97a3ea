"""Ships the binary and models to the executors, and pipes data through the binary there."""

import contextlib
import functools
import hashlib
import json
import os
import select
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyspark import SparkContext, SparkFiles, TaskContext

Summary = dict[str, Any]
Feed = Callable[[IO[bytes]], object]


class TweetlocError(RuntimeError):
    """A failure, with the binary's own message if it came from there."""


def find_binary() -> str:
    found = shutil.which(os.environ.get("TWEETLOC", "tweetloc"))
    if not found:
        raise TweetlocError("tweetloc: the binary was not found: put it on the driver's PATH, or its path in TWEETLOC")
    return found


def ship(context: SparkContext, path: str | os.PathLike[str]) -> str:
    """Sends a file or folder to every executor, once for each content, and returns its name for SparkFiles.get."""
    path = Path(path)
    if not path.exists():
        raise TweetlocError(f"tweetloc: {path}: no such file or folder on the driver")
    digest = hashlib.sha256()
    for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
        with file.open("rb") as content:
            while chunk := content.read(1 << 20):
                digest.update(chunk)
    name = f"tweetloc-{digest.hexdigest()[:16]}" + (".tar" if path.is_dir() else "")
    # Spark serves a file for as long as it runs, so it gets a copy that cannot change.
    copy = _outbox(context, context.applicationId) / name
    if not copy.exists():
        if path.is_dir():
            with tarfile.open(copy, "w", dereference=True) as archive:
                for child in path.iterdir():
                    archive.add(child, child.name)
            context.addArchive(str(copy))
        else:
            context.addFile(str(shutil.copy(path, copy)))
    return name


@functools.cache
def _outbox(context: SparkContext, application: str) -> Path:
    """Returns a folder that Spark removes when it stops. The first call also ships this package."""
    outbox = Path(tempfile.mkdtemp(dir=SparkFiles.getRootDirectory()))
    package = Path(__file__).parent
    if package.is_dir():  # or else it came by --py-files, and the executors have it
        context.addPyFile(shutil.make_archive(str(outbox / package.name), "zip", package.parent, package.name))
    return outbox


def _scratch_root() -> str:
    """Returns a folder on the disks that Spark was given, which it clears even after a task is killed."""
    return os.environ.get("SPARK_LOCAL_DIRS", tempfile.gettempdir()).split(",")[0]


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(dir=_scratch_root())


def batches_feed(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> Feed:
    """Returns a feed that writes batches as an Arrow IPC stream. The schema is used if there are none."""

    def feed(stdin: IO[bytes]) -> None:
        writer = None
        for batch in batches:
            writer = writer or pa.ipc.new_stream(stdin, batch.schema)
            writer.write_batch(batch)
        (writer or pa.ipc.new_stream(stdin, schema)).close()

    return feed


@dataclass(frozen=True)
class Binary:
    """The shipped binary, which works on the driver and in tasks."""

    name: str

    @classmethod
    def ship(cls, context: SparkContext) -> "Binary":
        return cls(ship(context, find_binary()))

    def call(self, arguments: Sequence[str], feed: Feed, report: Callable[[Summary], object] = id) -> bytes:
        """Runs a command to its end, and returns its output."""
        with self.running(arguments, feed, report) as stdout:
            return stdout.read()

    def stream(
        self, arguments: Sequence[str], feed: Feed, report: Callable[[Summary], object] = id
    ) -> Iterator[pa.RecordBatch]:
        """Yields the batches that a command writes while it is fed, and then reports its summary."""
        with self.running(arguments, feed, report) as stdout:
            yield from pa.ipc.open_stream(stdout)

    @contextlib.contextmanager
    def running(self, arguments: Sequence[str], feed: Feed, report: Callable[[Summary], object]) -> Iterator[IO[bytes]]:
        """Gives the output of a command that is being fed."""
        task = TaskContext.get()
        command = [
            SparkFiles.get(self.name),
            *arguments,
            "--quiet",
            "--json",
            f"--threads={task.cpus() if task else 0}",
        ]
        environment = os.environ | {"TMPDIR": _scratch_root()}
        with tempfile.TemporaryFile() as stderr, ThreadPoolExecutor(1) as thread:
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=stderr, env=environment)
            assert process.stdout
            feeding = thread.submit(_feed, process, feed)
            unreadable = None
            try:
                yield process.stdout
            except (pa.ArrowException, OSError, ValueError) as error:  # a failing binary cuts its stream, and knows why
                unreadable = error
            except BaseException:
                process.kill()
                raise
            finally:
                process.stdout.close()
                process.wait()
            feeding.result()
            stderr.seek(0)
            message = stderr.read().decode(errors="replace").strip()
        if process.returncode != 0 or unreadable:
            raise TweetlocError(message or f"tweetloc: ended with status {process.returncode}") from unreadable
        if message:
            report(json.loads(message))


def _feed(process: "subprocess.Popen[bytes]", feed: Feed) -> None:
    assert process.stdin
    try:
        feed(process.stdin)
    except BaseException as error:
        # The binary must not take a part of its input for the whole. If it closed the pipe, it has its own error to give.
        if not _has_stopped_reading(process.stdin, error):
            process.kill()
            raise
    finally:
        with contextlib.suppress(BrokenPipeError):
            process.stdin.close()


def _has_stopped_reading(stdin: IO[bytes], error: BaseException) -> bool:
    """Tells a broken pipe to the binary from one on the way to a remote dump."""
    poll = select.poll()
    poll.register(stdin, select.POLLERR)
    return isinstance(error, BrokenPipeError) and bool(poll.poll(0))
