"""Brings the binary's summaries back from the tasks."""

from collections.abc import Iterable

from pyspark import AccumulatorParam, SparkContext
from pyspark.sql import SparkSession

from tweetloc_spark.binary import Summary

Key = tuple[str, int]


class _ByKey(AccumulatorParam[dict[Key, Summary]]):
    def zero(self, value: dict[Key, Summary]) -> dict[Key, Summary]:
        return {}

    def addInPlace(self, value1: dict[Key, Summary], value2: dict[Key, Summary]) -> dict[Key, Summary]:
        value1.update(value2)
        return value1


class Tally:
    """Collects the counts and bad records of one call of read_tweets, locate or classify.

    A task that Spark runs twice is counted once.
    """

    def __init__(self, spark: SparkSession | SparkContext) -> None:
        context = spark.sparkContext if isinstance(spark, SparkSession) else spark
        self._summaries = context.accumulator({}, _ByKey())

    def put(self, step: str, number: int, summary: Summary) -> None:
        # The rows of an attempt that could not read its input may have been used, so a later one must not hide it.
        self._summaries.add({(step + " failed" * ("unreadable" in summary), number): summary})

    def total(self) -> Summary:
        """Returns the sum so far, with the keys of the command's --json. It is whole after an action on every row."""
        summaries = [summary for _, summary in sorted(self._summaries.value.items())]
        return add_up(_with_whole_file_lines(summaries))


def _with_whole_file_lines(summaries: Iterable[Summary]) -> Iterable[Summary]:
    """Numbers the bad records of a dump that was split as if it had been read whole."""
    before = 0
    for summary in summaries:
        if "lines" in summary:
            before = before if summary["start"] else 0
            problems = [problem | {"line": problem["line"] + before} for problem in summary.get("problems", [])]
            before += summary["lines"]
            summary = {key: value for key, value in summary.items() if key not in ("lines", "start")} | {
                "problems": problems
            }
        yield summary


def add_up(summaries: Iterable[Summary]) -> Summary:
    """Adds numbers and joins lists, key by key."""
    total: Summary = {}
    for summary in summaries:
        for key, value in summary.items():
            if isinstance(value, dict):
                total[key] = add_up([total.get(key, {}), value])
            elif isinstance(value, list):
                total.setdefault(key, []).extend(value)
            elif isinstance(value, int):
                total[key] = total.get(key, 0) + value
            elif value is not None:
                total[key] = value
    return total
