"""How much of the tables' history stays on disk."""

from namerec_core.pipeline.runs import recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store, each
from namerec_core.storage.delta import Table
from namerec_core.storage.files import delete_file, names_in
from namerec_core.storage.pins import read_pins
from namerec_core.storage.schemas import table_names

# Delta's default. The log must also outlast the versions that a running command has pinned.
_SHORTEST_LOG_HOURS = 720


def compact(store: Store, keep_hours: int, settings: Settings, run_id: str) -> list[str]:
    """Join small files, and delete those that no version of the last `keep_hours` needs.

    Returns the tables that were left as they are, because readers are pinned to an older version of them.
    """
    pinned = sorted(read_pins(store.folder).versions)
    retention = {
        "delta.deletedFileRetentionDuration": f"interval {keep_hours} hours",
        "delta.logRetentionDuration": f"interval {max(keep_hours, _SHORTEST_LOG_HOURS)} hours",
    }

    def compact_table(table: str) -> None:
        if keep_hours:  # else a checkpoint would forget when a file was removed
            store.tables[table].set_properties(retention)
        store.join_small_files(table)
        store.tables[table].vacuum(keep_hours)

    with recorded(store, run_id, "compact", settings):
        each(compact_table, (table for table in table_names() if table not in pinned))
    return pinned


def erase_history(table: Table) -> None:
    """Leave nothing of deleted rows. Beside the old files, the log has each one's lowest and highest values."""
    current, log = {file.name for file in table.files()}, f"{table.location}/_delta_log"
    for name in names_in(table.location):
        if name.endswith(".parquet") and name not in current:
            delete_file(f"{table.location}/{name}")
    table.fence()  # a commit that tells of no file
    table.checkpoint()
    for name in sorted(names_in(log)):  # the oldest first, as in Delta's own clean-up
        if name[:20].isdecimal() and int(name[:20]) < table.version:
            delete_file(f"{log}/{name}")
