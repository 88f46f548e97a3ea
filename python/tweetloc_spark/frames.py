"""tweetloc's stages as DataFrame functions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
from pyspark import SparkFiles, TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from tweetloc_spark.binary import Binary, Summary, TweetlocError, batches_feed, ship
from tweetloc_spark.dumps import SPLIT_BYTES, Settings, deal, flags, share_count, split
from tweetloc_spark.listing import Dump, list_dumps
from tweetloc_spark.shares import Shares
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
    context, counts = spark.sparkContext, tally or Tally(spark)
    binary, dumps = Binary.ship(context), list[Dump]()
    for pattern in patterns:
        if not (found := list_dumps(binary, pattern if "://" in pattern else os.path.abspath(pattern))):
            raise FileNotFoundError(f"{pattern}: no files found")
        dumps += found
    pieces = [piece for dump in dict.fromkeys(dumps) for piece in split(binary, dump, split_bytes)]

    def report(step: str, number: int, summary: Summary) -> None:
        for bad in summary.get("unreadable", []):
            dump, start, _ = pieces[int(bad["path"])]
            where = f" (in the piece from byte {start} on)" if start else ""
            raise TweetlocError(f"tweetloc: {dump.name_in(bad['reason'])}{where}")
        counts.put(step, number, summary)

    def rows(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        contents = (content.as_buffer() for batch in batches for content in batch["value"])
        return binary.stream(["cluster", "rows"], lambda stdin: stdin.writelines(contents))

    shares = Shares(binary, share_count(context, pieces, split_bytes), report)
    dealt = deal(context, shares, pieces, settings)
    settled = shares.settle(dealt, shares.relay(dealt)).map(lambda parcel: parcel.content)
    schema = pa.ipc.open_stream(binary.call(["cluster", "rows"], id)).schema
    return spark.createDataFrame(settled, "binary").mapInArrow(rows, from_arrow_schema(schema))


def locate(df: DataFrame, model: PathLike, *, tally: Tally | None = None, **options: Any) -> DataFrame:
    """Returns the located table of some tweets, with their other columns but user_id.

    The model is a folder on the driver. Options are the command's flags, such as min_confidence=0.8.
    As in the nightly job, a tweet that has the incident label (label="crash") is located without its author.
    """
    return _pipe("locate", df, model, tally, options)


def classify(df: DataFrame, model: PathLike, *, tally: Tally | None = None, **options: Any) -> DataFrame:
    """Returns the tweets with label, label_probability and classifier_id. The arguments are those of locate."""
    return _pipe("classify", df, model, tally, options)


def _pipe(command: str, df: DataFrame, model: PathLike, tally: Tally | None, options: Settings) -> DataFrame:
    context, schema = df.sparkSession.sparkContext, to_arrow_schema(df.schema)
    binary, name = Binary.ship(context), ship(context, model)

    def arguments() -> list[str]:
        return [command, "--tweets=-", "--out=-", "--model", SparkFiles.get(name), *flags(options)]

    def report(summary: Summary) -> None:
        if tally and (task := TaskContext.get()):
            tally.put("pipe", task.partitionId(), summary)

    def through(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        return binary.stream(arguments(), batches_feed(batches, schema), report)

    # A run without rows gives the columns, and shows a wrong model, option or column before any task starts.
    blank = binary.call(arguments(), batches_feed([], schema))
    return df.mapInArrow(through, from_arrow_schema(pa.ipc.open_stream(blank).schema))
