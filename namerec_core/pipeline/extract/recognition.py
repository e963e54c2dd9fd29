"""Texts -> names, on the executors. A page is one row in; its chunks exist only in here."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pyspark import Accumulator
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from namerec_core.batching import batched
from namerec_core.errors import UsageError
from namerec_core.inference.bundles import AUTO
from namerec_core.inference.recognition import EXPLANATIONS, WORKER_CRASHED, Recognition
from namerec_core.names.name import Name, context
from namerec_core.pipeline.extract.worker_models import ModelSpec, find_names, ship_model
from namerec_core.pipeline.frames import map_rows
from namerec_core.pipeline.isolation import CrashedError, Guard
from namerec_core.pipeline.schemas import as_table
from namerec_core.pipeline.settings import Settings
from namerec_core.storage.config_files import checked
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row, ddl, list_of

_CHARACTERS_AT_ONCE = 1_000_000
_NAMES_IN_A_PART = 500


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
    results = recognize_pages(pages, ship_model(df.sparkSession, settings))
    failure = F.raise_error(F.concat_ws(": ", "doc_id", "detail"))
    mentions = F.when(F.col("status") == "rejected", failure).otherwise(F.col("mentions"))
    return as_table(results.select(F.inline(mentions)), "mentions")


def recognize_pages(pages: DataFrame, spec: ModelSpec, progress: Accumulator[int] | None = None) -> DataFrame:
    """Each page's columns of `extractions`, with lists of its names. Very many names come in several `part`s."""

    def results(rows: Iterator[Row]) -> Iterator[Row]:
        local = spec.for_this_task()
        with Guard(warm_up=partial(find_names, local, ["Jane Doe"], [""])) as guard:
            for batch in batched(rows, lambda row: len(row["text"]) + 100, _CHARACTERS_AT_ONCE):
                for page, found in zip(batch, _find(guard, local, batch), strict=True):
                    yield from name_rows(page, *found)
                    if progress is not None:
                        progress.add(page["weight"])

    lists = ", ".join(f"{table} {list_of(ddl(table))}" for table in ("mentions", "title_mentions"))
    return map_rows(pages, results, f"{ddl('extractions')}, detail string, part int, {lists}")


def name_rows(page: Row, recognition: Recognition, in_title: Sequence[Name]) -> Iterator[Row]:
    text, names = page["text"], recognition.names or []
    origin = {"doc_id": page["doc_id"], "url": page.get("url"), "text_hash": digest(text)}
    outcome = origin | {
        "status": recognition.status,
        "fallback_reason": recognition.problem,
        "detail": EXPLANATIONS.get(recognition.problem or ""),
        "n_mentions": len(names),
        "device": recognition.device,
    }

    def mention(name: Name, within: str) -> Row:
        mention_id = digest(f"{page['doc_id']} {within} {name.start_char} {name.end_char}")
        return origin | name.as_dict() | {"mention_id": mention_id}

    for part, start in enumerate(range(0, len(names) or 1, _NAMES_IN_A_PART)):
        some = names[start : start + _NAMES_IN_A_PART]
        yield outcome | {
            "part": part,
            "mentions": [mention(name, origin["text_hash"]) | {"context": context(text, name)} for name in some],
            "title_mentions": [] if part else [mention(name, f"title {page['title']}") for name in in_title],
        }


def _find(guard: Guard, spec: ModelSpec, pages: Sequence[Row]) -> list[tuple[Recognition, list[Name]]]:
    """After a crash, pages go one by one, so that the next crash names its cause."""
    if guard.is_isolating and len(pages) > 1:
        return [found for page in pages for found in _find(guard, spec, [page])]
    texts, titles = [page["text"] for page in pages], [page.get("title") or "" for page in pages]
    try:
        return guard.call(find_names, spec, texts, titles)
    except CrashedError:
        return [(Recognition(None, None, WORKER_CRASHED), [])]
