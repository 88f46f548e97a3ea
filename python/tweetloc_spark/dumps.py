"""Shares dumps out among tasks, and streams them through `tweetloc ingest`."""

import heapq
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from tweetloc_spark.binary import Binary, Summary, TweetlocError
from tweetloc_spark.storage import resolve
from tweetloc_spark.tally import Tally

SPLIT_BYTES = 256 << 20
_CHUNK_BYTES = 4 << 20
_MOST_PROBLEMS = 1000  # that a piece lists; all are counted
_ROW_BITS = 32  # of the column "arrival", whose other bits number the pieces


@dataclass(frozen=True)
class Piece:
    """A dump, or those of its records that start within a range of bytes."""

    location: str
    size: int
    modified: int
    start: int
    end: int


def list_uris(spark: SparkSession, patterns: Sequence[str]) -> list[str]:
    """Returns the files that Spark finds for the given files, folders and globs, in their order and then by name."""
    found: list[str] = []
    for pattern in patterns:
        if "**" in pattern:
            raise TweetlocError(f"tweetloc: {pattern}: Spark's globs have no **: name the folder, which is read whole")
        found += sorted(spark.read.format("binaryFile").option("recursiveFileLookup", True).load(pattern).inputFiles())
    return list(dict.fromkeys(found))


def whole_dump(location: str) -> Piece:
    system, path = resolve(location)
    info = system.get_file_info(path)
    return Piece(location, info.size, info.mtime_ns, 0, info.size)


def read_dumps(
    spark: SparkSession, dumps: Sequence[Piece], settings: Mapping[str, Any], tally: Tally, split_bytes: int
) -> tuple[DataFrame, int]:
    """Returns the tweets and notices in the dumps, numbered in the column "arrival", and the number of tasks."""
    binary = Binary.ship(spark.sparkContext)
    arguments = ["ingest", "tweets", "-", "--out=-", *flags(settings)]
    pieces = [piece for dump in dumps for piece in _split(binary, dump, split_bytes)]
    count = max(spark.sparkContext.defaultParallelism, math.ceil(sum(dump.size for dump in dumps) / split_bytes))
    tasks = spark.sparkContext.broadcast(_share_out(pieces, count))

    def read(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in numbers:
            for task in batch["id"].to_pylist():
                for number, piece in tasks.value[task]:
                    yield from _read_piece(binary, arguments, number, piece, tally)

    sample = binary.call(["ingest", "tweets", "-", "--out=-"], lambda stdin: stdin.write(b'{"text":"columns"}\n'))
    schema = pa.ipc.open_stream(sample).schema.append(pa.field("arrival", pa.int64()))
    return spark.range(count, numPartitions=count).mapInArrow(read, from_arrow_schema(schema)), count


def flags(settings: Mapping[str, Any]) -> list[str]:
    """Turns settings, named as in the config, into the command's flags."""
    columns = [f"--column={role}={name}" for role, name in settings.get("columns", {}).items()]
    return columns + [f"--{key.replace('_', '-')}={value}" for key, value in settings.items() if key != "columns"]


def _split(binary: Binary, dump: Piece, split_bytes: int) -> list[Piece]:
    if dump.size <= split_bytes:
        return [dump]
    system, path = resolve(dump.location)
    with system.open_input_file(path) as file:
        head = file.read(_CHUNK_BYTES)
    if binary.call(["cluster", "splittable"], lambda stdin: stdin.write(head)).strip() != b"true":
        return [dump]
    count = math.ceil(dump.size / split_bytes)
    return [replace(dump, start=dump.size * i // count, end=dump.size * (i + 1) // count) for i in range(count)]


def _share_out(pieces: Sequence[Piece], count: int) -> list[list[tuple[int, Piece]]]:
    """Gives each piece, the largest first, to the task that has the fewest bytes so far."""
    tasks: list[list[tuple[int, Piece]]] = [[] for _ in range(count)]
    loads = [(0, task) for task in range(count)]
    for number, piece in sorted(enumerate(pieces), key=lambda numbered: numbered[1].start - numbered[1].end):
        load, task = loads[0]
        heapq.heapreplace(loads, (load + piece.end - piece.start, task))
        tasks[task].append((number, piece))
    return tasks


def _record_start(file: pa.NativeFile, offset: int) -> int:
    """Returns where the first line that opens an object starts, from an offset on."""
    while 0 < offset < file.size():
        window = file.read_at(_CHUNK_BYTES + 1, offset - 1)
        if (found := window.find(b"\n{")) >= 0:
            return int(offset + found)
        offset += _CHUNK_BYTES
    return int(min(offset, file.size()))


def _read_piece(
    binary: Binary, arguments: Sequence[str], number: int, piece: Piece, tally: Tally
) -> Iterator[pa.RecordBatch]:
    system, path = resolve(piece.location)
    is_part, lines = piece.end - piece.start < piece.size, 0

    def feed(stdin: IO[bytes]) -> None:
        nonlocal lines
        for at in range(start, end, _CHUNK_BYTES):
            chunk = file.read_at(min(_CHUNK_BYTES, end - at), at)
            lines += chunk.count(b"\n") if is_part else 0
            stdin.write(chunk)

    def named(text: str) -> str:
        return text.replace("standard input", piece.location, 1)

    def report(summary: Summary) -> None:
        problems = [p | {"file": named(p["file"])} for p in summary.get("problems", [])[:_MOST_PROBLEMS]]
        summary |= {"problems": problems, "skipped": [named(name) for name in summary.get("skipped", [])]}
        tally.put("ingest", number, summary | {"lines": lines, "files": summary["files"] if start == 0 else 0})

    with system.open_input_file(path) as file:
        start, end = _record_start(file, piece.start), _record_start(file, piece.end) if is_part else piece.end
        if is_part and start == end:
            return
        arrival = number << _ROW_BITS
        try:
            for batch in binary.stream(arguments, feed, report):
                yield batch.append_column("arrival", pa.array(np.arange(arrival, arrival + len(batch))))
                arrival += len(batch)
        except TweetlocError as error:
            where = f" (lines are counted from byte {start})" if start else ""
            raise TweetlocError(named(str(error)) + where) from None
