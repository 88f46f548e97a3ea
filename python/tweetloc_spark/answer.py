"""The nightly job's locate stage on a cluster: each changed part of the tweets to its located and incident tweets."""

import math
import posixpath
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from pyspark import SparkFiles
from pyspark.sql import SparkSession

from tweetloc_spark.binary import Binary, Summary, scratch_root, ship
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import EMPTY_PART, INCIDENT_TWEETS, LOCATED, TWEETS, Tables, stage
from tweetloc_spark.tally import add_up

_PARTS_A_TASK = 8  # a task loads the models once, and holds the earlier answers of its parts


class _Result(NamedTuple):
    summary: Summary
    staged: dict[str, str]  # by the name that each file is to have
    rows: dict[str, int]  # by part


def answer(spark: SparkSession, tables: Tables, request: Mapping[str, Any], config: str) -> Summary:
    """Brings the located table up to date. A row keeps its earlier answer, unless the settings or --redo say not."""
    context, folder, state = spark.sparkContext, tables.folder, tables.state
    outputs = [LOCATED, INCIDENT_TWEETS] if request["incidents"] else [LOCATED]
    present, located = set(tables.parts(TWEETS)), set(tables.parts(LOCATED))
    redo_from = request.get("redo_from", "~") if request["settings"] == state.settings else ""
    afresh = {part for part in present if part >= redo_from or part not in located}
    stale = list(dict.fromkeys(state.stale + sorted(afresh)))
    if not stale and all(folder.files(table) for table in outputs):
        return {"table": {"rows": sum(state.rows.values())}}

    binary, config_name = Binary.ship(context), ship(context, config)
    models = {kind: ship(context, model) for kind, model in request["models"].items()}

    def task(work: Iterable[tuple[str, bool]]) -> Iterator[_Result]:
        with tempfile.TemporaryDirectory(dir=scratch_root()) as scratch:
            local, summaries = Folder(scratch), list[Summary]()
            for part, keeps_answers in work:
                folder.copy(f"{TWEETS}/{part}", local, f"{TWEETS}/{part}")
                if keeps_answers:
                    folder.copy(f"{LOCATED}/{part}", local, f"earlier/{part}")
            shipped = [f"--{flag}={SparkFiles.get(name)}" for flag, name in (models | {"config": config_name}).items()]
            binary.call(["cluster", "answer", "--dir", scratch, *shipped], id, summaries.append)
            names = [f"{table}/{part}" for table in outputs for part in local.files(table, ".parquet")]
            rows = {p: pq.read_metadata(f"{scratch}/{LOCATED}/{p}").num_rows for p in local.files(LOCATED, ".parquet")}
            yield _Result(summaries[0], {name: stage(folder, local.read(name)) for name in names}, rows)

    work = [(part, part not in afresh) for part in stale if part in present]
    cores = context.defaultParallelism
    tasks = max(1, min(len(work), cores * math.ceil(len(work) / cores / _PARTS_A_TASK)))
    shares = [work[number::tasks] for number in range(tasks)]
    results = context.parallelize(shares, tasks).flatMap(task).collect()

    staged = {name: file for result in results for name, file in result.staged.items()}
    changes = [(f"{table}/{part}", staged.get(f"{table}/{part}")) for part in stale for table in outputs]
    changes += [c for table in outputs for c in tables.emptiness(table, changes, staged.get(f"{table}/{EMPTY_PART}"))]
    rows = state.rows | {part: count for result in results for part, count in result.rows.items()}
    state.stale, state.settings, state.rows = [], request["settings"], {part: rows[part] for part in sorted(present)}
    tables.commit(changes)
    total = add_up(result.summary for result in results)
    total["table"] |= {"days": len(set(map(posixpath.dirname, stale))), "rows": sum(state.rows.values())}
    return total
