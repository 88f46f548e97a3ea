"""The tables that the cluster writes, which change by a journal so that a killed job is finished by the next."""

import json
import os
import uuid
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tweetloc_spark.binary import TweetlocError
from tweetloc_spark.storage import Folder

TWEETS, GEOTAGGED, LOCATED, INCIDENT_TWEETS = "tweets", "geotagged", "located", "incident_tweets"
EMPTY_PART = "utc_date=0001-01-01/empty.parquet"  # the one file of a table without rows
EARLIER = "earlier"  # in a task's folder, the parts that it makes new versions of
_STATE, _STAGING, _VERSION = "_cluster.json", "_staging", 1

# The name of a file, and that of its new content in the staging folder or None to remove it.
Change = tuple[str, str | None]


@dataclass
class State:
    format_version: int = _VERSION
    dumps: dict[str, str] = field(default_factory=dict)  # by location: size, time and settings when it was read
    stale: list[str] = field(default_factory=list)  # the parts of the tweets that the located table lags behind
    settings: str = ""  # of the located table
    rows: dict[str, int] = field(default_factory=dict)  # of each located part
    journal: list[Change] = field(default_factory=list)


def stage(folder: Folder, content: bytes) -> str:
    """Puts content where no reader looks, under a name that no other attempt of the task can have."""
    name = f"{_STAGING}/{uuid.uuid4().hex}"
    folder.write(name, content)
    return name


def holds_tables(folder: Folder) -> bool:
    return folder.exists(_STATE)


class Tables:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.state = folder, State()
        if holds_tables(folder):
            saved = json.loads(folder.read(_STATE))
            if saved["format_version"] > _VERSION:
                raise TweetlocError(f"tweetloc: {folder.location}/{_STATE} has a newer format: upgrade tweetloc")
            self.state = State(**saved)
            self._follow_journal()
            return
        for name in (TWEETS, GEOTAGGED, LOCATED, INCIDENT_TWEETS, _STAGING):
            if folder.files(name):
                raise TweetlocError(f"tweetloc: {folder.location}/{name} was not written by the Spark job: move it")
        folder.write(_STATE, json.dumps(asdict(self.state)).encode())

    def parts(self, table: str) -> list[str]:
        return [part for part in self.folder.files(table, ".parquet") if part != EMPTY_PART]

    def mark_stale(self, parts: Iterable[str]) -> None:
        self.state.stale = list(dict.fromkeys([*self.state.stale, *parts]))

    def emptiness(self, table: str, changes: Iterable[Change], empty: str | None) -> list[Change]:
        """Returns the change that gives a table its file without rows if and only if it will have no other."""
        parts = {f"{table}/{part}": True for part in self.parts(table)}
        parts |= {name: bool(new) for name, new in changes if name.startswith(f"{table}/utc_date=")}
        if any(parts.values()):
            return [(f"{table}/{EMPTY_PART}", None)]
        return [(f"{table}/{EMPTY_PART}", empty)] if empty else []

    def commit(self, changes: list[Change]) -> None:
        """Saves the state, and makes the changes in their order."""
        self.state.journal = changes
        self._save()
        self._follow_journal()

    def _save(self) -> None:
        self.folder.move(stage(self.folder, json.dumps(asdict(self.state)).encode()), _STATE)

    def _follow_journal(self) -> None:
        for name, staged in self.state.journal:
            if staged is None:
                self.folder.remove(name)
            elif self.folder.exists(staged):
                self.folder.move(staged, name)
        if self.state.journal:
            self.state.journal = []
            self._save()
        self.folder.remove(_STAGING)

    def copy(self, table: str, to: Path, columns: Sequence[str] | None = None) -> None:
        """Keeps a copy of a table, or of some columns, on the driver. Each file there has the time of its original."""
        originals = self.folder.infos(table, ".parquet")
        for copy in set(to.glob("*/*.parquet")) - {to / part for part in originals}:
            copy.unlink()

        def update(part: str) -> None:
            copy, modified = to / part, originals[part].mtime_ns
            if not copy.exists() or copy.stat().st_mtime_ns != modified:
                if columns:
                    self.folder.copy_columns(f"{table}/{part}", columns, copy)
                else:
                    self.folder.copy(f"{table}/{part}", Folder(str(to)), part)
                os.utime(copy, ns=(modified, modified))

        with ThreadPoolExecutor() as threads:
            list(threads.map(update, originals))
