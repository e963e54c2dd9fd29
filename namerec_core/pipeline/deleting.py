"""Parquet files cannot be changed, so deleting a row means copying the rest of its file."""

import uuid
from collections.abc import Iterator, Mapping

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from namerec_core.pipeline.scratch import Scratch, read_parquet
from namerec_core.storage.column_types import arrow_schema
from namerec_core.storage.files import filesystem

# Up to here the driver streams the files through Arrow, which copies them many times as fast as Spark does.
_MOST_BYTES, _MOST_KEYS = 512 << 20, 200_000
_BATCH_BYTES, _MOST_BATCH_ROWS = 8 << 20, 65_536


class Deletion:
    """Of the rows that match one of `keys`. It changes no file: the caller puts `rest()` in the place of `touched`."""

    def __init__(self, sizes: Mapping[str, int], schema: StructType, keys: DataFrame, scratch: Scratch) -> None:
        """`sizes` has the files that may hold such a row, each with its bytes."""
        self._schema, self._keys, self._scratch = schema, keys, scratch
        self._matches: dict[str, pa.ChunkedArray] = {}
        self.touched: list[str] = []
        if not sizes:
            return
        if sum(sizes.values()) <= _MOST_BYTES and len(few := keys.limit(_MOST_KEYS + 1).toPandas()) <= _MOST_KEYS:
            wanted = _joined(pa.Table.from_pandas(few, pa.schema(dict.fromkeys(keys.columns, pa.string())), False))
            found = {file: _joined(self._dataset(file).to_table(keys.columns)) for file in sizes}
            matches = {file: pc.is_in(own, wanted, skip_nulls=True) for file, own in found.items()}
            self._matches = {file: own for file, own in matches.items() if pc.any(own).as_py()}
            self.touched = list(self._matches)
        else:
            placed = read_parquet(keys.sparkSession, list(sizes), schema).select(*keys.columns, "_metadata.file_name")
            holding = placed.join(keys, keys.columns, "left_semi").select("file_name").distinct()
            names = {row.file_name for row in holding.collect()}
            self.touched = [file for file in sizes if file.rpartition("/")[2] in names]

    def rest(self) -> list[str]:
        """New files with the other rows."""
        return self._copied(matching=False)

    def deleted(self) -> list[str]:
        return self._copied(matching=True)

    def _copied(self, *, matching: bool) -> list[str]:
        if not self.touched:
            return []
        scratch = self._scratch.below(uuid.uuid4().hex)
        if not self._matches:
            rows = read_parquet(self._keys.sparkSession, self.touched, self._schema)
            chosen = rows.join(self._keys, self._keys.columns, "left_semi" if matching else "left_anti")
            return scratch.write(chosen.select(rows.columns))
        system, path = filesystem(location := scratch.new_file())
        with pq.ParquetWriter(path, self._arrow_schema, system, compression="zstd", compression_level=3) as writer:
            for file, matches in self._matches.items():
                for rows, own in self._batches(file, matches):
                    if chosen := rows.filter(own if matching else pc.invert(own)):
                        writer.write_batch(chosen)
        return [location]

    def _batches(self, file: str, matches: pa.ChunkedArray) -> Iterator[tuple[pa.RecordBatch, pa.Array]]:
        dataset, start = self._dataset(file), 0
        n_bytes = sum(group.total_byte_size for part in dataset.get_fragments() for group in part.row_groups)
        size = max(1, min(_MOST_BATCH_ROWS, len(matches) * _BATCH_BYTES // n_bytes))
        for rows in dataset.to_batches(batch_size=size, batch_readahead=1):
            yield rows, matches.slice(start, len(rows)).combine_chunks()
            start += len(rows)

    def _dataset(self, file: str) -> ds.Dataset:
        system, path = filesystem(file)
        return ds.dataset([path], self._arrow_schema, filesystem=system)

    @property
    def _arrow_schema(self) -> pa.Schema:
        return arrow_schema(", ".join(field.simpleString() for field in self._schema))


def _joined(keys: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*keys.columns, "\0")
