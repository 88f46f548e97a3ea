"""Lists and streams files on any storage. Spark has no way to do that from a Python task, so pyarrow does."""

import functools
import os
import posixpath
from collections.abc import Sequence
from pathlib import Path

import pyarrow.parquet as pq
from pyarrow import NativeFile, fs


def resolve(location: str) -> tuple[fs.FileSystem, str]:
    """Returns the file system of a path or a URI, and the path there. As in Spark, a URI's path is taken as it is written."""
    scheme, is_uri, rest = location.partition("://")
    if not is_uri or scheme == "file":
        return fs.LocalFileSystem(), os.path.abspath(rest if is_uri else location)
    host, slash, path = rest.partition("/")
    system, root = _connect({"s3a": "s3"}.get(scheme, scheme), host)
    return system, root.rstrip("/") + (slash + path).rstrip("/")


@functools.cache
def _connect(scheme: str, host: str) -> tuple[fs.FileSystem, str]:
    system, root = fs.FileSystem.from_uri(f"{scheme}://{host}/")
    return system, root


class Folder:
    """A folder on any storage, whose files have names relative to it."""

    def __init__(self, location: str) -> None:
        self.location = location.rstrip("/")

    def _at(self, name: str) -> tuple[fs.FileSystem, str]:
        return resolve(f"{self.location}/{name}")

    def _make_room(self, name: str) -> tuple[fs.FileSystem, str]:
        system, path = self._at(name)
        system.create_dir(posixpath.dirname(path))
        return system, path

    def exists(self, name: str) -> bool:
        system, path = self._at(name)
        return bool(system.get_file_info(path).type != fs.FileType.NotFound)

    def infos(self, name: str, suffix: str = "") -> dict[str, fs.FileInfo]:
        """Lists the files anywhere under a name, relative to it."""
        system, path = self._at(name)
        found = system.get_file_info(fs.FileSelector(path, recursive=True, allow_not_found=True))
        start = len(path.rstrip("/")) + 1
        return {file.path[start:]: file for file in found if file.is_file and file.path.endswith(suffix)}

    def files(self, name: str, suffix: str = "") -> list[str]:
        return sorted(self.infos(name, suffix))

    def open(self, name: str) -> NativeFile:
        system, path = self._at(name)
        return system.open_input_file(path)

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return bytes(file.read())

    def write(self, name: str, content: bytes) -> None:
        system, path = self._make_room(name)
        with system.open_output_stream(path) as file:
            file.write(content)

    def copy(self, name: str, to: "Folder", new_name: str) -> None:
        """Copies a small file, such as a part."""
        to.write(new_name, self.read(name))

    def copy_columns(self, name: str, columns: Sequence[str], to: Path) -> None:
        """Copies some columns of a Parquet file, and fetches no others."""
        to.parent.mkdir(parents=True, exist_ok=True)
        with self.open(name) as file:
            table = pq.ParquetFile(file).read(columns, use_threads=False)
        pq.write_table(table.replace_schema_metadata(), to, use_dictionary=False)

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
