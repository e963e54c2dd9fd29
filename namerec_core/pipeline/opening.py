"""From a folder to a `Store`: checked, locked, with Spark started and the tables in today's format."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException

from namerec_core.errors import NamerecError, UsageError
from namerec_core.pipeline.migration import migrate
from namerec_core.pipeline.session import start_spark
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store
from namerec_core.storage.files import absolute, stat
from namerec_core.storage.folder import writing_to
from namerec_core.storage.table_format import TABLE_FORMAT, check_format, check_no_clash


@contextmanager
def opened(
    tables: str, settings: Settings, run_id: str, *, as_one: Iterable[str], must_exist: bool, verbose: bool
) -> Iterator[Store]:
    """Readers see all changes to the tables `as_one` at the end, or none."""
    folder = absolute(tables)
    if not tables or ((entry := stat(folder)) and not entry.is_folder):
        raise UsageError(f"{tables!r} is no folder, so it cannot hold the tables")
    check_format(folder, must_exist=must_exist)
    check_no_clash(folder)
    with writing_to(folder) as lock:
        try:
            store = Store(start_spark(folder, verbose=verbose), folder, lock)
            with store.unseen(as_one):
                if store.stored_format < TABLE_FORMAT:
                    print(f"Migrating {folder} to table format {TABLE_FORMAT} (once)", file=sys.stderr, flush=True)
                    migrate(store, settings, run_id)
                yield store
        except (Py4JError, PySparkException) as error:
            lock.check()
            if verbose:
                raise
            advice = "The same command goes on from the last commit; --verbose shows more"
            raise NamerecError(f"Spark failed: {_cause(error)}. {advice}") from error


def _cause(error: Exception) -> str:
    """The innermost message of a Python or Java traceback."""
    causes = re.findall(r"(?m)^(?:: |Caused by: )?[\w.$]+(?:Error|Exception): (.+)", str(error))
    return str(causes[-1] if causes else str(error).strip().partition("\n")[0])[:400].rstrip(".")
