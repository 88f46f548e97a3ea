"""Finds the rows and notices on record that a night's new ones concern."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pyspark import RDD, StorageLevel

from tweetloc_spark.binary import scratch_folder
from tweetloc_spark.parcels import INTEREST, NOTICES, Parcel, contents_feed, deliver, step
from tweetloc_spark.shares import Shares
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import TWEETS, Tables

_ID_COLUMNS = ["tweet_id", "user_id", "retweeted_id", "retweeted_user_id"]
_FILES_A_TASK = 128  # which it holds on its disk


def recall(shares: Shares, new: RDD[Parcel], tables: Tables) -> tuple[RDD[Parcel], list[str]]:
    """Adds them to the new parcels. Also returns the names of their parts, by number. Of the others it reads only the ids."""
    context, binary, folder = new.context, shares.binary, tables.folder
    parts, notices = tables.parts(TWEETS), folder.files(f"{TWEETS}/{NOTICES}", ".jsonl")
    if not parts and not notices:
        return new, []
    gathered = deliver(new, INTEREST, 1).mapPartitions(lambda own: step(binary, ["gather"], contents_feed(own)))
    interest = context.broadcast(gathered.collect())

    def in_runs(names: Sequence[str]) -> RDD[tuple[int, Sequence[str]]]:
        size = min(_FILES_A_TASK, len(names) // context.defaultParallelism + 1)
        runs = [(first, names[first : first + size]) for first in range(0, len(names), size)]
        return context.parallelize(runs, max(1, len(runs)))

    def scan(run: tuple[int, Sequence[str]]) -> Iterable[str]:
        with scratch_folder() as scratch:
            for part in run[1]:
                folder.copy_columns(f"{TWEETS}/{part}", _ID_COLUMNS, Path(scratch, part))
            found = binary.call(["cluster", "concerned", f"--dir={scratch}"], contents_feed(interest.value))
        return list(json.loads(found))

    def deal(run: tuple[int, Sequence[str]]) -> Iterator[Parcel]:
        first, names = run
        with scratch_folder() as scratch:
            for name in names:
                if name.startswith(NOTICES):  # the binary counts these files from 0
                    new_name = f"{NOTICES}/{len(Folder(scratch).files(NOTICES)):06d}.jsonl"
                else:
                    new_name = name
                folder.copy(f"{TWEETS}/{name}", Folder(scratch), new_name)
            command = ["recall", shares.flag, f"--first={first}", f"--dir={scratch}"]
            yield from step(binary, command, contents_feed(interest.value))

    concerned = in_runs(parts).flatMap(scan).collect()
    held = in_runs([*concerned, *(f"{NOTICES}/{name}" for name in notices)]).flatMap(deal)
    return new.union(held.persist(StorageLevel.DISK_ONLY)), concerned
