"""The nightly job's first stage on a cluster: new dumps to the tweets and geotagged tables."""

import itertools
import json
import posixpath
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import StorageLevel
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql import functions as sql

from tweetloc_spark.binary import Binary, Summary, batches_feed, scratch_root
from tweetloc_spark.dumps import list_uris, read_dumps, whole_dump
from tweetloc_spark.frames import id_group, is_about_author, settle
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import EMPTY_PART, GEOTAGGED, TWEETS, Change, Tables, stage
from tweetloc_spark.tally import Tally

_NOTICES, _SET_ASIDE = "_notices", f"{TWEETS}/_set_aside.jsonl"
_PARTS_A_TASK = 8
_KEPT_PROBLEMS, _SHOWN = 100_000, 20


def ingest(spark: SparkSession, tables: Tables, request: Mapping[str, Any], split_bytes: int) -> Summary:
    """Adds the dumps that are new or changed. Of the table, it rewrites only the parts that they concern."""
    settings, summary = request["settings"], {"table": f"{tables.folder.location}/{TWEETS}", "days": []}
    dumps = [whole_dump(location) for location in request.get("files", []) + list_uris(spark, request.get("uris", []))]
    stamps = {dump.location: json.dumps([dump.size, dump.modified, settings]) for dump in dumps}
    dumps = [dump for dump in dumps if tables.state.dumps.get(dump.location) != stamps[dump.location]]
    if not dumps:
        return summary

    tally = Tally(spark)
    new, tasks = read_dumps(spark, dumps, settings, tally, split_bytes)
    rows, concerned = _recall(new, tables)
    tasks += len(concerned) // _PARTS_A_TASK
    # Every task was given the notices about authors, and one copy is enough.
    settled = settle(rows, tasks, tally).where(~is_about_author() | (sql.spark_partition_id() == 0))
    changes = _place(_store(settled, tasks, tables.folder), concerned, tables)
    new.unpersist()

    total = tally.total()
    changed = [name.removeprefix(f"{TWEETS}/") for name, _ in changes if name.startswith(f"{TWEETS}/utc_date=")]
    changed = [part for part in changed if part != EMPTY_PART]
    tables.state.stale = list(dict.fromkeys(tables.state.stale + changed))
    tables.state.dumps |= stamps
    tables.commit(changes + _set_aside(tables.folder, total["problems"], {dump.location for dump in dumps}))
    days = sorted({posixpath.dirname(part).removeprefix("utc_date=") for part in changed})
    return (
        total | summary | {"days": days} | {key: total.get(key, [])[:_SHOWN] for key in ("problems", "colliding_ids")}
    )


def _recall(new: DataFrame, tables: Tables) -> tuple[DataFrame, list[str]]:
    """Adds to the new rows the notices and the parts on record that they concern, and names those parts."""
    spark, folder = new.sparkSession, tables.folder
    has_notices, has_parts = bool(folder.files(f"{TWEETS}/{_NOTICES}")), bool(tables.parts(TWEETS))
    if not has_notices and not has_parts:
        return new, []
    rows = new.persist(StorageLevel.DISK_ONLY)
    ids = new.where(~is_about_author()).select(id_group().alias("id"))
    if has_notices:
        names = [folder.for_spark(f"{TWEETS}/{_NOTICES}/{name}") for name in folder.files(f"{TWEETS}/{_NOTICES}")]
        notices = spark.read.schema("action string, tweet_id string, user_id string").json(names)
        notices = notices.withColumnRenamed("action", "notice").withColumn("part", sql.lit(_NOTICES))
        about_ids = notices.where(~is_about_author()).join(ids, id_group() == sql.col("id"), "semi")
        rows = rows.unionByName(about_ids.union(notices.where(is_about_author())), allowMissingColumns=True)
    if not has_parts:
        return rows, []

    def read(names: Iterable[str]) -> DataFrame:
        held = spark.read.schema(new.drop("notice", "arrival").schema).option("recursiveFileLookup", True)
        part = sql.substring_index("_metadata.file_path", "/", -2)
        return held.parquet(*[folder.for_spark(name) for name in names]).withColumn("part", part)

    held, authors = read([TWEETS]), new.where(is_about_author()).select("user_id")
    by_id, by_author = held.join(ids, id_group() == sql.col("id"), "semi"), held.join(authors, "user_id", "semi")
    concerned = sorted(row.part for row in by_id.select("part").union(by_author.select("part")).distinct().collect())
    if concerned:
        rows = rows.unionByName(read(f"{TWEETS}/{part}" for part in concerned), allowMissingColumns=True)
    return rows, concerned


