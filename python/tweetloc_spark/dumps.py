"""Shares dumps out among tasks, and streams them through the binary."""

import contextlib
import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import IO, Any, NamedTuple, TypeVar

from pyarrow import NativeFile
from pyspark import RDD, SparkContext, StorageLevel

from tweetloc_spark.binary import Binary, Summary
from tweetloc_spark.listing import Dump
from tweetloc_spark.parcels import Parcel, step
from tweetloc_spark.shares import Shares
from tweetloc_spark.storage import resolve

SPLIT_BYTES = 256 << 20
_CHUNK_BYTES = 4 << 20
_MOST_PROBLEMS = 1000  # that a piece lists; all are counted

T = TypeVar("T")
Settings = Mapping[str, Any]


class Piece(NamedTuple):
    """Those records of a dump that start within a range of bytes."""

    dump: Dump
    start: int
    end: int

    @classmethod
    def whole(cls, dump: Dump) -> "Piece":
        return cls(dump, 0, dump.size)


def share_count(context: SparkContext, pieces: Sequence[Piece], split_bytes: int) -> int:
    return max(context.defaultParallelism, math.ceil(sum(p.end - p.start for p in pieces) / split_bytes))


def deal(
    context: SparkContext, shares: Shares, pieces: Sequence[Piece], settings: Settings, *earlier: Settings
) -> RDD[Parcel]:
    """Returns the parcels of the pieces' tweets and notices. Those of a piece that is reported unreadable are void."""

    def read(task: list[tuple[int, Piece]]) -> Iterator[Parcel]:
        for number, piece in task:
            yield from _read_piece(shares, number, piece, settings, earlier)

    work = share_out(enumerate(pieces), lambda numbered: numbered[1].end - numbered[1].start, shares.count)
    return context.parallelize(work, shares.count).flatMap(read).persist(StorageLevel.DISK_ONLY)


def flags(settings: Settings) -> list[str]:
    """Turns settings, named as in the config, into the command's flags."""
    columns = [f"--column={role}={name}" for role, name in settings.get("columns", {}).items()]
    return columns + [f"--{key.replace('_', '-')}={value}" for key, value in settings.items() if key != "columns"]


def split(binary: Binary, dump: Dump, split_bytes: int) -> list[Piece]:
    head = b""
    if dump.size > split_bytes:
        system, path = resolve(dump.location)
        with contextlib.suppress(OSError), system.open_input_file(path) as file:  # its reader will tell
            head = file.read(_CHUNK_BYTES)
    if not head or binary.call(["cluster", "splittable"], lambda stdin: stdin.write(head)).strip() != b"true":
        return [Piece.whole(dump)]
    count = math.ceil(dump.size / split_bytes)
    return [Piece(dump, dump.size * i // count, dump.size * (i + 1) // count) for i in range(count)]


def share_out(items: Iterable[T], size: Callable[[T], int], count: int) -> list[list[T]]:
    """Gives each item, the largest first, to the task that has the fewest bytes so far."""
    tasks: list[list[T]] = [[] for _ in range(count)]
    loads = [(0, task) for task in range(count)]
    for item in sorted(items, key=size, reverse=True):
        load, task = loads[0]
        heapq.heapreplace(loads, (load + size(item), task))
        tasks[task].append(item)
    return tasks


def _record_start(file: NativeFile, offset: int) -> int:
    """Returns where the first line that opens an object starts, from an offset on."""
    while 0 < offset < file.size():
        window = file.read_at(_CHUNK_BYTES + 1, offset - 1)
        if (found := window.find(b"\n{")) >= 0:
            return int(offset + found)
        offset += _CHUNK_BYTES
    return int(min(offset, file.size()))


def _read_piece(
    shares: Shares, number: int, piece: Piece, settings: Settings, earlier: Sequence[Settings]
) -> Iterator[Parcel]:
    dump, lines = piece.dump, 0
    is_part = piece != Piece.whole(dump)

    def feed(stdin: IO[bytes]) -> None:
        nonlocal lines
        lines = 0
        for at in range(start, end, _CHUNK_BYTES):
            chunk = file.read_at(min(_CHUNK_BYTES, end - at), at)
            lines += chunk.count(b"\n") if is_part else 0
            stdin.write(chunk)

    def report(summary: Summary) -> None:
        problems = [p | {"file": dump.name_in(p["file"])} for p in summary.get("problems", [])[:_MOST_PROBLEMS]]
        summary |= {key: list(map(dump.name_in, summary.get(key, []))) for key in ("skipped", "empty")}
        if start > 0:  # the first piece stands for the file
            summary |= {"files": 0, "empty": []}
        shares.report("read", number, summary | {"problems": problems, "lines": lines, "start": start})

    system, path = resolve(dump.location)
    try:
        file = system.open_input_file(path)
    except (FileNotFoundError, PermissionError) as error:  # any other may pass, so Spark tries again
        shares.report("read", number, {"unreadable": [{"path": str(number), "reason": str(error)}]})
        return
    with file:
        start, end = _record_start(file, piece.start), _record_start(file, piece.end) if is_part else piece.end
        if start < end or not is_part:
            for old in earlier:
                yield from step(shares.binary, ["misread", shares.flag, *flags(old)], feed)
            yield from step(shares.binary, ["deal", shares.flag, f"--number={number}", *flags(settings)], feed, report)
