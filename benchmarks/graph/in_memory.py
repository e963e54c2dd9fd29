"""The graph's rules without Spark, on names that were read before: a try of a changed rule takes seconds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, TypeVar

from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.document.urls import doc_id
from namerec_core.facts.finding import facts_of
from namerec_core.facts.page import Mention, ReadPage
from namerec_core.identity.display import describe
from namerec_core.identity.evidence import MAX_AUTHORS
from namerec_core.identity.profile import Profile
from namerec_core.identity.resolving import resolve
from namerec_core.identity.site_owners import ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import site_of
from namerec_core.linking.matching import Entry, match
from namerec_core.names.person_name import N_BLOCKINGS, person_name
from namerec_core.storage.ids import digest
from namerec_core.works.grouping import group_works
from namerec_core.works.titles import title_key

T = TypeVar("T")
Row = dict[str, Any]


def read_crawl(crawl: Path) -> list[ReadPage]:
    from namerec_core.inference.recognizer import Recognizer

    files, recognizer = sorted(crawl.rglob("*.html")), Recognizer.load()
    parsed = [parse_page(file.read_bytes(), "text/html", Limits()) for file in files]
    in_texts = recognizer.recognize(page.text for page in parsed)
    in_titles = recognizer.recognize(page.title or "" for page in parsed)
    pages = []
    for file, page, *found in zip(files, parsed, in_texts, in_titles, strict=True):
        url = f"https://{file.relative_to(crawl)}"
        in_text, in_title = (
            [Mention(None, *(getattr(name, field) for field in Mention._fields[1:])) for name in names]
            for names in found
        )
        in_text = [mention._replace(mention_id=digest(f"{url} {mention.start_char}")) for mention in in_text]
        pages.append(ReadPage(doc_id(url), url, page.title or "", page.text, in_text, in_title))
    return pages


class GraphInMemory:
    """Has the columns that `edges` scores. Each site must be one page, without DOIs."""

    def __init__(self, pages: Sequence[ReadPage], known: Sequence[Entry]) -> None:
        sites = []
        for facts in map(facts_of, pages):
            [ownership] = ownerships(site_of(facts.url), [facts])
            sites.append(SitePeople(ownership.site, [facts], ownership.claimed_on, {}))
        people = [profile for site in sites for profile in site.profiles()]
        for way in range(N_BLOCKINGS):
            blocks = _groups(people, lambda profile, way=way: [profile.name.block(way)])
            mixed = [not way or len({profile.name.block(0) for profile in block}) > 1 for block in blocks.values()]
            people = [
                x for block, new in zip(blocks.values(), mixed, strict=True) for x in (resolve(block) if new else block)
            ]
        self.people = {profile.seed: profile for profile in people}
        person_of = {key: profile.seed for profile in people for key in profile.members}

        titles = _groups((one for site in sites for one in site.listings), lambda one: [title_key(one.title)])
        works = [work for listings in titles.values() for work in group_works(listings)]
        teams = ([person_of.get(credit.key) for credit in work.credits if credit.role == "author"] for work in works)
        edges = {
            pair for team in teams if len(team) <= MAX_AUTHORS for pair in combinations(sorted({*team} - {None}), 2)
        }
        self._tables: dict[str, list[Row]] = {
            "mentions": [mention._asdict() | {"doc_id": page.doc_id} for page in pages for mention in page.mentions],
            "person_mentions": [
                {"mention_id": mention, "person_id": person_of[key]}
                for site in sites
                for mention, key in site.mentions
                if key in person_of
            ],
            "works": [
                {"title": work.title, "citations": [_place(*listing.place) for listing in work.listings]}
                for work in works
            ],
            "collaborations": [{"person_a": a, "person_b": b} for a, b in edges],
            "person_links": list(_links(people, known)),
        }

    def rows(self, table: str, *_columns: str) -> Iterator[Row]:
        return iter(self._tables[table])


def _links(people: Iterable[Profile], known: Sequence[Entry]) -> Iterator[Row]:
    def entry(profile: Profile) -> Entry:
        row = describe(profile)
        name = person_name(row["first_name"], row["middle_name"], row["last_name"])
        return Entry(profile.seed, name, row["orcid"], row["sites"], row["affiliations"])

    by_key = _groups(map(entry, people), lambda one: set(one.keys()))
    for one in known:
        if found := match(one, list({x.id: x for key in set(one.keys()) for x in by_key[key]}.values())):
            yield {"external_id": one.id} | found._asdict()


def _place(doc_id: str, start_char: int, end_char: int) -> Row:
    return {"doc_id": doc_id, "start_char": start_char, "end_char": end_char}


def _groups(items: Iterable[T], keys: Callable[[T], Iterable[Hashable]]) -> dict[Hashable, list[T]]:
    groups = defaultdict(list)
    for item in items:
        for key in keys(item):
            groups[key].append(item)
    return groups
