"""Finds the dumps that paths, folders and globs stand for, on any storage."""

import json
import re
from dataclasses import dataclass

from pyarrow import fs

from tweetloc_spark.binary import Binary
from tweetloc_spark.storage import Folder, resolve


@dataclass(frozen=True)
class Dump:
    location: str
    size: int
    modified: int

    def name_in(self, message: str) -> str:
        """The binary is given a dump through a pipe, and so cannot name it."""
        return message.replace("standard input", self.location, 1)


def _dump(location: str, info: fs.FileInfo) -> Dump:
    return Dump(location, info.size or 0, info.mtime_ns or 0)


def look_up(location: str) -> Dump:
    """If the file is missing, it is for its reader to say so."""
    system, path = resolve(location)
    try:
        return _dump(location, system.get_file_info(path))
    except OSError:
        return Dump(location, 0, 0)


def list_dumps(binary: Binary, pattern: str) -> list[Dump]:
    """Returns the files in order of name. An object store has no empty folders, so one that ends in "/" may be missing."""
    system, path = resolve(pattern)
    info = system.get_file_info(path)
    if info.is_file:
        return [_dump(pattern, info)]
    base, glob = pattern, ""
    if info.type == fs.FileType.NotFound:
        if found := re.search(r"[^/]*[*?\[{].*", pattern):
            base, glob = pattern[: found.start()], found[0]
        elif not pattern.endswith("/"):
            raise FileNotFoundError(f"{pattern}: no such file or folder")
    folder = Folder(base)
    files, options = folder.infos(""), [f"--glob={glob}"] if glob else []
    names = binary.call(["cluster", "select", *options], lambda stdin: stdin.write(json.dumps(list(files)).encode()))
    return [_dump(f"{folder.location}/{name}", files[name]) for name in json.loads(names) or []]
