"""What on a site is its owner's. They get more benefit of the doubt there than anyone else."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from namerec_core.facts.both_scripts import is_latin, may_translate
from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.fit import blocks_of, may_be, names_fit, resemble
from namerec_core.identity.model import IdentityModel
from namerec_core.identity.profile import Profile, Reason, remaining
from namerec_core.identity.site_owners import Ownership
from namerec_core.identity.sites import is_front_page
from namerec_core.names.person_name import N_BLOCKINGS, PersonName

_SHARE_OF_OWN_WORKS = 1 / 3


def gather_owner(
    owner: Profile,
    own_name: PersonName,
    spelled: Sequence[Profile],
    apart: Sequence[Profile],
    claimed: Sequence[Profile],
    n_citations: int,
    model: IdentityModel,
) -> None:
    """On her own site, "J. Doe" is Jane even where a John Doe is named too. `claimed` head pages of the site."""
    owner, lexicon, reason = owner.current, model.lexicon, model.reason("site_owner")

    def fits(other: Profile) -> bool:
        """One misread middle name must not keep the right one out."""
        is_own = own_name.has_full_given and other.name.has_full_given
        is_own = is_own and names_fit([own_name], other.names) and not owner.is_rival_of(other)
        return other is not owner and (is_own or may_be(owner, other, lexicon))

    for other in (profile.current for profile in claimed):
        if other is not owner and not owner.is_rival_of(other) and _is_another_form(other.name, owner, model):
            owner.absorb(other, reason)
    blocks = {name.block(way) for name in owner.names for way in range(N_BLOCKINGS)}
    words = {word for name in owner.names for word in name.given + name.family if len(word) > 1}
    spelled, apart = (
        [x for x in others if not (blocks.isdisjoint(blocks_of(x)) and words.isdisjoint(x.name.given + x.name.family))]
        for others in (remaining(spelled), remaining(apart))
    )
    for others, why in ((spelled, reason), (apart, model.reason("same_site"))):
        for other in filter(fits, _without_rivals(list(filter(fits, remaining(others))))):
            owner.absorb(other, why)
    _gather_misread(owner, remaining([*spelled, *apart]), n_citations, model, reason)


def _is_another_form(name: PersonName, owner: Profile, model: IdentityModel) -> bool:
    if is_latin(name) in map(is_latin, owner.names):
        return any(resemble(name, own, model.lexicon) for own in owner.names)
    return name.is_whole and may_translate(*sorted((name, owner.name), key=is_latin))


def _without_rivals(profiles: Sequence[Profile]) -> list[Profile]:
    """Of two who fit the owner in one list of authors, either may be meant."""
    seats = Counter(seat for profile in profiles for seat in profile.seats)
    alone = [profile for profile in profiles if all(seats[seat] == 1 for seat in profile.seats)]
    return sorted(alone, key=lambda profile: (-len(profile.works), profile.seed))


def _gather_misread(
    owner: Profile, others: Sequence[Profile], n_citations: int, model: IdentityModel, reason: Reason
) -> None:
    """If "Tao Ni" was read surname first, "T Ni" does not fit. It is he if cited often, and never with him."""
    lexicon, own = model.lexicon, owner.name
    own_works = set(owner.works.values())
    words, by_name = {word for word in own.given + own.family if len(word) > 1}, defaultdict(list)
    for other in others:
        if other is not owner and not words.isdisjoint((name := other.name).given + name.family):
            by_name[name].append(other)
    for name, alike in by_name.items():
        if may_be(owner, alike[0]) or not resemble(name, own, lexicon) or any(map(owner.is_rival_of, alike)):
            continue
        if any(not own_works.isdisjoint(one.works.values()) for one in alike):
            continue
        n_shared = len(words.intersection(name.given + name.family))
        is_same_in_full = n_shared > 1 and (lexicon.is_rare(own) or n_shared == len(words))
        if is_same_in_full or sum(len(one.works) for one in alike) >= max(2, _SHARE_OF_OWN_WORKS * n_citations):
            for other in _without_rivals(alike):
                owner.absorb(other, reason)


def owners_identifiers(owner: Profile, ownership: Ownership, pages: Sequence[PageFacts]) -> dict[str, str]:
    """Those that stand by no name, on the pages where the owner speaks. Of each scheme, one at most."""
    named = {(x.scheme, x.value) for page in pages for x in page.identifiers if x.mention}
    given: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        is_claimed = any(page.claim.owner and page.claim.owner.text == one.text for one in owner.spellings)
        if is_claimed or ownership.kind == "personal" or is_front_page(page.url, ownership.site):
            for mention, scheme, value in page.identifiers:
                is_free = not mention and (scheme, value) not in named
                if is_free and (scheme != "github" or _is_own_account(value, owner, ownership)):
                    given[scheme][value] += [page.doc_id] * (1 + is_front_page(page.url, ownership.site))
    found = {}
    for scheme, values in given.items():
        (value, doc_ids), *others = sorted(values.items(), key=lambda entry: -len(entry[1]))
        is_known = any(identifier.startswith(f"{scheme} ") for identifier in owner.identifiers)
        if not is_known and all(len(other) < len(doc_ids) for _, other in others):
            found[f"{scheme} {value}"] = doc_ids[0]
    return found


def _is_own_account(account: str, owner: Profile, ownership: Ownership) -> bool:
    """Many footers link to the maker of their theme, and a group's account is not its head's."""
    if ownership.kind == "personal" and account in re.split("[./~]", ownership.site.lower()):
        return True
    words = (word for name in owner.names for word in ("".join(name.given), *name.family) if len(word) > 2)
    return any(word in account for word in words) and not re.search("lab|group", account)
