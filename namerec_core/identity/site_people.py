"""The people and the citations of one owner's site, or of one page that has no owner.

Within that reach, names that fit each other and nobody else are one person.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.evidence import note_work
from namerec_core.identity.profile import (
    SEED,
    Profile,
    Reason,
    Spelling,
    join_compatible,
    merge,
    remaining,
    spelling_key,
)
from namerec_core.identity.site_owners import Ownership, ownerships
from namerec_core.names.person_name import N_BLOCKINGS, PersonName, compatible, share_a_script
from namerec_core.storage.ids import digest
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import title_key


def people_of_site(site: str, pages: Sequence[PageFacts], rivals: Mapping[str, set[str]]) -> Iterator["SitePeople"]:
    """One for each owner, and one for each page that has none."""
    pages = sorted(pages, key=lambda page: page.doc_id)
    reaches: dict[str, tuple[Ownership, list[PageFacts]]] = {}
    for page, ownership in zip(pages, ownerships(site, pages), strict=True):
        reaches.setdefault((ownership.claimed_on or page).doc_id, (ownership, []))[1].append(page)
    return (SitePeople(ownership, owned, rivals) for ownership, owned in reaches.values())


def _spelling(mention: Mention) -> Spelling:
    return Spelling(mention.text, mention.first_name, mention.middle_name, mention.last_name)


class SitePeople:
    def __init__(self, ownership: Ownership, pages: Sequence[PageFacts], rivals: Mapping[str, set[str]]) -> None:
        """`rivals` has, for spelling keys in a user's corrections, those that are someone else."""
        self.ownership, self.pages = ownership, pages
        site, _, home = ownership
        self._rivals = rivals
        self._profiles: dict[str, Profile] = {}
        self._parts_of_names: dict[str, PersonName] = {}
        self._twins: list[tuple[Profile, Profile]] = []
        self._apart: dict[str, tuple[Profile, Profile]] = {}
        """Authors who are kept apart from the others of their spelling, each with the profile of those."""
        self.mentions: list[tuple[str, str]] = []
        """Each mention's id and spelling key."""
        self.owner = self._profile(home.doc_id, home.claim.owner) if home and home.claim.owner else None
        self.owner_key = self.owner.seed if self.owner else None
        if home and self.owner:
            self.owner.homepages[site] = home.url
            self.owner.affiliations.update([home.affiliation.text] if home.affiliation else ())
        self.listings: list[Listing] = []
        for page in pages:
            profiles = self._add_mentions(page)
            self.listings += [listing for one in page.citations for listing in self._listing(page, one, profiles)]

    def profiles(self) -> list[Profile]:
        reason = Reason("same_site" if self.owner else "same_page")
        for author, spelled in self._apart.values():
            if not (spelled.successor or spelled.spellings.total() or spelled is self.owner):
                author.absorb(spelled, reason)  # nobody else has that spelling, and a correction may come to name it
        whole = [profile for profile in self._profiles.values() if profile.names]
        for way in range(N_BLOCKINGS):
            blocks = defaultdict(list)
            for profile in remaining(whole):
                blocks[profile.name.block(way)].append(profile)
            for block in blocks.values():
                join_compatible(block, reason)
        self._join_twins()
        if self.owner:
            # On her own site, "J. Doe" is Jane even where a John Doe is named too.
            for profile in remaining(whole):
                if profile is not self.owner.current and profile.may_be(self.owner.current):
                    merge(self.owner.current, profile, Reason("site_owner"))
        apart = remaining(author for author, _ in self._apart.values())
        self._join_parts_of_names(remaining(whole) + self._relate(apart, remaining(whole), reason), reason)
        everyone = [*self._profiles.values(), *apart]
        return [profile for profile in remaining(everyone) if profile.names or profile.seed in self._rivals]

    def _profile(self, doc_id: str, mention: Mention) -> Profile:
        key = spelling_key(doc_id, mention.text)
        if key not in self._profiles:
            names = {mention.name} if mention.name.is_whole else set()
            # A count of 0 keeps the spelling of a name that stands only in a title.
            spellings = Counter({_spelling(mention): 0})
            self._profiles[key] = Profile({key: SEED}, names, spellings, rivals=set(self._rivals.get(key, ())))
            if not names:
                self._parts_of_names[key] = mention.name
        return self._profiles[key]

    def _add_mentions(self, page: PageFacts) -> dict[int, Profile]:
        """Returns the profile of each mention, by where it starts."""
        profiles = {mention.start_char: self._profile(page.doc_id, mention) for mention in page.mentions}
        for citation in page.citations:
            self._set_apart(citation, profiles)
        for mention in page.mentions:
            profile = profiles[mention.start_char]
            profile.spellings[_spelling(mention)] += 1
            self.mentions.append((mention.mention_id, profile.seed))
        for mention, orcid in page.orcids.items():
            is_listed = not mention.in_title and mention != page.claim.owner
            (profiles[mention.start_char] if is_listed else self._profile(page.doc_id, mention)).orcid = orcid
        self._twins += [(self._profile(page.doc_id, a), self._profile(page.doc_id, b)) for a, b in page.twins]
        return profiles

    def _set_apart(self, citation: Citation, profiles: dict[int, Profile]) -> None:
        """One page may have several "Y. Wang"s. Each citation's waits for what other sites know of that work."""
        common = [author for author in citation.authors if author.name.is_whole and author.name.has_common_surname]
        seen: Counter[Profile] = Counter()
        for author in common:
            seen[spelled := profiles[author.start_char]] += 1
            if author.name.has_full_given and seen[spelled] == 1:
                continue
            key = f"{spelled.seed} {digest(title_key(citation.title))[:8]} {seen[spelled]}"
            if spelled.seed in self._rivals:  # a correction is about the whole spelling; the key passes its id on
                spelled.members[key] = Reason("correction")
            else:
                one = Profile({key: SEED}, {author.name})
                profiles[author.start_char], _ = self._apart.setdefault(key, (one, spelled))

    def _relate(self, apart: Sequence[Profile], others: Sequence[Profile], reason: Reason) -> list[Profile]:
        """Marks who may be one person. Returns one author for each name that none of `others` can stand for."""
        blocks = defaultdict(list)
        for profile in (*others, *apart):
            for block in {profile.name.block(0), profile.name.block(1)}:
                blocks[block].append(profile)
        if self.owner:
            owner = self.owner.current
            fitting = [author for author in apart if owner.may_be(author)]
            seeds = {author.seed for author in fitting}
            for author in fitting:
                if seeds.isdisjoint(author.rivals):  # of two who fit her in one list, either may be she
                    owner.absorb(author, reason)
        first_of_name = {author.name: author for author in reversed(remaining(apart))}
        for block in {name.block(way) for name in first_of_name for way in (0, 1)}:
            if len(related := remaining(blocks[block])) > 1:
                for profile in related:
                    profile.kin.add(f"{reason.kind} {related[0].seed}")
        known = {profile.name.block(0) for profile in others}
        return [author for name, author in first_of_name.items() if name.block(0) not in known]

    def _join_twins(self) -> None:
        for chinese, latin in self._twins:
            a, b = chinese.current, latin.current
            if a is not b and (a.may_be(b) if share_a_script(a.names, b.names) else not a.is_rival_of(b)):
                merge(a, b, Reason("both_scripts"))

    def _listing(self, page: PageFacts, citation: Citation, profiles: Mapping[int, Profile]) -> Iterator[Listing]:
        def distinct(mentions: Sequence[Mention]) -> list[Profile]:
            return list(dict.fromkeys(profiles[mention.start_char] for mention in mentions))

        authors, editors, owner = distinct(citation.authors), distinct(citation.editors), self.owner
        # "With" gives no order of authors.
        credits = [
            Credit(author.seed, author.name.block(0), "author", None if citation.implies_owner else position, False)
            for position, author in enumerate(authors, 1)
        ]
        if citation.implies_owner and owner and not any(x.names and compatible(x.name, owner.name) for x in authors):
            credits.append(Credit(owner.seed, owner.name.block(0), "author", None, True))
            authors.append(owner)
        if not credits and (citation.implies_owner or not editors):
            return
        credits += [Credit(x.seed, x.name.block(0), "editor", position, False) for position, x in enumerate(editors, 1)]
        title = " ".join(citation.title.split())
        if named := [author for author in authors if author.names]:
            note_work(named, title, doi=citation.doi)
        yield Listing.of(page.doc_id, citation, credits)

    def _join_parts_of_names(self, people: Sequence[Profile], reason: Reason) -> None:
        """ "Dr Doe" and "Jane" mean the one person who has that name, or else the owner."""
        bearers: dict[str, set[Profile]] = defaultdict(set)
        for person in people:
            for name in person.names:
                for word in (*name.family, name.given[0]):
                    bearers[word].add(person)
        for key, name in self._parts_of_names.items():
            word, part = (name.family[-1:] or name.given[:1] or ("",))[0], self._profiles[key]
            fitting = bearers[word] if len(word) > 1 else set()
            if self.owner and self.owner.current in fitting:
                fitting = {self.owner.current}
            if len(fitting) == 1 and not (person := next(iter(fitting))).is_rival_of(part):
                person.absorb(part, reason)
