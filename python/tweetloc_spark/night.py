"""The nightly job on a cluster. The binary leads it on the driver, and asks here for the stages that touch every tweet."""

import argparse
import json
import os
import re
import subprocess
import traceback
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext

from tweetloc_spark.answer import answer, prune
from tweetloc_spark.binary import Summary, TweetlocError, find_binary
from tweetloc_spark.dumps import SPLIT_BYTES
from tweetloc_spark.ingest import ingest
from tweetloc_spark.storage import Folder, resolve
from tweetloc_spark.tables import GEOTAGGED, INCIDENT_TWEETS, LOCATED, Tables, holds_tables

_REPORT_COLUMNS = ["created_at", "lat", "lon", "location_source", "is_retweet"]


def _serve(request: Mapping[str, Any], options: argparse.Namespace) -> Summary:
    context = SparkContext.getOrCreate(SparkConf().setAppName("tweetloc"))
    out = Folder(request["out"])
    folder = Folder(options.tables or out.location)
    elsewhere = _place(folder) != _place(out)
    if elsewhere and holds_tables(out):
        raise TweetlocError(f"tweetloc: this job keeps its tables in {out.location}: leave out --tables")
    if any(Path(out.location, request["points"]).rglob("*.parquet")) and not holds_tables(folder):
        raise TweetlocError(
            f"tweetloc: {folder.location} lacks this job's tables: give the same --tables as before, or a new out"
        )
    tables = Tables(folder)
    try:
        if request["request"] == "ingest":
            return ingest(context, tables, request, options.split_bytes)
        if request["request"] == "locate":
            return answer(context, tables, request, options.config)
        prune(context, tables, request, options.config)
        return {}
    finally:
        if elsewhere:
            tables.copy(GEOTAGGED, Path(out.location, GEOTAGGED))
            tables.copy(INCIDENT_TWEETS, Path(out.location, INCIDENT_TWEETS))
            tables.copy(LOCATED, Path(out.location, request["points"]), _REPORT_COLUMNS)


def _place(folder: Folder) -> tuple[str, str]:
    system, path = resolve(folder.location)
    return system.type_name, os.path.realpath(path)


def _message(error: Exception) -> str:
    """Returns the binary's message, which Spark wraps in the stack traces of the task that failed."""
    text = f"TweetlocError: {error}" if isinstance(error, TweetlocError) else str(error)
    if found := re.search(r"TweetlocError: tweetloc: (.*)", text):
        return found[1]
    traceback.print_exception(error)
    return f"{type(error).__name__}: {text[:2000]}"


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Runs tweetloc's nightly job on Spark.")
    parser.add_argument("--config", required=True, metavar="FILE", help="the job's config, on the driver")
    parser.add_argument(
        "--tables", metavar="URI", help="where to keep the tables of tweets (default: the config's out)"
    )
    parser.add_argument("--split-bytes", type=int, default=SPLIT_BYTES, metavar="N", help="the bytes of dumps a task")
    parser.add_argument("--redo", metavar="DAY", help="as for tweetloc run")
    for flag in ("--promote", "--json", "--quiet"):
        parser.add_argument(flag, action="store_true", help="as for tweetloc run")
    options = parser.parse_args(arguments)
    if options.split_bytes < 1:
        parser.error("--split-bytes must be at least 1")
    if options.tables and "://" not in options.tables:
        options.tables = os.path.abspath(options.tables)
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one night, prints what `tweetloc run` prints, and returns its exit code."""
    options = _parse(arguments)
    passed = ("config", "redo", "promote", "json", "quiet")
    command = [
        find_binary(),
        "cluster",
        "drive",
        *(f"--{key}={vars(options)[key]}" for key in passed if vars(options)[key]),
    ]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as leader:
        assert leader.stdin
        for line in leader.stdout or ():
            if not line.startswith('{"request":'):
                print(line, end="")
                continue
            reply: Summary
            try:
                reply = {"summary": _serve(json.loads(line), options)}
            except Exception as error:  # noqa: BLE001 - the leader records it and fails
                reply = {"error": _message(error)}
            print(json.dumps(reply), file=leader.stdin, flush=True)
    return leader.returncode
