"""A crawl that changes at random, stored with its findings as ingest and extract would leave it.

It has many small communities, so that one build of the graph tries many kinds of change.
"""

from collections import defaultdict
from itertools import islice, product

import pyarrow as pa
from deltalake import DeltaTable, write_deltalake

from namerec_core.corrections.correction import Correction
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_html
from namerec_core.document.urls import doc_id
from namerec_core.inference.recognition import Recognition
from namerec_core.pipeline.documents import content_row
from namerec_core.pipeline.extract.facts import found_on
from namerec_core.pipeline.extract.recognition import name_rows
from namerec_core.storage.column_types import arrow_schema
from namerec_core.storage.schemas import ddl
from tests.support.marked import unmarked

_TOPICS = "boundaries membranes transport amorphous scattering crystals".split()
_TABLES = ("pages", "mentions", "page_claims", "citations", "career_facts")


class Community:
    def __init__(self, word, rng):
        self.rng, name = rng, word.title()
        # Namesakes, a double surname and each half of it, a name in both orders, and one that all communities have.
        self.people = [
            *(("Jane", f"{name}son"), ("John", f"{name}son"), ("Wei", "Wang"), ("Mei", name), (name, "Mei")),
            *(("Ana", f"{name}ez {name}o"), ("Ana", f"{name}ez"), ("Ana", f"{name}o")),
        ]
        self.papers = [
            (f"Cooling of {word} glasses by {topic} at low temperatures", rng.sample(self.people, rng.randint(1, 3)))
            for topic in _TOPICS
        ] + [("Editorial note", rng.sample(self.people, 2))]
        self.dois = [f"10.1000/{word}{number}" for number in range(2)]
        self.institutions = [f"University of {name}", f"{name} University", "MIT"]
        sites = (f"{word}.example.edu/~a", f"{word}.example.edu/lab", f"{word}.example.edu", f"{word}.example.org")
        self.owners = {
            f"https://{site}/{page}.html": owner
            for site in sites
            for owner in [rng.choice(self.people)]
            for page in ("index", "papers")
        }

    def page(self, url):
        rng = self.rng
        given, family = self.owners[url] if rng.random() < 0.85 else rng.choice(self.people)
        lines = [f"<h1>{{{given}|{family}}}</h1>"] * (rng.random() < 0.85)
        said = (
            f"I am a professor at {rng.choice(self.institutions)}.",
            f"I received my PhD from {rng.choice(self.institutions)} in 2010, advised by {self._name()}.",
            f"I work with {self._name()}.",
            f"<a href=https://github.com/{family.split()[0]}>GitHub</a>",
        )
        lines += rng.sample(said, rng.randint(0, 3))
        lines += ["<h2>Publications</h2>", *map(self._citation, rng.sample(self.papers, rng.randint(0, 3)))]
        return "<p>".join(lines)

    def _name(self, person=None):
        given, family = person or self.rng.choice(self.people)
        return f"{{{self.rng.choice([given, given, given[0] + '.'])}|{family}}}"

    def _citation(self, paper):
        rng, (title, authors) = self.rng, paper
        title = title.replace("temperatures", rng.choice(["temperatures"] * 3 + ["temperatrues", "temperature"]))
        doi = f" doi:{rng.choice(self.dois)}" * (rng.random() < 0.15)
        year = rng.choice([2019, 2020, 2020])
        return f"{', '.join(map(self._name, authors))} ({year}). {title}. Nature, 1(2), 3-4.{doi}"


class RandomCrawl:
    def __init__(self, rng, n_communities):
        words = map("".join, product(("kar", "mol", "ten", "vis", "bru", "dal"), ("ab", "ed", "im", "ov", "ur", "ast")))
        self._rng, self._communities = rng, [Community(word, rng) for word in islice(words, n_communities)]
        self.pages = {url: one.page(url) for one in self._communities for url in one.owners if rng.random() < 0.7}
        self.corrections, self._found = [], {}

    def change(self):
        """In most communities a page or two come, go, are rewritten, or only get another footer."""
        rng = self._rng
        for community in self._communities:
            for url in rng.sample(sorted(community.owners), rng.choice([0, 1, 1, 2])):
                old, new = self.pages.pop(url, None), community.page(url)
                if page := rng.choice([new, new, None, old and f"{old}<p>Last changed on Monday."]):
                    self.pages[url] = page
        self.corrections = [one for one in self.corrections if rng.random() < 0.6]
        for relation in ("same", "different", "not_a_person", "owner", "same_site"):
            corrected = {one.url_a.split("/")[2].split(".")[0] for one in self.corrections}
            free = [
                one for one in self._communities if not any(f"//{x}." in url for x in corrected for url in one.owners)
            ]
            self.corrections += self._correction(relation, rng.choice(free))

    def _correction(self, relation, community):
        named = [(url, name.text) for url in community.owners for name in unmarked(self.pages.get(url, ""))[1]]
        if len(named := sorted(set(named))) < 2:
            return []
        (url_a, name_a), (url_b, name_b) = self._rng.sample(named, 2)
        sides = {"not_a_person": (url_a, name_a), "owner": (url_a, "", url_b, name_b), "same_site": (url_a, "", url_b)}
        return [Correction(relation, *sides.get(relation, (url_a, name_a, url_b, name_b)))]

    def store(self, tables):
        rows = defaultdict(list)
        for page in self.pages.items():
            if page not in self._found:
                self._found[page] = _findings(*page)
            for table, found in self._found[page].items():
                rows[table] += found
        for table in _TABLES:
            schema = pa.schema(DeltaTable(tables / table).schema().to_arrow())
            write_deltalake(tables / table, pa.Table.from_pylist(rows[table], schema), mode="overwrite")


def _findings(url, marked):
    markup, names = unmarked(marked)[0], unmarked(parse_html(marked, Limits()).text)[1]
    page = {"doc_id": doc_id(url), "url": url, "content_hash": "", "is_html": True}
    page |= content_row(parse_html(markup, Limits()), markup)
    [page] = pa.Table.from_pylist([page], arrow_schema(ddl("pages"))).to_pylist()
    [named] = name_rows(page, Recognition(names, "cpu"), [])
    found = found_on(page | named, "run")
    lists = {table: (named | found)[table] for table in ("mentions", "citations", "career_facts")}
    return lists | {"pages": [{"doc_id": page["doc_id"], "url": url}], "page_claims": [found]}
