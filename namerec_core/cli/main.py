import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from namerec_core.cli.arguments import parse_arguments
from namerec_core.errors import NamerecError, UsageError

FAILED, WRONG_USAGE = 1, 2
_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    if argv is None:  # the process is ours
        _collect_garbage_rarely()
    arguments = parse_arguments(argv)
    module, function = arguments.handler.split(":")
    try:
        status: int = getattr(import_module(f"namerec_core.cli.{module}"), function)(arguments) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (NamerecError, OSError) as error:
        print(f"namerec: {error}", file=sys.stderr)
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        print("namerec: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    return status


def _collect_garbage_rarely() -> None:
    """Importing torch makes objects that all stay in use. Searching them, then and at exit, takes about a second."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
