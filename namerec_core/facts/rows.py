"""A page's facts as a row of `page_claims`, and back."""

from collections.abc import Iterable
from operator import attrgetter

from namerec_core.facts.affiliations import Affiliation
from namerec_core.facts.citations.citation import citation_from
from namerec_core.facts.owners import Claim
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import FACTS_VERSION, PageFacts
from namerec_core.storage.schemas import Row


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
        sorted((citation_from(row, by_id) for row in page["citations"] or ()), key=attrgetter("start_char")),
        Claim(by_id.get(page["owner_mention_id"]), page["kind"]),
        {by_id[row["mention_id"]]: row["orcid"] for row in page["orcids"]},
        page["affiliation"] and Affiliation(**page["affiliation"]),
        [(by_id[row["chinese"]], by_id[row["latin"]]) for row in page["twins"]],
    )
