"""How much of the tables' history stays on disk."""

import posixpath

from namerec_core.errors import NamerecError
from namerec_core.pipeline.runs import recorded
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.store import Store, each
from namerec_core.storage.files import delete_file, names_in
from namerec_core.storage.pins import read_pins
from namerec_core.storage.schemas import table_names

# Delta's defaults. The log must also outlast the versions that a running command has pinned.
_SHORTEST_LOG_HOURS, _CHECKPOINT_INTERVAL = 720, "10"
_COMPACTING = {
    "spark.databricks.delta.optimize.maxFileSize": str(128 << 20),
    "spark.databricks.delta.optimize.minFileSize": str(64 << 20),
    # The check protects concurrent writers, and the lock rules those out.
    "spark.databricks.delta.retentionDurationCheck.enabled": "false",
}


def compact(store: Store, keep_hours: int, settings: Settings, run_id: str) -> list[str]:
    """Join small files, and delete those that no version of the last `keep_hours` needs.

    Returns the tables that were left as they are, because readers are pinned to an older version of them.
    """
    pinned = sorted(read_pins(store.folder).versions)
    n_cores = str(store.spark.sparkContext.defaultParallelism)
    for key, value in (_COMPACTING | {"spark.sql.sources.parallelPartitionDiscovery.parallelism": n_cores}).items():
        store.spark.conf.set(key, value)

    def compact_table(table: str) -> None:
        if keep_hours:  # VACUUM goes by the table's properties, and ignores any threshold of its own but 0
            _keep_history(store, table, keep_hours)
        if not store.is_unwritten(table):
            store.delta(table).optimize().executeCompaction()
            store.delta(table).vacuum(None if keep_hours else 0)

    with recorded(store, run_id, "compact", settings):
        each(compact_table, (table for table in table_names() if table not in pinned))
    return pinned


def erase_history(store: Store, table: str) -> None:
    """Leave nothing of deleted rows. Beside the old files, the log has each one's lowest and highest values."""
    folder = f"{store.folder}/{table}"
    # VACUUM takes several Spark jobs to find these, though our tables have no folders to search.
    current = {posixpath.basename(file) for file in store.read(table).inputFiles()}
    for name in names_in(folder):
        if name.endswith((".parquet", ".crc")) and name.removeprefix(".").removesuffix(".crc") not in current:
            delete_file(f"{folder}/{name}")
    if store.is_unwritten(table):
        return
    store.set_properties(table, {"delta.checkpointInterval": "1"})
    checkpoint, log = f"{store.version(table):020}", f"{folder}/_delta_log"
    store.set_properties(table, {"delta.checkpointInterval": _CHECKPOINT_INTERVAL})
    names = sorted(names_in(log), key=lambda name: name.lstrip("."))
    if not any(name.startswith(f"{checkpoint}.checkpoint") for name in names):
        raise NamerecError(f"{log}: Delta wrote no checkpoint, so the old log has to stay; run the command again")
    for name in names:  # the oldest first, as in Delta's own clean-up
        if name.lstrip(".")[:20].isdecimal() and name.lstrip(".") < checkpoint:
            delete_file(f"{log}/{name}")


def _keep_history(store: Store, table: str, hours: int) -> None:
    wanted = {
        "delta.deletedFileRetentionDuration": f"interval {hours} hours",
        "delta.logRetentionDuration": f"interval {max(hours, _SHORTEST_LOG_HOURS)} hours",
    }
    if not wanted.items() <= store.delta(table).detail().collect()[0].properties.items():
        store.set_properties(table, wanted)
