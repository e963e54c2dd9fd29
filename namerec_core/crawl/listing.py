"""The inputs that a user names -> the files in them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from namerec_core.errors import UsageError
from namerec_core.storage.files import FAULTS_OF_ONE_FILE, Entry, absolute, children, is_remote, stat

_WILDCARD = re.compile(r"[*?[]")
# What crawlers and other tools leave beside the pages.
_HOUSEKEEPING = {".git", ".hg", ".svn", "hts-cache", "_delta_log", "_temporary", "__MACOSX"}


@dataclass(frozen=True)
class Branch:
    """A file or folder still to be walked."""

    entry: Entry
    root: str
    """URLs are paths below this folder."""
    glob_root: str = ""
    glob: tuple[str, ...] = ()
    """What a path below `glob_root` must match, one item a level."""


def resolve_inputs(inputs: Sequence[str]) -> list[Branch]:
    branches = list(map(_resolve, inputs))
    # Inputs of one disk or bucket are told apart by their paths below a common parent.
    folders: dict[str, list[str]] = {}
    for branch in branches:
        store, path = _store_and_path(branch.root)
        folders.setdefault(store, []).append(path)
    roots = {store: (store + posixpath.commonpath(paths)).rstrip("/") for store, paths in folders.items()}
    return [replace(branch, root=roots[_store_and_path(branch.root)[0]]) for branch in branches]


def descend(branch: Branch, *, exclude: str) -> Iterator[Branch]:
    """One level down. A file stays as it is; a folder that cannot be listed becomes a file with a `problem`."""
    if not branch.entry.is_folder:
        yield branch
        return
    try:
        for child in children(branch.entry.location):
            parts = child.location[len(branch.glob_root) :].strip("/").split("/")
            is_wanted = child.location != exclude and parts[-1] not in _HOUSEKEEPING
            if is_wanted and _matches(branch.glob, parts, is_folder=child.is_folder):
                yield replace(branch, entry=child)
    except OSError as error:
        if error.errno not in FAULTS_OF_ONE_FILE:
            raise
        yield Branch(replace(branch.entry, is_folder=False, problem=error.strerror or str(error)), branch.root)


def walk(branch: Branch, *, exclude: str) -> Iterator[Branch]:
    """The files."""
    if branch.entry.is_folder:
        for child in descend(branch, exclude=exclude):
            yield from walk(child, exclude=exclude)
    else:
        yield branch


def _resolve(given: str) -> Branch:
    location = absolute(given)
    pattern: tuple[str, ...] = ()
    try:
        # A name that exists is taken as it is, brackets and all.
        while (entry := stat(location)) is None and _WILDCARD.search(location):
            location, last = posixpath.split(location)
            pattern = (last, *pattern)
    except OSError as error:
        raise UsageError(f"{given}: cannot be read: {error.strerror or error}") from error
    if entry is None or (pattern and not entry.is_folder):
        raise UsageError(f"{given}: no such file or folder")
    return Branch(entry, location if entry.is_folder else posixpath.dirname(location), location, pattern)


def _matches(pattern: Sequence[str], parts: Sequence[str], *, is_folder: bool) -> bool:
    """Whether a path is in a glob's match or, for a folder, may lead to one."""
    if not pattern or not parts:
        return not pattern or is_folder
    if pattern[0] == "**":
        return any(_matches(pattern[1:], parts[n:], is_folder=is_folder) for n in range(len(parts) + 1))
    return fnmatchcase(parts[0], pattern[0]) and _matches(pattern[1:], parts[1:], is_folder=is_folder)


def _store_and_path(location: str) -> tuple[str, str]:
    store = "/".join(location.split("/")[:3]) if is_remote(location) else ""
    return store, location[len(store) :] or "/"
