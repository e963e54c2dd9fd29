"""The people and the citations of one site, or of one page that is part of nobody's.

Within that reach, names that fit each other and nobody else are one person. Only authors who may well have a namesake
there are left to the scorer, which sees what other sites say of their works.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from types import MappingProxyType

from namerec_core.facts.both_scripts import is_latin, parted, sounding_alike
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.name_links import HOMEPAGE
from namerec_core.facts.page import Mention
from namerec_core.facts.page_facts import PageFacts
from namerec_core.facts.site_signs import page_address
from namerec_core.identity.evidence import note_circle, note_work
from namerec_core.identity.fit import blocks_of, join_fitting, names_fit, resemble
from namerec_core.identity.model import IdentityModel
from namerec_core.identity.owner_profile import gather_owner, owners_identifiers
from namerec_core.identity.profile import SEED, Profile, Reason, Spelling, merge, remaining, spelling_key
from namerec_core.identity.site_owners import Ownership
from namerec_core.names.person_name import N_BLOCKINGS, PersonName
from namerec_core.storage.ids import digest
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import title_key

# A student may have written with the group as an undergraduate, or before a master's degree.
_YEARS_BEFORE_ARRIVAL = 4


class SitePeople:
    def __init__(
        self,
        ownership: Ownership,
        pages: Sequence[PageFacts],
        rivals: Mapping[str, set[str]],
        model: IdentityModel,
        apart: Mapping[str, str] = MappingProxyType({}),
        named: Container[str] = (),
    ) -> None:
        """`pages` may be a part of a large site. `rivals` has, for keys in corrections, those that are someone else.

        `apart` gives some mentions, by id, a key of their own instead of their spelling's. A spelling whose key
        a correction has `named` is one person all over its page.
        """
        self.ownership, self.pages = ownership, sorted(pages, key=lambda page: page.doc_id)
        self._rivals, self._model, self._singled_out, self._named = rivals, model, apart, named
        self._reason = model.reason("same_site" if ownership.is_shared else "same_page")
        self._places = {f"same_site {ownership.site}" if ownership.is_shared else f"same_page {pages[0].doc_id}"}
        self._places.update([f"same_site {ownership.within}"] if ownership.within and ownership.is_shared else ())
        self._profiles: dict[str, Profile] = {}
        self._apart: dict[str, tuple[Profile, Profile]] = {}
        """Authors who are kept apart from the others of their spelling, each with the profile of those."""
        self._single: set[Profile] = set()
        """Those of one word who are people even if nobody's fuller name has that word."""
        self.mentions: list[tuple[str, str]] = []
        """Each mention's id and spelling key."""
        self.listings: list[Listing] = []
        self.owner = self._owner()
        self.owner_key = self.owner.seed if self.owner else None
        self._students = self._arrivals()
        for page in self.pages:
            profiles = self._add_mentions(page)
            self.listings += [listing for one in _titled(page) for listing in self._listing(page, one, profiles)]

    def profiles(self) -> list[Profile]:
        for author, spelled in self._apart.values():
            if not (spelled.successor or spelled.spellings.total() or spelled is self.owner):
                author.absorb(spelled, self._reason)  # nobody else has that spelling, and a correction may name it
        whole = [profile for profile in remaining(self._profiles.values()) if profile.name.is_whole]
        parts = [profile for profile in remaining(self._profiles.values()) if not profile.name.is_whole]
        apart = [author for author, _ in self._apart.values()]
        # A single mention waits its turn, or it would be a second person whom all the others might mean.
        if waiting := {key for mention_id, key in self.mentions if mention_id in self._singled_out}:
            self._join_fitting([profile for profile in whole if profile.seed not in waiting])
        self._join_fitting(whole)
        self._join_other_names(whole)
        if self.owner and self.ownership.owner:
            own_name = parted(self.ownership.owner.mention)[0].name
            claimed = [self._profile(page, page.claim.owner) for page in self.pages if page.claim.owner]
            gather_owner(self.owner, own_name, whole, apart, claimed, len(self.listings), self._model)
            self.owner.current.identifiers |= owners_identifiers(self.owner.current, self.ownership, self.pages)
        nobody = self._join_parts_of_names(remaining(parts), remaining([*whole, *apart]))
        everyone = (profile for profile in remaining([*self._profiles.values(), *apart]) if profile not in nobody)
        # A name that stands only in a title is a person if it is an owner's.
        people = [one for one in everyone if one.spellings.total() or one.homepages or one.seed in self._named]
        note_circle(people, self._model.lexicon)
        return people

    def _join_fitting(self, profiles: Sequence[Profile]) -> None:
        for way in range(N_BLOCKINGS):
            blocks = defaultdict(list)
            for profile in remaining(profiles):
                blocks[blocks_of(profile)[way]].append(profile)
            for block in blocks.values():
                if len(block) > 1:
                    join_fitting(block, self._reason)

    def _owner(self) -> Profile | None:
        if not (owner := self.ownership.owner):
            return None
        # In another part of a large site, a page of that part stands in. The site joins the two later.
        page = next((page for page in self.pages if page.doc_id == owner.doc_id), self.pages[0])
        profile = self._profile(
            page, owner.mention if page.doc_id == owner.doc_id else owner.mention._replace(mention_id="")
        )
        profile.homepages[self.ownership.site] = owner.homepage
        profile.links |= {self.ownership.site.lower(), page_address(owner.homepage)}
        profile.own_names.add(parted(owner.mention)[0].text)
        self._single.add(profile)
        return profile

    def _arrivals(self) -> dict[str, list[tuple[Profile, int]]]:
        """By block, the students whose first year is known."""
        students = defaultdict(list)
        for page in self.pages:
            for mention, year in page.arrivals:
                if not (self.owner and names_fit([mention.name], self.owner.names)):
                    students[mention.name.block(0)].append((self._profile(page, mention), year))
        return students

    def _profile(self, page: PageFacts, mention: Mention) -> Profile:
        key = self._singled_out.get(mention.mention_id) or spelling_key(page.doc_id, mention.text)
        if not (profile := self._profiles.get(key)):
            profile = self._profiles[key] = self._new_profile(key, mention)
        if mention.in_title:
            profile.certainty = max(profile.certainty, page.confidences.get(mention.mention_id, 1.0))
        return profile

    def _new_profile(self, key: str, mention: Mention) -> Profile:
        readings = parted(mention)
        profile = Profile({key: SEED}, {_whole_or_one_word(one.name) for one in readings}, places={*self._places})
        profile.rivals.update(self._rivals.get(key, ()))
        for reading in readings:
            profile.spellings[_spelling(reading)] = 0  # which keeps a name that stands only in a title
        return profile

    def _add_mentions(self, page: PageFacts) -> dict[int, Profile]:
        """Returns the profile of each mention, by where it starts."""
        profiles = {mention.start_char: self._profile(page, mention) for mention in page.mentions}
        for citation in _titled(page):
            self._set_apart(citation, profiles)
        for mention in page.mentions:
            profile = profiles[mention.start_char]
            for reading in parted(mention):
                profile.spellings[_spelling(reading)] += 1
            profile.certainty = max(profile.certainty, page.confidences.get(mention.mention_id, 1.0))
            self.mentions.append((mention.mention_id, profile.seed))
        for named, scheme, value in page.identifiers:
            if named and scheme == HOMEPAGE:
                profiles[named.start_char].links.add(value)
            elif named:
                profiles[named.start_char].identifiers[f"{scheme} {value}"] = page.doc_id
        for named, institution in page.institutions:
            if placed := profiles[named.start_char] if named else self.owner:
                placed.affiliations.add(institution)
        self._single.update(profiles[mention.start_char] for mention in page.single_names)
        return profiles

    def _set_apart(self, citation: Citation, profiles: dict[int, Profile]) -> None:
        """One page may have several "Y. Wang"s, and so may one citation."""
        seen: Counter[Profile] = Counter()
        for author in citation.authors:
            seen[spelled := profiles[author.start_char]] += 1
            name = author.name
            has_initials = name.is_whole and not name.has_full_given
            too_young = self._too_young(name, citation.year) if has_initials else []
            if author.mention_id in self._singled_out:
                spelled.rivals.update(too_young)
                continue
            if seen[spelled] == 1 and not (
                too_young or (has_initials and self._model.lexicon.has_common_surname(name))
            ):
                continue
            key = f"{spelled.seed} {digest(title_key(citation.title or ''))[:8]} {seen[spelled]}"
            if spelled.seed in self._named and seen[spelled] == 1:
                spelled.members[key] = Reason("correction")  # it is about the whole spelling; the key passes its id on
                continue
            if key not in self._apart:
                self._apart[key] = self._new_profile(key, author), spelled
            profiles[author.start_char], _ = self._apart[key]
            profiles[author.start_char].rivals.update(too_young)

    def _too_young(self, name: PersonName, year: int | None) -> list[str]:
        """The keys of the students who came too late to have written this."""
        students = self._students.get(name.block(0), ())
        return [student.seed for student, came in students if year and year < came - _YEARS_BEFORE_ARRIVAL]

    def _listing(self, page: PageFacts, citation: Citation, profiles: Mapping[int, Profile]) -> Iterator[Listing]:
        def distinct(mentions: Sequence[Mention]) -> list[Profile]:
            return list(dict.fromkeys(profiles[mention.start_char] for mention in mentions))

        authors, editors, owner = distinct(citation.authors), distinct(citation.editors), self.owner
        self._single.update(author for author in authors if not author.name.is_whole)
        # "With" gives no order of authors.
        credits = [
            Credit(author.seed, author.name.block(0), "author", None if citation.implies_owner else position, False)
            for position, author in enumerate(authors, 1)
        ]
        may_hide_owner = citation.implies_owner or citation.authors_truncated
        if (
            may_hide_owner
            and owner
            and not any(resemble(author.name, owner.name, self._model.lexicon) for author in authors)
        ):
            credits.append(Credit(owner.seed, owner.name.block(0), "author", None, True))
            authors.append(owner)
        if not (credits or citation.group_authors) and (citation.implies_owner or not editors):
            return
        credits += [Credit(x.seed, x.name.block(0), "editor", position, False) for position, x in enumerate(editors, 1)]
        if authors:
            note_work(authors, citation, f"{page.doc_id} {citation.start_char}")
        yield Listing.of(page.doc_id, citation, credits)

    def _join_other_names(self, whole: Sequence[Profile]) -> None:
        """A name in two scripts, and a former name."""
        bearers = defaultdict(list)
        for profile in remaining(whole):
            for name in profile.names:
                bearers[name].append(profile)
        twins = [(self._profile(page, a), self._profile(page, b)) for page in self.pages for a, b in page.twins]
        if not all(map(is_latin, bearers)):
            twins += [(bearers[a][0], bearers[b][0]) for a, b in sounding_alike(bearers)]
        for native, latin in twins:
            a, b = native.current, latin.current
            shares_a_script = not set(map(is_latin, a.names)).isdisjoint(map(is_latin, b.names))
            if a is not b and not a.is_rival_of(b) and (names_fit(a.names, b.names) or not shares_a_script):
                merge(a, b, self._model.reason("both_scripts"))
        for page in self.pages:
            for present, former in page.renamings:
                if person := self._profile(page, present) if present else self.owner:
                    self._rename(person.current, self._profile(page, former).current, whole)

    def _rename(self, person: Profile, former: Profile, whole: Sequence[Profile]) -> None:
        if person is former or person.is_rival_of(former):
            return
        reason = self._model.reason("former_name")
        person.own_names.update(spelling.text for spelling in person.spellings)
        if not former.name.is_whole:  # "née Roe"
            former.names = {PersonName(person.name.given, former.name.family)}
            join_fitting([former, *(x for x in remaining(whole) if names_fit(x.names, former.names))], reason)
        if not person.is_rival_of(former.current):
            merge(person, former.current, reason)

    def _join_parts_of_names(self, parts: Sequence[Profile], people: Sequence[Profile]) -> set[Profile]:
        """ "Dr Doe" and "Jane" mean the one person who has that name, or else the owner. Returns the leftovers."""
        owner, nobody = self.owner and self.owner.current, set()
        bearers: dict[str, dict[PersonName, Profile]] = defaultdict(dict)
        for person in people if parts else ():
            for word in {word for name in person.names for word in (*name.family, *name.given[:1])}:
                if not any(
                    names_fit([name], [person.name]) and not person.name.has_full_given for name in bearers[word]
                ):
                    bearers[word][person.name] = person
        for part in sorted(parts, key=lambda part: (part is not owner, part not in self._single)):
            word = part.name.family[-1]
            fitting = list(bearers[word].values()) if len(word) > 1 else []
            if owner and any(word in (*name.family, *name.given[:1]) for name in owner.names) and len(word) > 1:
                fitting = [owner]
            if part is owner or part.name.is_whole or (part in self._single and len(word) > 1 and not fitting):
                bearers[word][part.name] = part
            elif len(fitting) == 1 and not fitting[0].is_rival_of(part):
                part.names = set()
                fitting[0].absorb(part, self._reason)
            elif part.seed not in self._named and not (part.works and len(word) > 1):
                nobody.add(part)
        return nobody


def _titled(page: PageFacts) -> list[Citation]:
    """The others give no work."""
    return [citation for citation in page.citations if citation.title]


def _spelling(mention: Mention) -> Spelling:
    return Spelling(mention.text, mention.first_name, mention.middle_name, mention.last_name)


def _whole_or_one_word(name: PersonName) -> PersonName:
    """Whether a word alone is a first or a last name is a guess, so it is always kept as a last name."""
    return name if name.is_whole else PersonName((), name.family[-1:] or name.given[:1] or ("",))
