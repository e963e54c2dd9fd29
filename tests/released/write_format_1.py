"""Wrote format-1.tar.xz. It runs in a checkout of commit 76fbafd, and needs to write to /srv/namerec.

`tables` has a merge, links, corrections, a 404 and two forgotten pages. `bad-dates` is the same after one more night.
"""

import json
import shutil
import sys
import tarfile
from pathlib import Path

from namerec_core.models.bundle import save_model

from namerec_core import Recognizer
from namerec_core.cli.main import main
from tests.support.crawls import day, page_about, response, write
from tests.support.graph_crawl import STAFF, WANG, write_homepages
from tests.support.tiny_models import tiny_tagger

WORK = Path("/srv/namerec")


def namerec(*arguments):
    assert main(list(map(str, arguments))) == 0


def write_tables():
    crawl, tables = write_homepages(WORK / "crawl"), WORK / "tables"
    write(crawl / "notes/index.html", page_about("Sofia Silva"), day(1))
    write(crawl / "notes/private.html", page_about("Thomas Dubois"), day(1))
    write(crawl / "example.edu/~quint/index.html", page_about("Zacharias Zyxquint"), day(1))
    write(crawl / "example.edu/~abt/index.html", page_about("Aaron Aabtberg"), day(1))
    write(crawl / "example.edu/bad.html", "%PDF-1.7", day(1))
    write(crawl / "a.warc", response("https://example.org/gone.html", "", day(5), status=404))
    namerec("run", crawl, "--out", tables)
    namerec("link", tables, write(WORK / "known.csv", f"id,name,homepage\nw,Wei Wang,{WANG}\nt,Laura Tanaka,\n"))
    fixes = write(WORK / "fixes.csv", f"relation,url_a,name_a,url_b,name_b\nsame,{STAFF},Wei Wang,{WANG},Wei Wang\n")
    namerec("graph", tables, "--corrections", fixes)
    namerec("forget", tables, "https://example.edu/~quint/", "notes/private.html")

    times = {"zero": "0001-01-01T00:00:00Z", "future": "2999-01-01", "year": "2024"}
    rows = [{"url": f"https://example.org/{name}", "html": "<p>Old", "fetched_at": at} for name, at in times.items()]
    rows.append({"url": "https://example.org/blocked", "status": 404, "fetched_at": "2200-01-01"})
    night = write(WORK / "night.jsonl", "\n".join(map(json.dumps, rows)))
    namerec("ingest", night, "--out", shutil.copytree(tables, WORK / "bad-dates"))


def write_bundle():
    text = "Jane Doe wrote a b.\nJane Roe wrote.\n"
    names = [
        {"text": name, "form": "Begin_First_Full End_Last_Full", "index": [[text.index(name), text.index(name) + 8]]}
        for name in ("Jane Doe", "Jane Roe")
    ]
    write(WORK / "pages/a.txt", text)
    write(WORK / "pages/a.json", json.dumps({"names": names}))
    save_model(tiny_tagger("isbert"), WORK / "base")
    recipe = f'architecture = "isbert"\npretrained = "{WORK}/base"\ntrain = "."\ndev = "."\n'
    stage = "[[stages]]\nepochs = 80\npatience = 80\nlearning_rate = 5e-3\nkeep = 'last'\n"
    namerec("train", write(WORK / "tune.toml", recipe + stage), "--data", WORK / "pages", "--out", WORK / "bundle")
    [found] = Recognizer.load(WORK / "bundle", precision="float32").recognize([text])
    write(WORK / "bundle-names.json", json.dumps({"text": text, "names": [name.as_dict() for name in found]}))


write_tables()
write_bundle()
with tarfile.open(sys.argv[1], "w:xz") as archive:
    for name in ("tables", "bad-dates", "bundle", "bundle-names.json"):
        archive.add(WORK / name, name, filter=lambda member: None if member.name.endswith("_lock") else member)
