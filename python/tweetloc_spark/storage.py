"""Streams whole files to and from storage. Spark has no way to do that from a Python task, so pyarrow does."""

import functools
import os
import posixpath
import re
from urllib.parse import unquote, urlsplit

from pyarrow import fs


def resolve(location: str) -> tuple[fs.FileSystem, str]:
    """Returns the file system of a path or a URI as Spark writes it, and the path there."""
    uri = urlsplit(location)
    if not uri.scheme:
        return fs.LocalFileSystem(), os.path.abspath(location)
    if uri.scheme == "file":
        return fs.LocalFileSystem(), unquote(uri.path)
    system, root = _connect({"s3a": "s3"}.get(uri.scheme, uri.scheme), uri.netloc)
    return system, root.rstrip("/") + unquote(uri.path)


@functools.cache
def _connect(scheme: str, host: str) -> tuple[fs.FileSystem, str]:
    system, root = fs.FileSystem.from_uri(f"{scheme}://{host}/")
    return system, root


class Folder:
    """A folder on any storage, whose files have names relative to it."""

    def __init__(self, location: str) -> None:
        self.location = location.rstrip("/")

    def _at(self, name: str) -> tuple[fs.FileSystem, str]:
        system, root = resolve(self.location)
        return system, f"{root}/{name}"

    def _make_room(self, name: str) -> tuple[fs.FileSystem, str]:
        system, path = self._at(name)
        system.create_dir(posixpath.dirname(path))
        return system, path

    def for_spark(self, name: str) -> str:
        """Returns a path that Spark takes neither for a glob nor for one on its default file system."""
        prefix = "" if urlsplit(self.location).scheme else "file://"
        return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", f"{prefix}{self.location}/{name}")

    def exists(self, name: str) -> bool:
        system, path = self._at(name)
        return bool(system.get_file_info(path).type != fs.FileType.NotFound)

    def files(self, name: str, suffix: str = "") -> list[str]:
        """Lists the files anywhere under a name, relative to it."""
        system, path = self._at(name)
        found = system.get_file_info(fs.FileSelector(path, recursive=True, allow_not_found=True))
        return sorted(file.path[len(path) + 1 :] for file in found if file.is_file and file.path.endswith(suffix))

    def read(self, name: str) -> bytes:
        system, path = self._at(name)
        with system.open_input_stream(path) as file:
            return bytes(file.read())

    def write(self, name: str, content: bytes) -> None:
        system, path = self._make_room(name)
        with system.open_output_stream(path) as file:
            file.write(content)

    def copy(self, name: str, to: "Folder", new_name: str) -> None:
        """Copies a small file, such as a part."""
        to.write(new_name, self.read(name))

    def move(self, name: str, new_name: str) -> None:
        system, path = self._make_room(new_name)
        system.move(self._at(name)[1], path)

    def remove(self, name: str) -> None:
        """Removes a file or a folder, if there is one."""
        system, path = self._at(name)
        kind = system.get_file_info(path).type
        if kind == fs.FileType.Directory:
            system.delete_dir(path)
        elif kind == fs.FileType.File:
            system.delete_file(path)
