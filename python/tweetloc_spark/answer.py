"""The nightly job's locate stage on a cluster: each changed part of the tweets to its located and incident tweets."""

import math
import posixpath
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from pyspark import SparkContext, SparkFiles

from tweetloc_spark.binary import Binary, Summary, scratch_folder, ship
from tweetloc_spark.dumps import share_out
from tweetloc_spark.storage import Folder
from tweetloc_spark.tables import EARLIER, EMPTY_PART, INCIDENT_TWEETS, LOCATED, TWEETS, Change, Tables, stage
from tweetloc_spark.tally import add_up

_PARTS_A_TASK = 8  # a task loads the models once, and holds the earlier answers of its parts


class _Result(NamedTuple):
    summary: Summary
    rows: dict[str, int]  # by part
    changes: list[Change]


def answer(context: SparkContext, tables: Tables, request: Mapping[str, Any], config: str) -> Summary:
    """Brings the located table up to date. A row keeps its earlier answer, unless the settings or --redo say not."""
    folder, state = tables.folder, tables.state
    present, located = set(tables.parts(TWEETS)), set(tables.parts(LOCATED))
    redo_from = request.get("redo_from", "~") if request["settings"] == state.settings else ""
    afresh = {part for part in present if part >= redo_from or part not in located}
    tables.mark_stale([*sorted(afresh), *_lacking_incidents(tables, request)])
    stale = state.stale
    if not stale and all(folder.files(table) for table in _outputs(request)):
        return {"table": {"rows": sum(state.rows.values())}}

    work = [(part, part in located and part not in afresh) for part in stale]
    summary, rows, changes = _remake(context, tables, request, "answer", {"config": config} | request["models"], work)
    rows = state.rows | rows
    state.stale, state.settings, state.rows = [], request["settings"], {part: rows[part] for part in sorted(present)}
    tables.commit(changes)
    summary["table"] |= {"days": len(set(map(posixpath.dirname, stale))), "rows": sum(state.rows.values())}
    return summary


def prune(context: SparkContext, tables: Tables, request: Mapping[str, Any], config: str) -> None:
    """Removes the located rows whose tweet is gone or has changed, which takes no model. Their parts stay out of date."""
    tables.mark_stale(_lacking_incidents(tables, request))
    if stale := sorted(set(tables.state.stale) & set(tables.parts(LOCATED))):
        work = [(part, True) for part in stale]
        tables.commit(_remake(context, tables, request, "prune", {"config": config}, work).changes)


def _lacking_incidents(tables: Tables, request: Mapping[str, Any]) -> list[str]:
    """Returns every located part if the table of incident tweets was removed."""
    removed = request["incidents"] and not tables.folder.files(INCIDENT_TWEETS)
    return tables.parts(LOCATED) if removed else []


def _outputs(request: Mapping[str, Any]) -> list[str]:
    return [LOCATED, INCIDENT_TWEETS] if request["incidents"] else [LOCATED]


def _remake(
    context: SparkContext,
    tables: Tables,
    request: Mapping[str, Any],
    command: str,
    files: Mapping[str, str],
    work: Sequence[tuple[str, bool]],
) -> _Result:
    """Has a command, which is given the files, make each part anew, with or without a copy of its earlier answers."""
    folder, outputs, binary = tables.folder, _outputs(request), Binary.ship(context)
    shipped = {flag: ship(context, path) for flag, path in files.items()}

    def task(own: Iterable[tuple[str, bool]]) -> Iterator[tuple[list[Summary], dict[str, int], dict[str, str]]]:
        with scratch_folder() as scratch:
            local, summaries = Folder(scratch), list[Summary]()
            for part, keeps_answers in own:
                if folder.exists(f"{TWEETS}/{part}"):
                    folder.copy(f"{TWEETS}/{part}", local, f"{TWEETS}/{part}")
                if keeps_answers:
                    folder.copy(f"{LOCATED}/{part}", local, f"{EARLIER}/{part}")
            options = [f"--{flag}={SparkFiles.get(name)}" for flag, name in shipped.items()]
            binary.call(["cluster", command, "--dir", scratch, *options], id, summaries.append)
            names = [f"{table}/{part}" for table in outputs for part in local.files(table, ".parquet")]
            rows = {p: pq.read_metadata(f"{scratch}/{LOCATED}/{p}").num_rows for p in local.files(LOCATED, ".parquet")}
            yield summaries, rows, {name: stage(folder, local.read(name)) for name in names}

    cores, sizes = context.defaultParallelism, {part: file.size for part, file in folder.infos(TWEETS).items()}
    tasks = max(1, min(len(work), cores * math.ceil(len(work) / cores / _PARTS_A_TASK)))
    made = (
        context.parallelize(share_out(work, lambda item: sizes.get(item[0], 1), tasks), tasks).flatMap(task).collect()
    )

    staged = {name: file for _, _, own in made for name, file in own.items()}
    changes = [(f"{table}/{part}", staged.get(f"{table}/{part}")) for part, _ in work for table in outputs]
    changes += [c for table in outputs for c in tables.emptiness(table, changes, staged.get(f"{table}/{EMPTY_PART}"))]
    rows = {part: count for _, own, _ in made for part, count in own.items()}
    return _Result(add_up(summary for own, _, _ in made for summary in own), rows, changes)
