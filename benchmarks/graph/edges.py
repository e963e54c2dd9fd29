"""From HTML to collaborations and links, on a crawl whose truth is known, beside matching by spelling.

    python -m benchmarks.graph.edges DATA/acl-anthology/xml.tar.gz [--pages N] [--seed N] [--cache FOLDER]

A person whom we found stands for the true one behind most of their mentions. Of a person who is split, only
the largest part does. An edge is right if it joins two such people who did write together.
"""

import argparse
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import combinations
from pathlib import Path
from random import Random

from benchmarks.graph.anthology_crawl import Truth, write_crawl
from benchmarks.graph.links import link_figures
from benchmarks.watching import watch
from namerec_core.analysis.tables import Tables
from namerec_core.names.name import fold
from namerec_core.storage.schemas import Row
from namerec_core.storage.table_format import GRAPH_FILE
from namerec_core.training.identity.fitting import calibration_error
from namerec_core.works.grouping import MAX_AUTHORS
from namerec_core.works.titles import title_key

_MOSTLY_BY_RULE = ("shared_work", "same_site", "site_owner")

Author = tuple[Row, str | None]
"""A mention, and who it really is."""


def citations(tables: Tables, truth: Truth) -> Iterator[list[Author]]:
    papers, mentions = {title_key(paper.title): paper for paper in truth.papers}, defaultdict(list)
    for mention in sorted(tables.rows("mentions"), key=lambda mention: mention["start_char"]):
        mentions[mention["doc_id"]].append(mention)
    for work in tables.rows("works"):
        paper = papers.get(title_key(work["title"]))
        for place in work["citations"]:
            inside = [
                m for m in mentions[place["doc_id"]] if place["start_char"] <= m["start_char"] < place["end_char"]
            ]
            left, found = dict(zip(paper.authors, paper.spellings, strict=True)) if paper else {}, []
            for mention in inside:
                person = next((x for x, (_, family) in left.items() if is_part_of(family, mention["text"])), None)
                left.pop(person, None)
                found.append((mention, person))
            yield found


def is_part_of(family: str, text: str) -> bool:
    """By whole words: "Li" is no part of "Liu". A suffix is no part of a mention."""
    words = [word for word in re.findall(r"\w+", fold(family)) if word not in ("jr", "sr", "ii", "iii", "iv")]
    return not set(words[-1:]).isdisjoint(re.findall(r"\w+", fold(text)))


def report(title: str, n_right: int, n_found: int, n_expected: int) -> None:
    print(f"{title:42} precision {n_right / n_found:.3f}  recall {n_right / n_expected:.3f}")


def score_edges(
    title: str, edges: Iterable[Iterable[Hashable]], authors: list[Author], who: Callable[[Row], Hashable], truth: Truth
) -> dict[Hashable, str]:
    """Returns whom each found person stands for."""
    votes = Counter((who(mention), person) for mention, person in authors if person and who(mention))
    stands_for = {found: person for (found, person), _ in reversed(votes.most_common())}
    largest = {person: found for (found, person), _ in reversed(votes.most_common()) if stands_for[found] == person}
    expected = {
        frozenset(pair) for x in truth.papers if len(x.authors) <= MAX_AUTHORS for pair in combinations(x.authors, 2)
    }
    edges = set(map(frozenset, edges))
    meaning = {found: person for person, found in largest.items()}
    right = expected & {frozenset(map(meaning.get, edge)) for edge in edges}
    report(f"edges, {title}", len(right), len(edges), len(expected))
    return stands_for


def score_joins(tables: Tables, authors: list[Author]) -> None:
    """A join is right if its mention is the one whom most of the person's other mentions are."""
    joins, votes = {row["mention_id"]: row for row in tables.rows("person_mentions")}, defaultdict(Counter)
    known = [(joins[mention["mention_id"]], who) for mention, who in authors if who and mention["mention_id"] in joins]
    for join, who in known:
        votes[join["person_id"]][who] += 1
    judged = [
        (join["score"], others[who] == max(others.values()), join["reason"])
        for join, who in known
        if join["reason"] != "seed" and (others := votes[join["person_id"]] - Counter([who]))
    ]
    for title, left_out in (("all joins", ()), ("joins without a shared work or site", _MOSTLY_BY_RULE)):
        pairs = [(score, is_right) for score, is_right, reason in judged if reason not in left_out]
        print(f"{title:42} calibration error {calibration_error(pairs):.3f} on {len(pairs):,}")


def score(tables: Tables, known: Path, truth: Truth) -> None:
    cited = list(citations(tables, truth))
    authors = [author for citation in cited for author in citation]
    person_of = {row["mention_id"]: row["person_id"] for row in tables.rows("person_mentions")}
    edges = (row.values() for row in tables.rows("collaborations", "person_a", "person_b"))
    stands_for = score_edges("namerec", edges, authors, lambda mention: person_of.get(mention["mention_id"]), truth)
    score_joins(tables, authors)

    def spelling(mention: Row) -> str:
        return title_key("".join(mention[part] or "" for part in ("first_name", "middle_name", "last_name")))

    edges = (pair for citation in cited for pair in combinations({spelling(mention) for mention, _ in citation}, 2))
    spelled_for = score_edges("by spelling", edges, authors, spelling, truth)

    for figures in link_figures(tables, known, truth, stands_for, spelled_for):
        report(*figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("anthology", type=Path)
    parser.add_argument("--pages", type=int, default=1000, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="0 is for reporting, the others for tuning")
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="FOLDER",
        help="for tuning: keep the tables here, so that a second try runs no model",
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        truth = write_crawl(arguments.anthology, Path(work), arguments.pages, Random(arguments.seed))
        tables = (arguments.cache or Path(work)) / f"tables-{arguments.pages}-{arguments.seed}"
        (tables / GRAPH_FILE).unlink(missing_ok=True)  # the rules may have changed
        watch("run", f"{work}/crawl", "--out", tables)
        score(Tables(tables), Path(work, "known.csv"), truth)


if __name__ == "__main__":
    main()
