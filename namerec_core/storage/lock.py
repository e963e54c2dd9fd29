"""One writer at a time. A lock never outlives its holder for long, so nobody has to remove one."""

import fcntl
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from namerec_core.errors import NamerecError
from namerec_core.storage.files import filesystem, is_remote, read_small, write_small

LOCK_FILE = "_lock"
_RENEW_SECONDS = 5.0
_EXPIRY_IN_RENEWALS = 12


@contextmanager
def locked(tables: str, renew_seconds: float = _RENEW_SECONDS) -> Iterator[Callable[[], None]]:
    """Gives a function to call before each write; it raises if the lock has been lost."""
    holder = f"process {os.getpid()} on {socket.gethostname()}"
    if is_remote(tables):
        with _lease(tables, holder, renew_seconds) as check:
            yield check
        return
    Path(tables).mkdir(parents=True, exist_ok=True)
    with Path(tables, LOCK_FILE).open("a+") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise _in_use(tables, Path(tables, LOCK_FILE).read_text()) from None
        file.truncate(0)
        print(holder, file=file, flush=True)
        yield lambda: None


@contextmanager
def _lease(tables: str, holder: str, renew_seconds: float) -> Iterator[Callable[[], None]]:
    """Object stores have no locks. The holder keeps rewriting a file; one that stays the same is dead.

    Watching for a change needs no agreement between clocks.
    """
    location, mine = f"{tables}/{LOCK_FILE}", f"{holder}\n{uuid.uuid4()}\n"
    first_seen = read_small(location)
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
            with suppress(OSError, NamerecError):  # the next write's check tells whether it mattered
                check()
                write_small(location, f"{mine}{time.time_ns()}")

    write_small(location, mine)
    time.sleep(renew_seconds / 2)  # of two runs that start together, the later write wins
    check()
    released, renewer = threading.Event(), threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        yield check
    finally:
        released.set()
        renewer.join()
        with suppress(OSError, NamerecError):
            check()
            system, path = filesystem(location)
            system.delete_file(path)


def _in_use(tables: str, lock: str) -> NamerecError:
    holder = (lock.splitlines() or ["just starting"])[0]
    return NamerecError(f"{tables}: another run is writing these tables ({holder}); wait for it to end")
