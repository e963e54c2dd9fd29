"""A page's facts as rows of `citations` and `page_claims`, and back."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from namerec_core.facts.citations import Citation
from namerec_core.facts.finding import FACTS_VERSION, PageFacts
from namerec_core.facts.owners import Affiliation, Claim
from namerec_core.facts.page import Mention
from namerec_core.storage.schemas import Row

CITATION_COLUMNS = (
    *("start_char", "end_char", "title", "year", "doi", "arxiv_id"),
    *("authors", "editors", "authors_truncated", "implies_owner"),
)


def citation_row(citation: Citation, person: Callable[[Mention], str] = attrgetter("mention_id")) -> Row:
    """The columns that need no table."""
    return {
        "start_char": citation.start_char,
        "end_char": citation.end_char,
        "title": citation.title,
        "year": citation.year,
        "doi": citation.doi,
        "arxiv_id": citation.arxiv_id,
        "authors": list(map(person, citation.authors)),
        "editors": list(map(person, citation.editors)),
        "authors_truncated": citation.is_truncated,
        "implies_owner": citation.implies_owner,
    }


def claim_row(facts: PageFacts) -> Row:
    owner = facts.claim.owner
    in_text = None if owner is None or owner.in_title else owner
    return {
        "start_char": in_text and in_text.start_char,
        "end_char": in_text and in_text.end_char,
        "kind": facts.claim.kind,
        "owner": owner and owner.text,
        "owner_mention_id": owner and owner.mention_id,
        "affiliation": facts.affiliation and facts.affiliation._asdict(),
        "orcids": [{"mention_id": mention.mention_id, "orcid": orcid} for mention, orcid in facts.orcids.items()],
        "twins": [{"chinese": chinese.mention_id, "latin": latin.mention_id} for chinese, latin in facts.twins],
        "version": FACTS_VERSION,
    }


def mentions_from(rows: Iterable[Row] | None, *, in_title: bool = False) -> list[Mention]:
    return sorted((Mention(**row, in_title=in_title) for row in rows or ()), key=attrgetter("start_char"))


def facts_from(page: Row) -> PageFacts:
    """`page` is a row of `page_claims` with its `url`, and lists of its mentions, title mentions and citations."""
    mentions = mentions_from(page["mentions"])
    by_id = {one.mention_id: one for one in (*mentions, *mentions_from(page["title_mentions"], in_title=True))}
    return PageFacts(
        page["doc_id"],
        page["url"],
        mentions,
        sorted((_citation_from(row, by_id) for row in page["citations"] or ()), key=attrgetter("start_char")),
        Claim(by_id.get(page["owner_mention_id"]), page["kind"]),
        {by_id[row["mention_id"]]: row["orcid"] for row in page["orcids"]},
        page["affiliation"] and Affiliation(**page["affiliation"]),
        [(by_id[row["chinese"]], by_id[row["latin"]]) for row in page["twins"]],
    )


def _citation_from(row: Row, mentions: Mapping[str, Mention]) -> Citation:
    return Citation(
        row["title"],
        row["start_char"],
        row["end_char"],
        authors=[mentions[key] for key in row["authors"]],
        editors=[mentions[key] for key in row["editors"]],
        implies_owner=row["implies_owner"],
        is_truncated=row["authors_truncated"],
        year=row["year"],
        doi=row["doi"],
        arxiv_id=row["arxiv_id"],
    )
