"""The people and the citations of one owner's site, or of one page that has no owner.

Within that reach, names that fit each other and nobody else are one person.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from namerec_core.people.citations import Citation
from namerec_core.people.evidence import note_work
from namerec_core.people.facts import PageFacts
from namerec_core.people.page import Mention, spelling_key
from namerec_core.people.person_name import N_BLOCKINGS, PersonName, compatible, share_a_script
from namerec_core.people.profile import SEED, Profile, Reason, Spelling, join_compatible, merge, remaining
from namerec_core.people.works import Credit, Listing


class SitePeople:
    def __init__(
        self, site: str, pages: Sequence[PageFacts], home: PageFacts | None, rivals: Mapping[str, set[str]]
    ) -> None:
        """`rivals` has, for spelling keys in a user's corrections, those that are someone else."""
        self._rivals = rivals
        self._profiles: dict[str, Profile] = {}
        self._parts_of_names: dict[str, PersonName] = {}
        self._twins: list[tuple[Profile, Profile]] = []
        self.mentions: list[tuple[str, str]] = []
        """Each mention's id and spelling key."""
        self.owner = self._profile(home.doc_id, home.claim.owner) if home and home.claim.owner else None
        self.owner_key = self.owner.seed if self.owner else None
        if home and self.owner:
            self.owner.homepages[site] = home.url
            self.owner.affiliations.update(filter(None, [home.affiliation]))
        for page in pages:
            self._add_mentions(page)
        self.listings = [listing for page in pages for one in page.citations for listing in self._listing(page, one)]

    def profiles(self) -> list[Profile]:
        reason = Reason("same_site" if self.owner else "same_page")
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
        self._join_parts_of_names(remaining(whole), reason)
        return [
            profile for profile in remaining(self._profiles.values()) if profile.names or profile.seed in self._rivals
        ]

    def _profile(self, doc_id: str, mention: Mention) -> Profile:
        key = spelling_key(doc_id, mention.text)
        if key not in self._profiles:
            names = {mention.name} if mention.name.is_whole else set()
            # A count of 0 keeps the spelling of a name that stands only in a title.
            spellings = Counter({Spelling(*mention[3:]): 0})
            self._profiles[key] = Profile({key: SEED}, names, spellings, rivals=set(self._rivals.get(key, ())))
            if not names:
                self._parts_of_names[key] = mention.name
        return self._profiles[key]

    def _add_mentions(self, page: PageFacts) -> None:
        for mention in page.mentions:
            profile = self._profile(page.doc_id, mention)
            profile.spellings[Spelling(*mention[3:])] += 1
            self.mentions.append((str(mention.mention_id), profile.seed))
        for mention, orcid in page.orcids.items():
            self._profile(page.doc_id, mention).orcid = orcid
        self._twins += [(self._profile(page.doc_id, a), self._profile(page.doc_id, b)) for a, b in page.twins]

    def _join_twins(self) -> None:
        for chinese, latin in self._twins:
            a, b = chinese.current, latin.current
            if a is not b and (a.may_be(b) if share_a_script(a.names, b.names) else not a.is_rival_of(b)):
                merge(a, b, Reason("both_scripts"))

    def _listing(self, page: PageFacts, citation: Citation) -> Iterator[Listing]:
        def distinct(mentions: Sequence[Mention]) -> list[Profile]:
            return list(dict.fromkeys(self._profile(page.doc_id, mention) for mention in mentions))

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
        if named := [author for author in authors if author.names]:
            note_work(named, citation.title, doi=citation.doi)
        place = (page.doc_id, citation.start_char, citation.end_char)
        yield Listing(place, citation.title, citation.year, citation.doi, citation.is_truncated, credits)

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
