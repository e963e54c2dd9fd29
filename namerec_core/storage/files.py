"""Local disks and object stores, behind paths and URIs. Reading a local file does not load pyarrow."""

import errno
import io
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import TYPE_CHECKING, BinaryIO
from urllib.parse import unquote

from namerec_core.errors import UsageError

if TYPE_CHECKING:
    from pyarrow import fs

FAULTS_OF_ONE_FILE = (errno.ENOENT, errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENOTDIR, errno.ENAMETOOLONG)
"""Any other error may pass, so it fails the task, which is then tried again."""

_URI = re.compile(r"([a-z][a-z0-9+.-]*://[^/]*)(.*)", re.DOTALL)
_OBJECT_STORES = ("s3", "gcs", "abfs")
_REMOTE_BUFFER_BYTES = 1 << 20


@dataclass(frozen=True)
class Entry:
    location: str
    is_folder: bool
    size: int = 0
    modified_ns: int = 0
    version: str = ""
    """Changes when the file does."""
    problem: str = ""
    """Why a folder could not be listed."""


def is_remote(location: str) -> bool:
    return _URI.match(location) is not None


def absolute(location: str | os.PathLike[str]) -> str:
    """A URI without a final slash, or an absolute local path."""
    location = os.fspath(location)
    if location.startswith("file:"):
        location = unquote(re.sub(r"^file:(?://[^/]*)?", "", location))
    # Not `resolve`: the name of a symbolic link is part of a page's URL.
    return location.rstrip("/") if is_remote(location) else os.path.normpath(Path(location).absolute())


def printable(path: str) -> str:
    """A file name may hold bytes that are not UTF-8; a table may not."""
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def filesystem(location: str) -> tuple["fs.FileSystem", str]:
    """The file system that holds a location, and the path in it."""
    from pyarrow import fs

    if not (uri := _URI.match(location)):
        return fs.LocalFileSystem(), location
    system, root = _remote_filesystem(uri[1])
    return system, root + uri[2]


def stat(location: str) -> Entry | None:
    if is_remote(location):
        system, path = filesystem(location)
        info = system.get_file_info(path)
        return None if info.type.name == "NotFound" else _remote_entry(location, info)
    try:
        status = Path(location).stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    size = status.st_size if S_ISREG(status.st_mode) else 0
    # The change time also moves when a copy keeps the size and the modification time.
    version = f"{size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return Entry(location, S_ISDIR(status.st_mode), size, status.st_mtime_ns, version)


def children(folder: str) -> Iterator[Entry]:
    if is_remote(folder):
        from pyarrow import fs

        system, path = filesystem(folder)
        for info in system.get_file_info(fs.FileSelector(path)):
            yield _remote_entry(f"{folder}/{info.base_name}", info)
        return
    with os.scandir(folder) as found:
        for child in found:
            try:
                if not (child.is_symlink() and Path(folder).resolve().is_relative_to(Path(child).resolve())):
                    yield stat(child.path) or Entry(child.path, is_folder=False)
            except (OSError, RuntimeError):  # opening it will fail too, and say why
                yield Entry(child.path, is_folder=False)


def open_file(location: str) -> BinaryIO:
    if is_remote(location):
        system, path = filesystem(location)
        return io.BufferedReader(system.open_input_file(path), _REMOTE_BUFFER_BYTES)
    if Path(location).exists() and not Path(location).is_file():
        return io.BytesIO()  # a pipe or a device would never end
    return Path(location).open("rb")


def read_small(location: str) -> str | None:
    try:
        with open_file(location) as file:
            return file.read().decode()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_small(location: str, text: str) -> None:
    """A reader sees the old content or the new. An object store does that by itself."""
    system, path = filesystem(location)
    unfinished = path if system.type_name in _OBJECT_STORES else f"{path}.partial"
    with system.open_output_stream(unfinished) as file:
        file.write(text.encode())
    if unfinished != path:
        system.move(unfinished, path)


def move(location: str, folder: str) -> str:
    """Into a folder on the same file system. Returns where the file then is."""
    (system, path), name = filesystem(folder), posixpath.basename(location)
    system.create_dir(path)
    system.move(filesystem(location)[1], f"{path}/{name}")
    return f"{folder}/{name}"


def delete_file(location: str) -> None:
    system, path = filesystem(location)
    with suppress(FileNotFoundError):
        system.delete_file(path)


def names_in(folder: str) -> list[str]:
    entry = stat(folder)
    if not (entry and entry.is_folder):
        return []
    if is_remote(folder):
        return [posixpath.basename(child.location) for child in children(folder)]
    return [child.name for child in Path(folder).iterdir()]


@cache
def _remote_filesystem(root: str) -> tuple["fs.FileSystem", str]:
    from pyarrow import ArrowException, fs

    try:
        if root.startswith("hdfs:"):
            from namerec_core.storage.hdfs import hdfs

            return hdfs(root), ""
        system, path = fs.FileSystem.from_uri(re.sub(r"^s3[an]:", "s3:", root))
    except (ArrowException, OSError) as error:
        raise UsageError(f"{root}: cannot be opened: {str(error).splitlines()[0]}") from error
    return system, path.rstrip("/")


def _remote_entry(location: str, info: "fs.FileInfo") -> Entry:
    size, modified = info.size or 0, info.mtime_ns or 0
    return Entry(location, info.type.name == "Directory", size, modified, f"{size} {modified}")
