"""What a citation says about who its authors are."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from namerec_core.facts.citations.citation import Citation
from namerec_core.identity.lexicon import Lexicon
from namerec_core.identity.profile import Profile
from namerec_core.names.name import fold
from namerec_core.names.person_name import PersonName
from namerec_core.works.grouping import MAX_AUTHORS
from namerec_core.works.titles import is_stock, title_key

CIRCLE_BITS, LAST_RANK = 2048, 20
_LARGEST_CIRCLE, _LEAST_RARITY_IN_A_CIRCLE = 60, 9.0
_SHORT_TITLE = 25
_WORD = re.compile(r"[^\W\d_]{2,}")
_FUNCTION_WORDS = frozenset(
    """
    about an and are as at by de der des die for from in into is la of on over the their through to und via with
    """.split()
)
_SAID_OF_ANY_VENUE = frozenset(
    """
    annual arxiv conf conference corr int international journal long meeting nd papers preprint proc proceedings rd
    short st symposium th vol volume workshop
    """.split()
)
_SAID_OF_ANY_INSTITUTION = frozenset(
    """
    center centre college computer department dept di division engineering faculty inst institute lab laboratory
    research school science sciences technology univ universidad universita universitat universite university
    """.split()
)


def words_of(text: str) -> list[str]:
    return [word for word in _WORD.findall(fold(text)) if word not in _FUNCTION_WORDS]


@lru_cache(maxsize=10_000)
def institution_words(affiliation: str) -> frozenset[str]:
    return frozenset(words_of(affiliation)) - _SAID_OF_ANY_INSTITUTION


@lru_cache(maxsize=50_000)
def coauthor_key(name: PersonName) -> str:
    """The surname, the initial and, if it is known, the first name: "wang y yifan" or "wang y "."""
    return f"{name.block(0)} {''.join(word for word in name.given[:2] if len(word) > 1)}"


def note_circle(people: Sequence[Profile], lexicon: Lexicon) -> None:
    """Two sites that name the same people are of one community, and so more likely to mean the same "Y. Wang"."""
    counts: Counter[str] = Counter()
    for person in people:
        given, family = name = person.name
        if lexicon.rarity(PersonName(tuple(word[:1] for word in given[:1]), family)) > _LEAST_RARITY_IN_A_CIRCLE:
            counts[name.block(0)] += 1 + len(person.works)
    blocks = sorted(counts, key=lambda block: (-counts[block], block))[:_LARGEST_CIRCLE]
    bits = {block: 1 << zlib.crc32(block.encode()) % CIRCLE_BITS for block in blocks}
    circle = sum(set(bits.values()))
    for person in people:
        person.circle = circle & ~bits.get(person.name.block(0), 0)


def note_work(authors: Sequence[Profile], citation: Citation, seat: str) -> None:
    """`authors` has a profile of its own for each author, and `seat` is unlike that of any other citation."""
    names = [author.name for author in authors]
    title = citation.title or ""
    key, label = title_key(title), " ".join(title.split())[:80]
    if len(key) < _SHORT_TITLE or is_stock(title):  # many works are called "Introduction"
        key += " ".join(sorted(name.block(0) for name in names)) if len(names) > 1 else authors[0].seed
    topics, keys = words_of(title), list(map(coauthor_key, names))
    venue = " ".join(word for word in words_of(citation.venue or "") if word not in _SAID_OF_ANY_VENUE)
    n_before: Counter[str] = Counter()
    for place, (author, name) in enumerate(zip(authors, names, strict=True)):
        # The second "Y. Wang" of a work is the second wherever it is cited.
        n_before[block := name.block(0)] += 1
        author.works[f"{key} {n_before[block]}"] = label
        if citation.doi:
            author.works[f"{citation.doi} {n_before[block]}"] = label
        if citation.year:
            author.years.add(citation.year)
        if len(authors) > 1 and not citation.implies_owner:
            author.ranks.add(LAST_RANK * place // (len(authors) - 1))
        if len(authors) <= MAX_AUTHORS:
            author.topics.update(topics)
            author.venues.update([venue] if venue else ())
            if citation.kind != "talk":  # the people beside a talk may be its hosts, or the other speakers
                author.coauthors.update(keys[:place], keys[place + 1 :])
    _note_seats(authors, names, seat)


def _note_seats(authors: Sequence[Profile], names: Sequence[PersonName], seat: str) -> None:
    """Two authors of one work are two people. Only those whose names share a word need to be told."""
    by_word = defaultdict(list)
    for author, name in zip(authors, names, strict=True):
        for word in {*name.block(0).split()[:1], *name.family, *(word for word in name.given if len(word) > 1)}:
            by_word[word].append(author)
    for alike in by_word.values():
        for author in alike if len(alike) > 1 else ():
            author.seats.add(seat)
