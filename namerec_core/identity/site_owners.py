"""Settles the site and the owner of each page, from what all the pages around it claim."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from namerec_core.batching import batched
from namerec_core.facts.both_scripts import is_latin, parted, sounding_alike
from namerec_core.facts.owners import Kind
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.facts.site_signs import folder_of, is_below, page_address
from namerec_core.identity.fit import resemble
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.sites import folders_above, is_front_page, is_post, sites_among, usual_banners
from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName

PAGES_AT_ONCE = 5_000
_MAX_NAMES, _PAGES_CARRIED = 30, 50
_ENOUGH, _LEAD = 3.0, 1.0
# What a cue on any page says of the whole site. The other cues speak only for their page.
_OF_A_HEAD = ("head", "called head", "named after")
_OF_THE_WHOLE_SITE = (*_OF_A_HEAD, "author", "copyright")
_IN_THE_ADDRESS, _ALL_PAGES_AGREE, _CLAIMED_IN_FRONT = 3.0, 6.0, 2.0
_SHARE_OF_A_HEAD, _FEW_PROFILES = 0.05, 4
# A larger "laboratory" is an institution, in which a name may well mean two people.
_LARGEST_GROUP = 200
_UNIVERSITY = re.compile(r"(?:[^./]+\.(?:edu|ac)(?:\.[a-z]{2})?|uni-[^./]+\.[a-z]{2})(?=/|$)")


class Owner(NamedTuple):
    doc_id: str
    """The page that names them best."""
    mention: Mention
    homepage: str


class Ownership(NamedTuple):
    site: str
    kind: Kind
    owner: Owner | None = None
    is_shared: bool = True
    """Whether a name means the same person on all pages that have this ownership."""
    within: str | None = None
    """The site around this one, as a group's is around a member's page."""


def ownerships(pages: Iterable[PageFacts], lexicon: Lexicon) -> Iterator[tuple[str, Ownership]]:
    """For each `doc_id`. `pages` are those of one territory in reading order, and only their claims are needed.

    A large territory is read in parts. Each part also sees the first pages of the folders above it.
    """
    carried: list[PageFacts] = []
    for part in batched(pages, lambda _: 1, PAGES_AT_ONCE):
        settled: dict[str, Ownership] = {}
        for site, own in sites_among([*carried, *part]).items():
            settled |= _settle(site, own, lexicon)
        shared = {ownership.site for ownership in settled.values() if ownership.is_shared}
        for page in part:
            ownership, around = settled[page.doc_id], (folder := folder_of(page.url), *folders_above(folder))
            within = next((folder for folder in reversed(around) if folder in shared), None)
            yield page.doc_id, ownership._replace(within=within if within != ownership.site else None)
        last = folder_of(part[-1].url)
        above: dict[str, list[PageFacts]] = {folder: [] for folder in reversed([last, *folders_above(last)])}
        for page in (*carried, *part):
            above.get(folder_of(page.url), []).append(page)
        carried = [page for own in above.values() for page in own[:_PAGES_CARRIED]]


def _settle(site: str, pages: Sequence[PageFacts], lexicon: Lexicon) -> dict[str, Ownership]:
    whole = _Election(site, pages, lexicon)
    settled: dict[str, Ownership] = {}
    below = defaultdict(list)
    for page in pages:
        for folder in (own_folder := folder_of(page.url), *folders_above(own_folder)):
            below[folder].append(page)
    corners: dict[str, Ownership] = {}
    elections: dict[str, _Election] = {}
    for page in pages:
        if page.doc_id in settled or not (claimed := page.claim.owner) or not whole.is_someone_elses(page):
            continue
        folder = folder_of(page.url)
        if is_below(folder, site) and folder not in elections:
            elections[folder] = _Election(folder, below[folder], lexicon)
        if (inner := elections.get(folder)) and inner.is_owner(claimed) and inner.is_sure:
            settled |= _settle(folder, below[folder], lexicon)
        else:
            own = Ownership(page_address(page.url), page.claim.kind, Owner(page.doc_id, claimed, page.url))
            settled[page.doc_id] = corners.setdefault(f"{folder} {_name(claimed).block(2)}", own)
    return {page.doc_id: settled.get(page.doc_id) or whole.ownership(page) for page in pages}


def _name(mention: Mention) -> PersonName:
    return parted(mention)[0].name


class _Election:
    """Who owns a site as a whole."""

    def __init__(self, site: str, pages: Sequence[PageFacts], lexicon: Lexicon) -> None:
        self._site, self._pages, self._lexicon = site, pages, lexicon
        self._fronts = sorted(
            (page for page in pages if is_front_page(page.url, site)), key=lambda page: (_rank(page.url), page.url)
        )
        self._banners = usual_banners(pages)
        self._is_group = _is_a_group(site, self._fronts, pages)
        self._offers: dict[PersonName, list[tuple[PageFacts, Mention, dict[str, float]]]] = defaultdict(list)
        for page in pages:
            for mention, cues in page.claim.candidates:
                if page.claim.is_about_a_person or lexicon.n_known_words(_name(mention)):
                    self._offers[_name(mention)].append((page, mention, dict(cues)))
        self._twins = set(sounding_alike(self._offers))
        self.is_sure = False
        """Whether the owner's reach needs no showing page by page."""
        self._names = self._elect()
        self._ownership = self._of_the_winner() if self._names else None

    def is_owner(self, mention: Mention) -> bool:
        return bool(self._names) and self._are_one(self._names[0], _name(mention))

    def is_someone_elses(self, page: PageFacts) -> bool:
        """A member's page on a group's site is. A paper's, a course's or a post's is not, whoever it starts with."""
        claim = page.claim
        if not claim.owner or self.is_owner(claim.owner) or is_post(page.url, self._site):
            return False
        name, cues = _name(claim.owner), claim.candidates[0].cues
        n_known = self._lexicon.n_known_words(name)
        if not self._names:
            return claim.is_about_a_person or n_known > 1 or (n_known > 0 and "title" not in cues)
        if is_latin(name) != is_latin(self._names[0]) or not (claim.is_about_a_person and name.has_full_given):
            return False
        signs = ("address" in cues) + ("title" in cues) + self._is_group
        return "introduction" in cues or (signs > 1 and (n_known > 0 or signs > 2))

    def ownership(self, page: PageFacts) -> Ownership:
        if self._ownership and (self.is_sure or self._is_tied(page)):
            return self._ownership
        if self._is_group and not self._names and len(self._pages) <= _LARGEST_GROUP and self._is_tied(page):
            return Ownership(self._site, "group")
        kind = "other" if page.claim.kind == "personal" else page.claim.kind
        return Ownership(self._site, kind, is_shared=False)

    def _is_tied(self, page: PageFacts) -> bool:
        """Without a front page, a folder may hold unrelated pages."""
        names_the_owner = any(self.is_owner(mention) for mention, _ in page.claim.candidates)
        return names_the_owner or not self._banners.isdisjoint(page.signs.banners)

    def _are_one(self, a: PersonName, b: PersonName) -> bool:
        return (a, b) in self._twins or (b, a) in self._twins or resemble(a, b, self._lexicon)

    def _elect(self) -> list[PersonName]:
        """The winner's names, the best first; none if nobody stands out."""
        front = self._fronts[0].doc_id if self._fronts else None

        def weight(name: PersonName) -> float:
            return sum(sum(cues.values()) * (1 + 4 * (page.doc_id == front)) for page, _, cues in self._offers[name])

        names = sorted(self._offers, key=lambda name: (-weight(name), name))[:_MAX_NAMES]
        names.sort(key=lambda name: (not name.is_whole, not name.has_full_given))
        people: list[list[PersonName]] = []
        for name in names:
            if same := next((one for one in people if any(self._are_one(x, name) for x in one[:2])), None):
                same.append(name)
            else:
                people.append([name])
        scored = sorted(((*self._score(person), person) for person in people), key=lambda entry: -entry[0])
        if not scored or scored[0][0] < _ENOUGH:
            return []
        score, is_sure, best = scored[0]
        rivals = (other for other, _, person in scored[1:] if is_latin(person[0]) == is_latin(best[0]))
        if score - next(rivals, 0) < _LEAD:
            return []
        self.is_sure = is_sure
        return best

    def _score(self, names: Sequence[PersonName]) -> tuple[float, bool]:
        """And whether the owner would be sure. The score is 0 for someone with no more than a corner of the site."""
        offers = [offer for name in names for offer in self._offers[name]]
        front_ids, cues = {page.doc_id for page in self._fronts}, defaultdict[str, float](float)
        for page, _, found in offers:
            is_front = page.doc_id in front_ids
            cues |= {cue: max(w, cues[cue]) for cue, w in found.items() if is_front or cue in _OF_THE_WHOLE_SITE}
        own = {page.doc_id: page for page, mention, _ in offers if mention == page.claim.owner}
        claims = [page for page in self._pages if page.claim.owner]
        is_widespread = len({page.doc_id for page, *_ in offers}) >= _SHARE_OF_A_HEAD * len(self._pages)
        has_front, has_address = not front_ids.isdisjoint(own), is_widespread and any(map(self._is_in_address, names))
        if not (self._is_group or has_address) and self._n_profiles_of_others(own) > max(_FEW_PROFILES, len(own)):
            return 0, False  # a department, whomever its front page starts with

        is_a_directory = any(page.claim.kind == "directory" for page in self._fronts[:1])
        is_a_lone_post = len(own) == 1 and all(is_post(page.url, self._site) for page in own.values())
        has_most = 3 * len(own) > 2 * len(claims) and not (is_a_directory or is_a_lone_post)
        is_called_head, writes_most = any(cues[cue] for cue in _OF_A_HEAD), bool(cues["author"])
        if self._is_group:
            is_head = is_called_head or writes_most
        else:
            is_head = writes_most and not is_a_directory and (is_called_head or has_most)
        is_sure = has_front or has_address or (is_head and is_widespread)
        if not (is_sure or (has_most and (len(own) > 1 or not self._fronts or "~" in self._site))):
            return 0, False
        cues["address"] = _IN_THE_ADDRESS * has_address
        score = sum(cues.values()) + _CLAIMED_IN_FRONT * has_front + _ALL_PAGES_AGREE * len(own) / (len(claims) + 1)
        return score, is_sure or "~" in self._site

    def _n_profiles_of_others(self, own: Container[str]) -> int:
        claims = (page.claim for page in self._pages if page.doc_id not in own and not is_post(page.url, self._site))
        titled = (x.owner for x in claims if x.owner and x.is_about_a_person and "title" in x.candidates[0].cues)
        return len({owner.name for owner in titled if owner.name.has_full_given})

    def _is_in_address(self, name: PersonName) -> bool:
        """A university that is named after someone is not their site."""
        address = re.sub("[^a-z]", "", _UNIVERSITY.sub("", fold(self._site), 1))
        family, given = "".join(name.family[-1:]), "".join(name.given)
        forms = (family, given + family, family + given, f"{family}lab") if family else (given,)
        return any(len(form) > 4 and form in address for form in forms)

    def _of_the_winner(self) -> Ownership:
        fronts = {page.doc_id for page in self._fronts}

        def quality(offer: tuple[PageFacts, Mention, dict[str, float]]) -> tuple[object, ...]:
            page, mention, cues = offer
            name = _name(mention)
            is_own = page.claim.owner == mention
            return name.is_whole, name.has_full_given, is_latin(name), is_own, page.doc_id in fronts, sum(cues.values())

        offers = [offer for name in self._names for offer in self._offers[name]]
        page, mention, _ = max(offers, key=quality)
        self._names.insert(0, _name(mention))
        home = self._fronts[0] if self._fronts and self.is_sure else page
        is_personal = (
            home.claim.kind == "personal"
            if home.claim.owner and self.is_owner(home.claim.owner)
            else not self._is_group
        )
        return Ownership(self._site, "personal" if is_personal else "group", Owner(page.doc_id, mention, home.url))


def _rank(url: str) -> tuple[bool, int]:
    """The front page proper comes before "about" and its translations."""
    return "." in page_address(url).rpartition("/")[2] and "/" in page_address(url), len(url)


def _is_a_group(site: str, fronts: Sequence[PageFacts], pages: Sequence[PageFacts]) -> bool:
    if fronts:
        says_so = any(page.claim.kind == "group" for page in fronts)
    else:
        says_so = 3 * sum(page.claim.kind == "group" for page in pages) >= len(pages)
    name = site.partition("/")[2] or site.partition(".")[0]
    return says_so or bool(re.search(r"(?i)lab(?:s|oratory)?\b|group\b", name))