def _store(settled: DataFrame, tasks: int, folder: Folder) -> list[Row]:
    """Has the binary write the rows of each "part" as files, and stages those."""
    binary = Binary.ship(settled.sparkSession.sparkContext)

    def store(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for part, runs in itertools.groupby(_runs(batches), key=lambda run: run[0]):
            with tempfile.TemporaryDirectory(dir=scratch_root()) as scratch:
                binary.call(["cluster", "store", "--dir", scratch], batches_feed((run for _, run in runs), None))
                made = Folder(scratch)
                files = [
                    {"part": part, "table": table, "name": name, "staged": stage(folder, made.read(f"{table}/{name}"))}
                    for table in (TWEETS, GEOTAGGED)
                    for name in made.files(table, ".parquet") + made.files(table, ".jsonl")
                ]
            yield pa.RecordBatch.from_pylist(files)

    # Days are few, so their hashes would load as many tasks unevenly.
    grouped = settled.drop("geometry").repartition(4 * tasks, "part").sortWithinPartitions(sql.xxhash64("part"))
    return grouped.mapInArrow(store, "part string, table string, name string, staged string").collect()


def _runs(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[str, pa.RecordBatch]]:
    for batch in batches:
        runs, start = pc.run_end_encode(batch["part"]), 0
        for part, end in zip(runs.values.to_pylist(), runs.run_ends.to_pylist(), strict=True):
            yield part, batch.drop_columns("part").slice(start, end - start)
            start = end


def _place(files: Sequence[Row], concerned: Sequence[str], tables: Tables) -> list[Change]:
    """Names the staged files. Replacements come before additions, so a row that changes day is never there twice."""
    staged = {(file.part, file.table, file.name): file.staged for file in files}
    taken = set(tables.folder.files(TWEETS))
    replaced: dict[str, str | None] = {f"{table}/{part}": None for part in concerned for table in (TWEETS, GEOTAGGED)}
    added: list[Change] = []
    for part, table, name in sorted(staged):
        if table != TWEETS or name == EMPTY_PART:
            continue
        versions = {TWEETS: staged[part, TWEETS, name], GEOTAGGED: staged.get((part, GEOTAGGED, name))}
        if replaced.get(f"{TWEETS}/{part}", "") is None:
            replaced |= {f"{table}/{part}": file for table, file in versions.items()}
            continue
        pattern = f"{_NOTICES}/{{:06d}}.jsonl" if part == _NOTICES else posixpath.dirname(name) + "/part-{:05d}.parquet"
        free = next(name for name in map(pattern.format, itertools.count()) if name not in taken)
        taken.add(free)
        added += [(f"{table}/{free}", file) for table, file in versions.items() if file]
    changes = [*replaced.items(), *added]
    empty = {table: file for (_, table, name), file in staged.items() if name == EMPTY_PART}
    return changes + [c for table in (TWEETS, GEOTAGGED) for c in tables.emptiness(table, changes, empty.get(table))]


def _set_aside(folder: Folder, problems: list[Summary], dumps: set[str]) -> list[Change]:
    """Lists the bad records, each dump's from the last time that it was read."""
    earlier = map(json.loads, folder.read(_SET_ASIDE).splitlines() if folder.exists(_SET_ASIDE) else [])
    reread = dumps | {problem["file"] for problem in problems}
    kept = [problem for problem in earlier if problem["file"] not in reread] + problems
    content = "".join(json.dumps(problem) + "\n" for problem in kept[-_KEPT_PROBLEMS:])
    return [(_SET_ASIDE, stage(folder, content.encode()) if kept else None)]
