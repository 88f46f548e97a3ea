"""Carries the binary's parcels from step to step. Each holds many rows, and only the binary opens it.

Turning every tweet into a row of Spark's and back would cost several times as much as parsing it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pyspark import RDD

from tweetloc_spark.binary import Binary, Feed, Summary

# The lanes. Every other is the folder of a day.
SHARE, ASK, INTEREST, EDIT, NOTICES = "share", "ask", "interest", "edit", "_notices"


class Parcel(NamedTuple):
    lane: str
    number: int
    content: bytes


def step(
    binary: Binary, arguments: Sequence[str], feed: Feed, report: Callable[[Summary], object] = id
) -> Iterator[Parcel]:
    """Yields the parcels that a cluster command writes while it is fed, and then reports its summary."""
    with binary.running(["cluster", *arguments], feed, report) as stdout:
        while line := stdout.readline():
            lane, number, length = line.decode().split()
            yield Parcel(lane, int(number), stdout.read(int(length)))


def contents_feed(addressed: Iterable[tuple[Any, ...]]) -> Feed:
    """Returns a feed that writes the content of parcels, which comes last in each tuple."""
    return lambda stdin: stdin.writelines(parcel[-1] for parcel in addressed)


def deliver(parcels: RDD[Parcel], lane: str, count: int) -> RDD[tuple[int, bytes]]:
    """Brings the parcels of a lane to the partitions that have their numbers."""
    return parcels.flatMap(lambda p: [(p.number, p.content)] if p.lane == lane else []).partitionBy(count, int)
