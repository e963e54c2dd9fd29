"""A page's facts as a row of `page_claims`, and back."""

from collections.abc import Iterable, Mapping
from operator import attrgetter, itemgetter

from namerec_core.facts.citations.citation import citation_from
from namerec_core.facts.introductions import Renaming
from namerec_core.facts.name_links import Identifier
from namerec_core.facts.owners import Candidate, Claim
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import FACTS_VERSION, PageFacts
from namerec_core.facts.site_signs import SiteSigns
from namerec_core.storage.schemas import Row

MENTION_COLUMNS = Mention._fields[: Mention._fields.index("in_title")]
CLAIM_COLUMNS = ("kind", "owner_mention_id", "candidates", "is_about_a_person", *SiteSigns._fields)
"""All that is needed to settle sites and their owners."""
_mention_values = itemgetter(*MENTION_COLUMNS)


def claim_row(facts: PageFacts) -> Row:
    owner = facts.claim.owner
    in_text = None if owner is None or owner.in_title else owner
    return facts.signs._asdict() | {
        "start_char": in_text and in_text.start_char,
        "end_char": in_text and in_text.end_char,
        "kind": facts.claim.kind,
        "owner": owner and owner.text,
        "owner_mention_id": _id(owner),
        "candidates": [mention._asdict() | {"cues": _cue_rows(cues)} for mention, cues in facts.claim.candidates],
        "is_about_a_person": facts.claim.is_about_a_person,
        "identifiers": [
            {"mention_id": _id(x.mention), "scheme": x.scheme, "value": x.value} for x in facts.identifiers
        ],
        "twins": [{"native": _id(native), "latin": _id(latin)} for native, latin in facts.twins],
        "renamings": [{"present": _id(present), "former": _id(former)} for present, former in facts.renamings],
        "single_names": list(map(_id, facts.single_names)),
        "arrivals": [{"mention_id": _id(mention), "year": year} for mention, year in facts.arrivals],
        "has_missed_works": facts.has_missed_works,
        "unread_scripts": facts.unread_scripts,
        "version": FACTS_VERSION,
    }


def _cue_rows(cues: Mapping[str, float]) -> list[Row]:
    return [{"cue": cue, "weight": weight} for cue, weight in cues.items()]


def _id(mention: Mention | None) -> str | None:
    return mention.mention_id if mention else None


def mention_from(row: Row, *, in_title: bool = False) -> Mention:
    return Mention._make((*_mention_values(row), row.get("in_title", in_title)))


def mentions_from(rows: Iterable[Row] | None, *, in_title: bool = False) -> list[Mention]:
    return sorted((mention_from(row, in_title=in_title) for row in rows or ()), key=attrgetter("start_char"))


def claim_from(page: Row) -> PageFacts:
    """Just the facts in `CLAIM_COLUMNS`."""
    candidates = [
        Candidate(mention_from(row), {x["cue"]: x["weight"] for x in row["cues"]}) for row in page["candidates"]
    ]
    owner = next((one for one, _ in candidates if one.mention_id == page["owner_mention_id"]), None)
    claim = Claim(owner, page["kind"], candidates, page["is_about_a_person"])
    return PageFacts(
        page["doc_id"], page["url"], (), (), claim, signs=SiteSigns(page["linked_folders"], page["banners"])
    )


def facts_from(page: Row) -> PageFacts:
    """`page` is a row of `page_claims` with its `url`, and lists of its names, citations and institutions."""
    mentions = mentions_from(page["mentions"])
    by_id = {one.mention_id: one for one in mentions}
    named = (*(page["mentions"] or ()), *(page["title_mentions"] or ()))
    return claim_from(page)._replace(
        mentions=mentions,
        citations=sorted((citation_from(row, by_id) for row in page["citations"] or ()), key=attrgetter("start_char")),
        identifiers=[Identifier(by_id.get(x["mention_id"]), x["scheme"], x["value"]) for x in page["identifiers"]],
        twins=[(by_id[row["native"]], by_id[row["latin"]]) for row in page["twins"]],
        renamings=[Renaming(by_id.get(row["present"]), by_id[row["former"]]) for row in page["renamings"]],
        single_names=[by_id[key] for key in page["single_names"]],
        arrivals=[(by_id[row["mention_id"]], row["year"]) for row in page["arrivals"]],
        has_missed_works=page["has_missed_works"],
        unread_scripts=page["unread_scripts"],
        institutions=tuple((by_id.get(x["mention_id"]), x["organisation"]) for x in page.get("institutions") or ()),
        confidences={row["mention_id"]: row["confidence"] for row in named if row.get("confidence") is not None},
    )
