"""Pages in the FinegrainedName format."""

import json
from pathlib import Path

from namerec_core.crawl.formats import format_by_name
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.errors import UsageError
from namerec_core.names.finegrained import decode_text, parse_annotation
from namerec_core.names.labelling import LabelledText
from namerec_core.training.corpora.files import read_files


def read_labelled_pages(path: Path) -> list[LabelledText]:
    """Every `<id>.txt` that has an `<id>.json` beside it, in a folder or a tar archive."""
    return [page for _, page in named_pages(path)]


def named_pages(path: Path) -> list[tuple[str, LabelledText]]:
    """Each with its id."""
    files = dict(read_files(path, ".txt", ".json"))
    pages = []
    for name in sorted(name for name in files if name.endswith(".json")):
        text_name = name.removesuffix(".json") + ".txt"
        if text_name not in files:
            raise UsageError(f"{name}: its text, {Path(text_name).name}, is missing")
        try:
            pages.append((Path(name).stem, parse_annotation(decode_text(files[text_name]), files[name])))
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from error
    if not pages:
        raise UsageError(f"{path}: no labelled pages; each needs an <id>.txt and an <id>.json")
    return pages


def read_unlabelled_pages(path: Path, labelled: Path) -> list[str]:
    """The texts of HTML and text files, except those of a site that the labelled data has in dev or test."""
    sites = {source["site"] for source in _sources(labelled) if source["split"] in ("dev", "test")}
    held_out = {x.get("id") or f"{path}/{x['page']}" for x in _sources(path) if x.get("site", x.get("repo")) in sites}
    return [
        parse_page(content, format_by_name(name) or "text/plain", Limits())[0].text
        for name, content in sorted(read_files(path, ".html", ".txt"))
        if content and held_out.isdisjoint((name, Path(name).stem))
    ]


def _sources(path: Path) -> list[dict[str, str]]:
    index = path.with_name("sources.jsonl")
    return list(map(json.loads, index.read_bytes().splitlines())) if index.exists() else []
