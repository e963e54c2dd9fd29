"""Homepages of invented people, who list one paper in three styles. Their names are marked, so no model is needed."""

from collections import defaultdict

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from namerec_core.cli.main import main
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_html
from namerec_core.document.urls import doc_id
from namerec_core.inference.bundles import find_bundles
from namerec_core.inference.recognition import Recognition
from namerec_core.pipeline.extract.names import hash_of_config
from namerec_core.pipeline.extract.recognition import name_rows
from namerec_core.pipeline.settings import Settings
from tests.support.crawls import write
from tests.support.marked import unmarked

PAPER = "Heat flow in thin films of silicon"
FORMULA = "=SUM(A1) and <b> & other marks in the cells of a table"
OKAFOR, NOVAK, WANG = (f"https://example.edu/~{name}/index.html" for name in ("okafor", "novak", "wang"))
STAFF = "https://example.edu/staff.html"
STAFF_NAMES = ["{Wei|Wang}", "{Adaeze N.|Okafor}", "{García,|Ana}", "{Laura|Tanaka}", "{David|Smith}", "{Elena|Petrov}"]
_CROWD = ", ".join(f"{{{x}.|{name}}}" for x in "ABCDEFGHJK" for name in "Abel Bell Cole Dunn Earl Ford".split())

PAGES = {
    OKAFOR: (
        "<title>{Adaeze|Okafor}</title><p>I teach physics at the University of Aston."
        "<p><a href=https://orcid.org/0000-0002-1825-0097>ORCID</a>"
    ),
    OKAFOR.replace("index", "publications"): (
        "<h1>Publications</h1><p>{Okafor,|A.}, {Novak,|P.}, & {Wang,|W.} (2020). PAPER. Journal of Heat, 12(3), 1-9."
        " <a href=https://doi.org/10.1000/heat>link</a>"
        "<p>{Okafor,|A.}, & {Novak,|P.} (2022). PAPER revisited. In {M.|Keller} (Ed.), Films (pp. 1-9). Routledge."
        "<p>CROWD, {A.|Okafor} (2023). A survey of everything in the sky. Nature, 1(2), 3-4."
    )
    .replace("PAPER", PAPER)
    .replace("CROWD", _CROWD),
    NOVAK: (
        "<h1>{Peter|Novak}</h1><h2>Papers</h2><p>PAPER<br>{Adaeze|Okafor}, {Peter|Novak} and {Wei|Wang}<br>HEAT 2020"
        "<p>{Peter|Novak} and {Ana|García López}, “FORMULA”, Journal of Tables 3(4), 2021."
    )
    .replace("PAPER", PAPER.title())
    .replace("FORMULA", FORMULA.replace("<", "&lt;")),
    WANG: "<h1>{Wei|Wang}</h1><h2>Papers</h2>" + PAPER + ", J. Heat 12 (2020) (with {A.|Okafor} and {P.|Novak})",
    STAFF: "<title>Staff</title>" + "".join(f"<p>{name}<br>Professor" for name in STAFF_NAMES),
}


def build_graph(pages, crawl, tables):
    """As `namerec run` would, had a model found just the marked names."""
    for url, marked in pages.items():
        write(crawl / url.removeprefix("https://"), "<meta charset=utf-8>" + unmarked(marked)[0])
    assert main(["ingest", str(crawl), "--out", str(tables)]) == 0
    _store_names(pages, tables)
    assert main(["extract", str(tables)]) == 0
    assert main(["graph", str(tables)]) == 0
    return tables


def _store_names(pages, tables):
    config_hash, rows = hash_of_config([one.label for one in find_bundles("auto")], Settings()), defaultdict(list)
    for url, marked in pages.items():
        document = parse_html(marked, Limits())
        (text, names), (title, in_title) = unmarked(document.text), unmarked(document.title or "")
        page = {"doc_id": doc_id(url), "url": url, "text": text, "title": title}
        [row] = name_rows(page, Recognition(names, "cpu"), in_title)
        rows["extractions"].append(row | {"config_hash": config_hash, "attempts": 1})
        for table in ("mentions", "title_mentions"):
            rows[table] += row[table]
    for table, found in rows.items():
        schema = pa.schema(DeltaTable(tables / table).schema().to_arrow())
        write_deltalake(tables / table, pa.Table.from_pylist(found, schema), mode="overwrite")
