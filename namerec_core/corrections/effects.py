"""What the stored corrections mean for the findings as they are today."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from namerec_core.corrections.correction import FACT, PAGE, PERSON, WORK, Anchor, Correction, Lookup, Side
from namerec_core.corrections.findings import Finding, Findings
from namerec_core.corrections.people import WhoIsWho
from namerec_core.document.urls import doc_id
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.facts.rows import mention_from
from namerec_core.identity.profile import spelling_key
from namerec_core.storage.schemas import Row

_PAGES_FOR_A_NAME = 20


class Owned(NamedTuple):
    doc_id: str
    url: str
    owner: Mention | None


@dataclass
class Effects:
    who: WhoIsWho
    pages: set[str] = field(default_factory=set)
    """All that the corrections name. No other page is touched by them, but through these."""
    apart: dict[str, str] = field(default_factory=dict)
    """Mentions that have a key of their own, by id."""
    not_people: set[str] = field(default_factory=set)
    """Spelling keys, and those of `apart`."""
    not_works: set[tuple[str, int]] = field(default_factory=set)
    """Citations, by their page and where they start."""
    works: dict[tuple[str, int], Row] = field(default_factory=dict)
    """Likewise, each with the right `title` or `year`."""
    wrong_facts: set[str] = field(default_factory=set)
    owned: list[Owned] = field(default_factory=list)
    same_sites: list[tuple[str, str]] = field(default_factory=list)
    """Pairs of pages."""
    problems: list[str] = field(default_factory=list)
    """Why some lines have no effect."""

    def corrected(self, page: PageFacts) -> PageFacts:
        """Without what is no person, and no work."""
        named = (*page.mentions, *(candidate.mention for candidate in page.claim.candidates)) if self.not_people else ()
        if gone := {one for one in named if not self.not_people.isdisjoint(self._keys(page.doc_id, one))}:
            page = _without(page, gone)
        if self.not_works:
            page = page._replace(
                citations=[x for x in page.citations if (page.doc_id, x.start_char) not in self.not_works]
            )
        return page

    def _keys(self, page: str, mention: Mention) -> tuple[str | None, str]:
        return self.apart.get(mention.mention_id), spelling_key(page, mention.text)


def effects_of(corrections: Sequence[Correction], lookup: Lookup) -> Effects:
    sides = [side for one in corrections for side in one.sides]
    docs: dict[str | None, set[str]] = defaultdict(set)
    for one in corrections:
        for side in one.sides:
            docs[side.kind].update(anchor.doc_id for anchor in _to_find(one, side))
    findings = {kind: Findings(kind, docs[kind], lookup) for kind in (PERSON, WORK, FACT)}
    asked = {doc_id(side.url) for side in sides if side.kind == PAGE}
    urls = {row["doc_id"]: row["url"] for row in lookup("pages", "doc_id", asked, ["doc_id", "url"])} if asked else {}

    effects, also_same = Effects(WhoIsWho([]), asked | {anchor.doc_id for side in sides for anchor in side.places}), []
    for one in corrections:
        a, b = one.sides
        found_a, found_b = (
            [(anchor, finding) for anchor in _to_find(one, side) for finding in findings[side.kind or ""].at(anchor)]
            for side in (a, b)
        )
        if problem := _problem(one, a, found_a, urls) or _problem(one, b, found_b, urls):
            effects.problems.append(f"the correction {one.relation} has no effect, as {problem}")
            continue
        if one.relation in ("same", "different", "not_a_person"):
            effects.apart |= {finding.id: anchor.key for anchor, finding in (*found_a, *found_b) if anchor.near}
        citations = [(anchor.doc_id, finding.row.get("start_char", 0)) for anchor, finding in found_a]
        match one.relation:
            case "not_a_person":
                effects.not_people.update(x.key if x.near else x.spelling for x in a.places)
            case "not_a_work":
                effects.not_works.update(citations)
            case "title" | "year":
                for place in citations:
                    right = int(one.value) if one.relation == "year" else one.value
                    effects.works.setdefault(place, {})[one.relation] = right
            case "wrong_fact":
                effects.wrong_facts.update(finding.id for _, finding in found_a)
            case "same_site":
                effects.same_sites.append((doc_id(a.url), doc_id(b.url)))
            case "owner":
                page, owner = doc_id(a.url), _fullest([finding for _, finding in found_b])
                effects.owned.append(Owned(page, urls[page], owner))
                if owner:
                    also_same.append([spelling_key(page, owner.text), *(anchor.key for anchor in b.places)])
    effects.who = WhoIsWho(corrections, also_same)
    return effects


def _to_find(correction: Correction, side: Side) -> Sequence[Anchor]:
    """A whole person's keys need no finding, but an owner needs a name."""
    if not side.is_whole_person:
        return side.places
    spellings = dict.fromkeys(Anchor.of_key(anchor.spelling) for anchor in side.anchors)
    return sorted(spellings, key=lambda x: -len(x.words))[:_PAGES_FOR_A_NAME] if correction.relation == "owner" else ()


def _problem(correction: Correction, side: Side, found: Sequence[object], urls: Mapping[str, str]) -> str | None:
    if side.kind == PAGE:
        return None if doc_id(side.url) in urls else f"{side} is not in the crawl"
    if side.needs_anchors and not side.anchors:
        return f"{side} was no {side.kind} of its own in the tables when the line was given"
    if _to_find(correction, side) and not found:
        return f"{side} is no longer found" if side.id else f"{side.name!r} is no name on {side.url!r}"
    return None


def _fullest(names: Sequence[Finding]) -> Mention | None:
    mentions = (mention_from(one.row)._replace(mention_id="") for one in names)
    return max(mentions, key=lambda one: (one.name.is_whole, one.name.fullness, one.text), default=None)


def _without(page: PageFacts, gone: Container[Mention | None]) -> PageFacts:
    def kept(mentions: Sequence[Mention]) -> list[Mention]:
        return [one for one in mentions if one not in gone]

    claim = page.claim
    return page._replace(
        mentions=kept(page.mentions),
        citations=[replace(one, authors=kept(one.authors), editors=kept(one.editors)) for one in page.citations],
        claim=claim._replace(
            owner=None if claim.owner in gone else claim.owner,
            candidates=[one for one in claim.candidates if one.mention not in gone],
        ),
        identifiers=[one for one in page.identifiers if one.mention not in gone],
        twins=[pair for pair in page.twins if len(kept(pair)) == len(pair)],
        renamings=[one for one in page.renamings if one.present not in gone and one.former not in gone],
        single_names=kept(page.single_names),
        arrivals=[one for one in page.arrivals if one[0] not in gone],
        institutions=[one for one in page.institutions if one[0] not in gone],
    )
