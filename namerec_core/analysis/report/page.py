"""Puts the data, the style and the scripts into one HTML file."""

import gzip
import shlex
from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files

from namerec_core.analysis.html import render
from namerec_core.analysis.query import open_tables
from namerec_core.analysis.report import gathering
from namerec_core.analysis.tables import Tables
from namerec_core.storage.ids import digest

# They become one module, so each may use what the others define.
_SCRIPTS = "elements data addresses choices controls lists graph works people sites matches crawl overview saving app"


def report(folder: str, limits: gathering.Limits) -> str:
    stored = Tables(folder)
    with open_tables(folder) as tables:
        gathering.define_views(tables, limits)
        summary = gathering.summary(tables)
        blocks = {name: _packed(block) for name, block in gathering.blocks(tables)}
    summary |= {
        "tables": folder,
        "tables_key": digest(f"{stored.folder} {summary['counts']['first_run']}"),
        "command": f"namerec graph {shlex.quote(folder)} --corrections corrections.csv",
        "made_at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M"),
        "has_graph": stored.has_graph,
        "records_in_a_block": gathering.RECORDS_IN_A_BLOCK,
    }
    style, script = _source("style.css"), "\n".join(_source(f"{name}.js") for name in _SCRIPTS.split())
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return render("report.html", summary=summary, blocks=blocks, style=style, script=script, policy=policy)


def _source(name: str) -> str:
    return (files(__package__) / "browser" / name).read_text("utf-8")


def _packed(text: str) -> str:
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
