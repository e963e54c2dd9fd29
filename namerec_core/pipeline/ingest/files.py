"""Inputs -> files -> splits, all in tasks: the driver never holds a list of the files."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyspark.sql import DataFrame, SparkSession

from namerec_core.crawl.file_urls import FileUrls
from namerec_core.crawl.listing import Branch, descend, walk
from namerec_core.crawl.readers import Split, splits_of
from namerec_core.crawl.records import INGEST_VERSION
from namerec_core.document.limits import Limits
from namerec_core.pipeline.cores import cores_at_most
from namerec_core.pipeline.frames import from_driver, map_rows
from namerec_core.storage.files import Entry, printable
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row

# Paths are binary, since a file's name need not be UTF-8.
_ENTRY = "struct<location:binary,is_folder:boolean,size:long,modified_ns:long,version:string,problem:string>"
_BRANCHES = f"entry {_ENTRY}, root binary, glob_root binary, glob array<binary>"
_FILES = f"source string, version string, entry {_ENTRY}, url string"
SPLITS = f"split_id string, weight long, start long, end long, {_FILES}"
_BYTES_TO_OPEN_A_FILE = 10_000


def list_files(
    spark: SparkSession, inputs: Sequence[Branch], urls: FileUrls, limits: Limits, *, exclude: str
) -> DataFrame:
    """A file's `version` changes with anything that could change its records."""

    def top_level(rows: Iterator[Row]) -> Iterator[Row]:
        return (_branch_row(child) for row in rows for child in descend(_branch_from(row), exclude=exclude))

    def files(rows: Iterator[Row]) -> Iterator[Row]:
        for file in (file for row in rows for file in walk(_branch_from(row), exclude=exclude)):
            source, url = printable(file.entry.location), urls.of(file.entry.location, file.root)
            version = digest(f"{source} {url} {file.entry.version} {limits} {INGEST_VERSION}")
            yield {"source": source, "version": version, "entry": _entry_row(file.entry), "url": url}

    branches = map_rows(from_driver(spark, map(_branch_row, inputs), _BRANCHES), top_level, _BRANCHES)
    # Inputs may overlap, as a folder and a glob in it do.
    return map_rows(branches.repartition(cores_at_most(spark)), files, _FILES).dropDuplicates(["source"])


def cut_into_splits(files: DataFrame, split_bytes: int, limits: Limits) -> DataFrame:
    def splits(rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            found = splits_of(_entry_from(row["entry"]), row["url"], split_bytes, limits)
            yield from (split_row(split, row["version"]) for split in found)

    return map_rows(files.repartition(cores_at_most(files.sparkSession)), splits, SPLITS)


def split_row(split: Split, version: str) -> Row:
    return {
        "split_id": digest(f"{version} {split.start} {split.end}"),
        "weight": split.end - split.start + _BYTES_TO_OPEN_A_FILE,
        "start": split.start,
        "end": split.end,
        "source": printable(split.file.location),
        "version": version,
        "entry": _entry_row(split.file),
        "url": split.url,
    }


def split_from(row: Row) -> Split:
    return Split(_entry_from(row["entry"]), row["url"], row["start"], row["end"])


def _entry_row(entry: Entry) -> Row:
    return vars(entry) | {"location": os.fsencode(entry.location)}


def _entry_from(row: Row) -> Entry:
    return replace(Entry(**row), location=os.fsdecode(row["location"]))


def _branch_row(branch: Branch) -> Row:
    root, glob_root, *glob = map(os.fsencode, (branch.root, branch.glob_root, *branch.glob))
    return {"entry": _entry_row(branch.entry), "root": root, "glob_root": glob_root, "glob": glob}


def _branch_from(row: Row) -> Branch:
    root, glob_root, *glob = map(os.fsdecode, (row["root"], row["glob_root"], *row["glob"]))
    return Branch(_entry_from(row["entry"]), root, glob_root, tuple(glob))
