import shutil
from types import SimpleNamespace

import pytest

from namerec_core.cli.main import main
from namerec_core.inference.bundles import find_bundles
from tests.support.crawls import day, gzip_each, page_about, publications, response, write


@pytest.fixture(scope="session")
def clean_run(spark, tmp_path_factory):
    """A crawl, a user's own bundle, and the tables of an undisturbed local run."""
    folder = tmp_path_factory.mktemp("clean")
    crawl, tables = folder / "crawl", folder / "tables"
    bundle = shutil.copytree(find_bundles("ada-isbert")[0].folder, folder / "bundle")
    for number in range(12):
        write(crawl / f"example.edu/{number}.txt", publications(number, 8), day(1))
    for victim in ("WORKER", "EXECUTOR"):
        write(crawl / f"example.edu/{victim}.html", page_about("Anna Keller") + f"<p>KILL-ONCE-{victim}", day(1))
    write(crawl / "example.edu/bad.html", "%PDF-1.7", day(1))
    records = [response(f"https://example.org/{number}", "<pre>" + publications(number, 4)) for number in range(12)]
    write(crawl / "a.warc.gz", gzip_each([*records, response("https://example.edu/0.txt", "", day(2), status=404)]))
    assert main(["run", str(crawl), "--out", str(tables), "--model", str(bundle)]) == 0
    return SimpleNamespace(crawl=crawl, tables=tables, bundle=bundle)
