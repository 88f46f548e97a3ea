"""The nightly job's first stage on a cluster: new dumps to the tweets and geotagged tables."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from typing import Any

from pyspark import SparkContext

from tweetloc_spark.binary import Binary, Summary, TweetlocError
from tweetloc_spark.dumps import Piece, deal, share_count, split
from tweetloc_spark.listing import Dump, list_dumps, look_up
from tweetloc_spark.recall import recall
from tweetloc_spark.restore import restore
from tweetloc_spark.shares import Shares
from tweetloc_spark.storage import Folder
from tweetloc_spark.store import store
from tweetloc_spark.tables import EMPTY_PART, TWEETS, Change, Tables, stage
from tweetloc_spark.tally import Tally

_SET_ASIDE = f"{TWEETS}/_set_aside.jsonl"
_KEPT_PROBLEMS, _SHOWN = 100_000, 20


def ingest(context: SparkContext, tables: Tables, request: Mapping[str, Any], split_bytes: int) -> Summary:
    """Adds the dumps that are new or changed. Of the table, it rewrites only the parts that they concern."""
    binary, settings = Binary.ship(context), request["settings"]
    summary: Summary = {"table": f"{tables.folder.location}/{TWEETS}", "days": [], "unreadable": [], "unmatched": []}
    dumps = _find(binary, request, summary)
    restore(context, binary, tables)
    meaning = {key: value for key, value in settings.items() if key != "max_bad"}  # which changes no row
    stamps = {dump.location: json.dumps([dump.size, dump.modified, meaning]) for dump in dumps}
    fresh = [dump for dump in dumps if tables.state.dumps.get(dump.location) != stamps[dump.location]]
    cuts = {dump: split(binary, dump, split_bytes) for dump in fresh}

    # A dump may prove unreadable only when its rows are among the others', so those are read again without it.
    while True:
        pieces, tally = [piece for cut in cuts.values() for piece in cut], Tally(context)
        if not pieces:
            return summary
        changes = _attempt(context, binary, tables, pieces, request, tally, split_bytes)
        total = tally.total()
        if "unreadable" not in total:
            break
        for dump, reason in {pieces[int(bad["path"])].dump: bad["reason"] for bad in total["unreadable"]}.items():
            if len(cuts[dump]) > 1:  # a file is judged whole, and a piece may be worse than the rest
                cuts[dump] = [Piece.whole(dump)]
            else:
                del cuts[dump]
                summary["unreadable"].append({"path": dump.location, "reason": dump.name_in(reason)})

    read = {dump.location for dump in cuts}
    changed = [name.removeprefix(f"{TWEETS}/") for name, _ in changes if name.startswith(f"{TWEETS}/utc_date=")]
    changed = [part for part in changed if part != EMPTY_PART]
    tables.mark_stale(changed)
    tables.state.dumps |= {location: stamps[location] for location in read}
    tables.commit(changes + _set_aside(tables.folder, total["problems"], read))
    summary["days"] = sorted({posixpath.dirname(part).removeprefix("utc_date=") for part in changed})
    return total | summary | {key: total.get(key, [])[:_SHOWN] for key in ("problems", "colliding_ids")}


def _find(binary: Binary, request: Mapping[str, Any], summary: Summary) -> list[Dump]:
    """Returns the request's dumps, and notes in the summary each URI that gave none."""
    dumps = list(map(look_up, request.get("files", [])))
    for uri in request.get("uris", []):
        try:
            found = list_dumps(binary, uri)
        except OSError as error:
            if not request["started"]:
                raise TweetlocError(f"tweetloc: inputs.tweets: {error}") from error
            summary["unreadable"].append({"path": uri, "reason": str(error)})
            continue
        if not found and not request["started"]:
            raise TweetlocError(f"tweetloc: inputs.tweets: {uri}: no files found")
        summary["unmatched"] += [] if found else [uri]
        dumps += found
    return dumps


def _attempt(
    context: SparkContext,
    binary: Binary,
    tables: Tables,
    pieces: Sequence[Piece],
    request: Mapping[str, Any],
    tally: Tally,
    split_bytes: int,
) -> list[Change]:
    """Stages the changes that the pieces make. They are void if the tally lists an unreadable one."""
    shares = Shares(binary, share_count(context, pieces, split_bytes), tally.put)
    new = deal(context, shares, pieces, request["settings"], *request.get("earlier", []))
    dealt, concerned = recall(shares, new, tables)
    relayed = shares.relay(dealt)
    try:
        relayed.count()  # which reads every piece
        return [] if "unreadable" in tally.total() else store(binary, shares.settle(dealt, relayed), concerned, tables)
    finally:
        for kept in (new, relayed):
            kept.unpersist()


def _set_aside(folder: Folder, problems: list[Summary], dumps: set[str]) -> list[Change]:
    """Lists the bad records, each dump's from the last time that it was read."""
    earlier = map(json.loads, folder.read(_SET_ASIDE).splitlines() if folder.exists(_SET_ASIDE) else [])
    reread = dumps | {problem["file"] for problem in problems}
    kept = [problem for problem in earlier if problem["file"] not in reread] + problems
    content = "".join(json.dumps(problem) + "\n" for problem in kept[-_KEPT_PROBLEMS:])
    return [(_SET_ASIDE, stage(folder, content.encode()) if kept else None)]
