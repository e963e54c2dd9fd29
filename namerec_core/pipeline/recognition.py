"""The pandas UDF: texts -> names. A page is one row in; its chunks exist only in here."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.batching import batched
from namerec_core.errors import UsageError
from namerec_core.inference.bundles import AUTO
from namerec_core.inference.recognition import EXPLANATIONS, WORKER_CRASHED, Reading
from namerec_core.names.name import context
from namerec_core.pipeline.frames import Row, map_rows
from namerec_core.pipeline.isolation import CrashedError, Guard
from namerec_core.pipeline.schemas import as_table, ddl
from namerec_core.pipeline.settings import Settings
from namerec_core.pipeline.worker_models import ModelSpec, read_texts, ship_model
from namerec_core.storage.config_files import checked
from namerec_core.storage.ids import digest

_OUTCOME = "status string, fallback_reason string, detail string, n_mentions int, device string"
_CHARACTERS_AT_ONCE = 1_000_000


def extract_names(
    df: DataFrame, id_column: str = "id", text_column: str = "text", *, model: str | Path = AUTO, device: str = "auto"
) -> DataFrame:
    """The names in a column of texts, with the columns of `mentions`.

    `doc_id` is the id as a string; `url` and `run_id` are null. A null text has no names. The result
    is lazy like any DataFrame, so cache or write it if you use it twice. The job fails on a text that
    no model could read, as there is no `rejects` table to put it in.
    """
    for column in (id_column, text_column):
        if column.lower() not in map(str.lower, df.columns):
            raise UsageError(f"the DataFrame has no column {column!r}; it has {', '.join(df.columns)}")
    ids, texts = (F.col("`" + column.replace("`", "``") + "`").cast("string") for column in (id_column, text_column))
    settings = checked(Settings, {"model": str(model), "device": device}, source="extract_names")
    pages = df.select(ids.alias("doc_id"), texts.alias("text")).where(F.col("text").isNotNull())
    results = read_pages(pages, ship_model(df.sparkSession, settings))
    failure = F.raise_error(F.concat_ws(": ", "doc_id", "detail"))
    return as_table(
        results.where(F.when(F.col("status") == "rejected", failure).otherwise(F.col("status").isNull())), "mentions"
    )


def read_pages(pages: DataFrame, spec: ModelSpec, progress: Accumulator[int] | None = None) -> DataFrame:
    """For each page its mentions, and one more row, the only one with a `status`, that says how it went."""

    def results(rows: Iterator[Row]) -> Iterator[Row]:
        local = spec.for_this_task()
        with Guard(warm_up=partial(read_texts, local, ["Jane Doe"])) as guard:
            for batch in batched(rows, lambda row: len(row["text"]) + 100, _CHARACTERS_AT_ONCE):
                for page, reading in zip(batch, _read(guard, local, [row["text"] for row in batch]), strict=True):
                    yield from _result_rows(page, reading)
                    if progress is not None:
                        progress.add(page["weight"])

    return map_rows(pages, results, f"{ddl('mentions')}, {_OUTCOME}")


def _read(guard: Guard, spec: ModelSpec, texts: Sequence[str]) -> list[Reading]:
    """After a crash, pages go one by one, so that the next crash names its cause."""
    if guard.is_isolating and len(texts) > 1:
        return [reading for text in texts for reading in _read(guard, spec, [text])]
    try:
        return guard.call(read_texts, spec, texts)
    except CrashedError:
        return [Reading(None, None, WORKER_CRASHED)]


def _result_rows(page: Row, reading: Reading) -> Iterator[Row]:
    text, names = page["text"], reading.names or []
    origin = {"doc_id": page["doc_id"], "url": page.get("url"), "text_hash": digest(text)}
    for name in names:
        mention_id = digest(f"{origin['doc_id']} {origin['text_hash']} {name.start_char} {name.end_char}")
        yield origin | name.as_dict() | {"mention_id": mention_id, "context": context(text, name)}
    yield origin | {
        "status": reading.status,
        "fallback_reason": reading.problem,
        "detail": EXPLANATIONS.get(reading.problem or ""),
        "n_mentions": len(names),
        "device": reading.device,
    }
