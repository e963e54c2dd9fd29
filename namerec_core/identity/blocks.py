"""The blocks in which profiles meet.

A name falls into several blocks, one for each way of blocking. The ways take turns, each on the profiles that the one
before has merged. So a profile is in one block at a time, and the scorer sees all of it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.fit import blocks_of
from namerec_core.identity.model import IdentityModel
from namerec_core.identity.profile import Profile
from namerec_core.identity.resolving import Scorer, resolve
from namerec_core.identity.site_owners import Ownership, ownerships
from namerec_core.identity.site_people import SitePeople
from namerec_core.identity.sites import reading_order, territory_of
from namerec_core.names.person_name import N_BLOCKINGS


def reach_of(doc_id: str, ownership: Ownership) -> str:
    """The same for all the pages on which a name means one person."""
    return f"{ownership.site} {ownership.owner.doc_id if ownership.owner else ''}" if ownership.is_shared else doc_id


def people_of_sites(
    pages: Iterable[PageFacts], model: IdentityModel, named: Container[str] = ()
) -> Iterator[SitePeople]:
    """The graph's first steps for a crawl that fits in memory."""
    territories = defaultdict(list)
    for page in sorted(pages, key=lambda page: reading_order(page.url)):
        territories[territory_of(page.url)].append(page)
    for territory in territories.values():
        reaches: dict[str, tuple[Ownership, list[PageFacts]]] = {}
        for page, (doc_id, ownership) in zip(territory, ownerships(territory, model.lexicon), strict=True):
            reaches.setdefault(reach_of(doc_id, ownership), (ownership, []))[1].append(page)
        yield from (SitePeople(ownership, own, {}, model, named=named) for ownership, own in reaches.values())


def resolve_all(profiles: Sequence[Profile], model: IdentityModel, scorer: Scorer | None = None) -> list[Profile]:
    """Its next step, likewise. Only a block that mixes blocks of the first way has anything new to compare."""
    people = list(profiles)
    for way in range(N_BLOCKINGS):
        blocks, first = defaultdict(list), defaultdict(set)
        for person in people:
            keys = blocks_of(person)
            blocks[keys[way]].append(person)
            first[keys[way]].add(keys[0])
        people = []
        for key, block in blocks.items():
            people += resolve(block, model, scorer) if len(first[key] if way else block) > 1 else block
    return people
