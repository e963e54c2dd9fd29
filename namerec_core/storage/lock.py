"""One writer at a time. A lock never outlives its holder for long, so nobody has to remove one."""

import fcntl
import os
import re
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from namerec_core.errors import NamerecError
from namerec_core.storage.files import delete_file, is_remote, read_small, stat, write_small

LOCK_FILE = "_lock"
_RENEW_SECONDS = 5.0
_EXPIRY_IN_RENEWALS = 12


@dataclass
class Lock:
    check: Callable[[], None] = lambda: None
    """To call before each write; it raises if the lock has been lost."""
    was_taken_over: bool = False
    """The last holder seemed dead, but may only have been stalled, with a commit still to come."""
    on_loss: Callable[[], None] = lambda: None
    """For the holder to set. Another thread calls it once the lock is found to be lost."""


def is_lock(location: str) -> bool:
    entry = stat(location)
    is_small = entry is not None and not entry.is_folder and entry.size < 1000
    with suppress(UnicodeDecodeError):
        return is_small and re.match(r"process \d+ on |$", read_small(location) or "") is not None
    return False


@contextmanager
def locked(tables: str, renew_seconds: float = _RENEW_SECONDS) -> Iterator[Lock]:
    holder = f"process {os.getpid()} on {socket.gethostname()}"
    if is_remote(tables):
        with _lease(tables, holder, renew_seconds) as lock:
            yield lock
        return
    Path(tables).mkdir(parents=True, exist_ok=True)
    with Path(tables, LOCK_FILE).open("a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _in_use(tables, Path(tables, LOCK_FILE).read_text()) from None
        file.truncate(0)
        print(holder, file=file, flush=True)
        yield Lock()


@contextmanager
def _lease(tables: str, holder: str, renew_seconds: float) -> Iterator[Lock]:
    """Object stores have no locks. The holder keeps rewriting a file; one that stays the same is dead.

    Watching for a change needs no agreement between clocks.
    """
    location, mine = f"{tables}/{LOCK_FILE}", f"{holder}\n{uuid.uuid4()}\n"
    seen = first_seen = read_small(location)
    for _ in range(_EXPIRY_IN_RENEWALS if first_seen else 0):
        time.sleep(renew_seconds)
        if (seen := read_small(location)) is None:
            break
        if seen != first_seen:
            raise _in_use(tables, seen)

    def check() -> None:
        if not (seen := read_small(location) or "another run").startswith(mine):
            raise _in_use(tables, seen)

    def renew() -> None:
        while not released.wait(renew_seconds):
            try:
                check()
                write_small(location, f"{mine}{time.time_ns()}")
            except NamerecError:
                lock.on_loss()
            except OSError:  # the next write's check tells whether it mattered
                continue

    lock = Lock(check, was_taken_over=bool(seen))
    write_small(location, mine)
    time.sleep(renew_seconds / 2)  # of two runs that start together, the later write wins
    check()
    released, renewer = threading.Event(), threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield lock
    finally:
        released.set()
        renewer.join()
        with suppress(OSError, NamerecError):
            check()
            delete_file(location)


def _in_use(tables: str, lock: str) -> NamerecError:
    holder = (lock.splitlines() or ["just starting"])[0]
    return NamerecError(f"{tables}: another run is writing these tables ({holder}); wait for it to end")
