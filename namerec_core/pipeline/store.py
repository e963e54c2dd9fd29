"""The tables as DataFrames. Spark reads and writes their Parquet files, and a commit swaps old files for new."""

import math
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from namerec_core.pipeline.deleting import Deletion
from namerec_core.pipeline.frames import collected, from_driver
from namerec_core.pipeline.schemas import as_table, schema
from namerec_core.pipeline.scratch import Scratch, read_parquet
from namerec_core.storage.delta import DataFile
from namerec_core.storage.folder import TableFolder
from namerec_core.storage.lock import Lock
from namerec_core.storage.pins import read_pins
from namerec_core.storage.schemas import Row, ddl, table_names
from namerec_core.storage.table_format import WORK_FOLDER

T = TypeVar("T")

CRAWL_TABLES = ("pages", "fetches", "inputs", "file_urls", "rejects", "skipped", "removals")
FINDING_TABLES = ("page_claims", "extractions", "citations", "career_facts", "title_mentions", "mentions")
"""A row in one of the first two vouches for the page's rows in the others."""
GRAPH_TABLES = (
    *("people", "person_keys", "person_mentions", "person_identifiers", "possible_duplicates", "page_owners"),
    *("works", "authorships", "collaborations", "positions", "degrees", "advising", "changes"),
)
RESULT_TABLES = tuple(table for table in table_names() if table != "runs")

_TABLES_AT_ONCE = 3
_FILE_BYTES = 128 << 20


def each(function: Callable[[T], object], items: Iterable[T]) -> None:
    """Side by side, since planning and committing a small write keep only one core busy."""
    with ThreadPoolExecutor(_TABLES_AT_ONCE) as pool:
        list(pool.map(function, items))


class Store(TableFolder):
    def __init__(self, spark: SparkSession, folder: str, lock: Lock) -> None:
        super().__init__(folder, lock)
        self.spark, self.scratch = spark, Scratch(spark, f"{folder}/{WORK_FOLDER}")
        lock.on_loss = spark.sparkContext.cancelAllJobs

    def read(self, table: str) -> DataFrame:
        """As it is now, whatever is written later."""
        return self._read(table, self.tables[table].files())

    def as_seen(self, table: str) -> DataFrame:
        """As readers see it, which is without what this command, or one that died, has written."""
        return self._read(table, self.tables[table].files(read_pins(self.folder).versions.get(table)))

    def count(self, table: str) -> int:
        counts = [file.n_rows for file in self.tables[table].files()]
        return self.read(table).count() if None in counts else sum(filter(None, counts))

    def lookup(self, table: str, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
        return self.rows_with(self.read(table), column, values, columns) if values else []

    def rows_with(self, rows: DataFrame, column: str, values: Collection[str], columns: Sequence[str]) -> list[Row]:
        """The few that have one of the values in that column."""
        wanted = from_driver(self.spark, ({column: value} for value in values), f"{column} string")
        return collected(rows.join(F.broadcast(wanted), column, "left_semi").select(*columns))

    def rows(self, table: str, rows: Iterable[Row]) -> DataFrame:
        return from_driver(self.spark, rows, ddl(table))

    def replace(
        self, table: str, keys: DataFrame, rows: DataFrame | None = None, *, doc_ids: tuple[str, str] | None = None
    ) -> None:
        """In one commit, delete the rows that match one of `keys` and add `rows`. Doing it twice is harmless.

        Only the files that hold such a row are written again. `doc_ids` is the range that the keys lie in.
        """
        candidates = (file for file in self.tables[table].files() if not doc_ids or file.may_hold(*doc_ids))
        files = {self._location(table, file): file for file in candidates}
        with self._staging() as staged:
            deletion = Deletion({place: file.size for place, file in files.items()}, schema(table), keys, staged)
            added = [] if rows is None else staged.below("added").write(as_table(rows, table))
            self.tables[table].swap([files[place] for place in deletion.touched], [*deletion.rest(), *added])

    def drop_findings(self, pages: DataFrame) -> None:
        """What vouches for a page's findings goes before they do."""
        for tables in (FINDING_TABLES[:1], FINDING_TABLES[1:2], FINDING_TABLES[2:]):
            each(lambda table: self.replace(table, pages), tables)

    def append(self, table: str, rows: DataFrame) -> None:
        self._swap(table, [], rows)

    def overwrite(self, table: str, rows: DataFrame) -> None:
        self._swap(table, self.tables[table].files(), rows)

    def join_small_files(self, table: str) -> None:
        small = [file for file in self.tables[table].files() if file.size < _FILE_BYTES / 2]
        if len(small) > 1:
            rows, n_files = self._read(table, small), math.ceil(sum(file.size for file in small) / _FILE_BYTES)
            by_page = n_files > 1 and "doc_id" in rows.columns  # so that a slice can skip most files
            rows = rows.repartitionByRange(n_files, "doc_id") if by_page else rows.coalesce(n_files)
            self._swap(table, small, rows, changes_data=False)

    def _read(self, table: str, files: Sequence[DataFile]) -> DataFrame:
        return read_parquet(self.spark, [self._location(table, file) for file in files], schema(table))

    def _location(self, table: str, file: DataFile) -> str:
        return f"{self.folder}/{table}/{file.name}"

    def _swap(self, table: str, old: Sequence[DataFile], rows: DataFrame, *, changes_data: bool = True) -> None:
        with self._staging() as staged:
            self.tables[table].swap(old, staged.write(as_table(rows, table)), changes_data=changes_data)

    @contextmanager
    def _staging(self) -> Iterator[Scratch]:
        self.lock.check()
        yield (staged := self.scratch.below(f"staged-{uuid.uuid4().hex}"))
        staged.clear()
