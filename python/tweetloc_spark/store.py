"""Has the binary write the settled changes as files, a day at a time."""

import bisect
import datetime
import itertools
import posixpath
from collections.abc import Iterable, Iterator, Sequence

from pyspark import RDD

from tweetloc_spark.binary import Binary, scratch_folder
from tweetloc_spark.parcels import EDIT, NOTICES, Parcel
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import EARLIER, EMPTY_PART, GEOTAGGED, TWEETS, Change, Tables, stage

_Sorted = tuple[str, tuple[str, bytes]]  # a parcel's folder, the part that it edits if any, and its content


def store(binary: Binary, settled: RDD[Parcel], concerned: Sequence[str], tables: Tables) -> list[Change]:
    """Stages the files, and returns the changes. Edits come first, so a row that changes day is never there twice."""
    folder, notice_files = tables.folder, len(tables.folder.files(f"{TWEETS}/{NOTICES}", ".jsonl"))
    last_of_day = {posixpath.dirname(part): part for part in tables.parts(TWEETS)}

    def addressed(parcel: Parcel) -> _Sorted:
        part = concerned[parcel.number] if parcel.lane == EDIT else ""
        return posixpath.dirname(part) or parcel.lane, (part, parcel.content)

    def store_day(day: str, parcels: Iterable[_Sorted]) -> Iterator[tuple[bool, str, str | None]]:
        held = [part for part in concerned if posixpath.dirname(part) == day]
        first = notice_files if day == NOTICES else bisect.bisect(concerned, day)
        edited = set[str]()

        def contents() -> Iterator[bytes]:
            for _, (part, content) in parcels:
                edited.add(part)
                yield content

        with scratch_folder() as scratch:
            local = Folder(scratch)
            for part in {*held, last_of_day.get(day, "")} - {""}:
                folder.copy(f"{TWEETS}/{part}", local, f"{EARLIER}/{part}")
            command = ["cluster", "store", f"--dir={scratch}", f"--first={first}"]
            binary.call(command, lambda stdin: stdin.writelines(contents()))
            for name in {*local.files(TWEETS, ".parquet"), *local.files(TWEETS, ".jsonl"), *edited, EMPTY_PART} - {""}:
                for file in (f"{TWEETS}/{name}", f"{GEOTAGGED}/{name}"):
                    yield name not in edited, file, stage(folder, local.read(file)) if local.exists(file) else None

    def task(own: Iterable[_Sorted]) -> Iterator[tuple[bool, str, str | None]]:
        for day, parcels in itertools.groupby(own, key=lambda parcel: parcel[0]):
            yield from store_day(day, parcels)

    def task_of(day: str) -> int:  # days are few, so their hashes would load the tasks unevenly
        return 0 if day == NOTICES else datetime.date.fromisoformat(day[-10:]).toordinal()

    tasks = settled.getNumPartitions()
    # PySpark's types do not know that strings have an order.
    by_day = settled.map(addressed).repartitionAndSortWithinPartitions(tasks, task_of)  # type: ignore[call-overload]
    staged = [(file, new) for _, file, new in sorted(by_day.mapPartitions(task).collect(), key=lambda made: made[:2])]
    empty = {file.partition("/")[0]: new for file, new in staged if new and file.endswith(EMPTY_PART)}
    changes = [(file, new) for file, new in staged if not file.endswith(EMPTY_PART)]
    return changes + [c for table in (TWEETS, GEOTAGGED) for c in tables.emptiness(table, changes, empty.get(table))]
