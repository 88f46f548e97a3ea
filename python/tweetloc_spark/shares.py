"""Brings together the rows and notices that concern one another, for the binary to settle."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from pyspark import RDD, StorageLevel

from tweetloc_spark.binary import Binary, Summary, scratch_folder
from tweetloc_spark.parcels import ASK, SHARE, Parcel, contents_feed, deliver, step

Report = Callable[[str, int, Summary], object]  # takes the step, the number of its piece or share, and its summary


@dataclass(frozen=True)
class Shares:
    """A division of the ids into shares, each of which one task can settle alone."""

    binary: Binary
    count: int
    report: Report

    @property
    def flag(self) -> str:
        return f"--shares={self.count}"

    def relay(self, dealt: RDD[Parcel]) -> RDD[Parcel]:
        """Returns the parcels that tell the shares with retweets of their originals' deletes."""
        asked = deliver(dealt, ASK, self.count)
        relayed = asked.mapPartitions(lambda own: step(self.binary, ["relay"], contents_feed(own)))
        return relayed.persist(StorageLevel.DISK_ONLY)

    def settle(self, dealt: RDD[Parcel], relayed: RDD[Parcel]) -> RDD[Parcel]:
        """Returns the changes to the table."""

        def task(share: int, own: Iterable[tuple[int, bytes]]) -> Iterator[Parcel]:
            with scratch_folder() as scratch:
                command = ["settle", self.flag, f"--number={share}", f"--dir={scratch}"]
                yield from step(self.binary, command, contents_feed(own), lambda s: self.report("settle", share, s))

        return deliver(dealt.union(relayed), SHARE, self.count).mapPartitionsWithIndex(task)
