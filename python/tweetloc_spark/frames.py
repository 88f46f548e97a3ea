"""tweetloc's stages as DataFrame functions."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark import SparkFiles, TaskContext
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from tweetloc_spark.binary import Binary, Summary, TweetlocError, batches_feed, ship
from tweetloc_spark.dumps import SPLIT_BYTES, flags, list_uris, read_dumps, whole_dump
from tweetloc_spark.tally import Tally

PathLike = str | os.PathLike[str]


def read_tweets(
    spark: SparkSession,
    paths: PathLike | Sequence[PathLike],
    *,
    tally: Tally | None = None,
    split_bytes: int = SPLIT_BYTES,
    **settings: Any,
) -> DataFrame:
    """Returns the tweets table of some dumps: each id once, with the delete and scrub_geo notices applied.

    Paths are files, folders or globs that every executor can read. Settings are the keys of the config's
    [ingest.tweets], such as timezone="UTC". A file of JSON lines that is larger than split_bytes is shared among tasks.
    """
    patterns = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    dumps = [whole_dump(uri) for uri in list_uris(spark, patterns)]
    if not dumps:
        raise TweetlocError(f"tweetloc: {', '.join(patterns)}: no files found")
    tally = tally or Tally(spark)
    rows, tasks = read_dumps(spark, dumps, settings, tally, split_bytes)
    return settle(rows, tasks, tally).where("notice is null").drop("notice", "part")


def locate(df: DataFrame, model: PathLike, *, tally: Tally | None = None, **options: Any) -> DataFrame:
    """Returns the located table of some tweets, with their other columns but user_id.

    The model is a folder on the driver. Options are the command's flags, such as min_confidence=0.8.
    """
    return _apply_model("locate", df, model, tally, flags(options))


def classify(df: DataFrame, model: PathLike, *, tally: Tally | None = None, **options: Any) -> DataFrame:
    """Returns the tweets with label, label_probability and classifier_id. The arguments are those of locate."""
    return _apply_model("classify", df, model, tally, flags(options))


def id_group() -> Column:
    """Is equal for the rows that came with one id, though some may have got a mark after it."""
    return sql.substring_index("tweet_id", "~", 1)


def is_about_author() -> Column:
    return sql.expr("notice is not null and user_id is not null")


def settle(rows: DataFrame, tasks: int, tally: Tally) -> DataFrame:
    """Brings each id's rows and notices together, for the binary to say what remains and in which "part"."""
    everywhere, by_id = sql.sequence(sql.lit(0), sql.lit(tasks - 1)), sql.pmod(sql.hash(id_group()), sql.lit(tasks))
    task = sql.explode(sql.when(is_about_author(), everywhere).otherwise(sql.array(by_id)))
    shared = rows.drop("geometry").withColumn("task", task).repartitionById(tasks, "task").drop("task")
    return _pipe(shared, lambda: ["cluster", "settle"], tally)


def _apply_model(command: str, df: DataFrame, model: PathLike, tally: Tally | None, options: list[str]) -> DataFrame:
    name = ship(df.sparkSession.sparkContext, model)
    return _pipe(df, lambda: [command, "--model", SparkFiles.get(name), "--tweets=-", "--out=-", *options], tally)


def _pipe(df: DataFrame, arguments: Callable[[], list[str]], tally: Tally | None) -> DataFrame:
    binary, schema = Binary.ship(df.sparkSession.sparkContext), to_arrow_schema(df.schema)

    def report(summary: Summary) -> None:
        if tally and (task := TaskContext.get()):
            tally.put("pipe", task.partitionId(), summary)

    def through(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return binary.stream(arguments(), batches_feed(batches, schema), report)

    # A run without rows gives the columns, and shows a wrong model, option or column before any task starts.
    blank = binary.call(arguments(), batches_feed([], schema))
    return df.mapInArrow(through, from_arrow_schema(pa.ipc.open_stream(blank).schema))
