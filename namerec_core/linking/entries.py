"""The user's people and ours, in the one form in which they are compared."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

from namerec_core.document.document import Document, Link
from namerec_core.facts.careers.institutions import institution_key, is_department, is_known, is_specific
from namerec_core.facts.name_links import identifiers_of
from namerec_core.facts.page import NamedPage
from namerec_core.facts.site_signs import page_address
from namerec_core.identity.evidence import institution_words
from namerec_core.identity.fit import as_called
from namerec_core.identity.model import shipped_model
from namerec_core.identity.sites import site_of
from namerec_core.linking.known import Known
from namerec_core.names.person_name import ANY_ORDER, PersonName, person_name, typed_name
from namerec_core.storage.schemas import Row

PEOPLE_COLUMNS = tuple("person_id first_name middle_name last_name variants orcid n_works affiliations sites".split())
_LEAST_RARITY_BY_INITIAL = 9.5
"""Under this, a surname and an initial suggest nobody: "Y. Wang" would be offered to hundreds."""
_ASIDE = re.compile(r'\([^()]*\)|\[[^\[\]]*\]|["“][^"“”]*["”]')
_KOREAN_NAME = re.compile("[가-힣]{2,3}")
_MAX_VARIANTS, _MAX_WORDS, _LONGEST_INSTITUTION = 10, 40, 8


class Kind(IntEnum):
    """How someone appears in the crawl. A list may hold most of the owners, and few of those who are only cited."""

    OWNER = 0
    NAMED = 1
    INITIALS = 2


class Entry(NamedTuple):
    id: str
    names: tuple[PersonName, ...]
    """The usual one, then the others that have a full given name."""
    orcid: str | None = None
    sites: frozenset[str] = frozenset()
    institutions: tuple[str, ...] = ()
    former_institutions: tuple[str, ...] = ()
    """Of positions that have ended, and of degrees."""
    records: frozenset[tuple[str, str]] = frozenset()
    """Each a scheme and a value, as in `person_identifiers`."""
    n_works: int = 0

    @classmethod
    def of_known(cls, known: Known) -> Self:
        url = known.homepage and (known.homepage if "://" in known.homepage else f"https://{known.homepage}")
        records = frozenset(_records_at(url) if url else ())
        sites = frozenset((page_address(url), site_of(url).lower()) if url and not records else ())
        orcid = known.orcid or dict(records).get("orcid")
        return cls(
            known.external_id, (_typed(known.name),), orcid, sites, _institutions(known.affiliation), (), records
        )

    @classmethod
    def of_person(cls, row: Row) -> Self:
        name = person_name(row["first_name"], row["middle_name"], row["last_name"])
        variants = map(typed_name, row["variants"][:_MAX_VARIANTS] if len(row["variants"]) > 1 else ())
        names = tuple(dict.fromkeys((name, *(one for one in variants if one.is_whole and one.has_full_given))))
        sites = frozenset(site.lower() for site in row["sites"] or ())
        return cls(
            row["person_id"], names, row["orcid"], sites, tuple(row["affiliations"] or ()), n_works=row["n_works"]
        )

    @property
    def kind(self) -> Kind:
        return Kind.OWNER if self.sites else Kind.NAMED if self.names[0].has_full_given else Kind.INITIALS

    def search_keys(self) -> Iterator[str]:
        """Two entries are compared only if they share one of these."""
        yield from filter(None, [self.orcid, *self.sites, *map(" ".join, self.records)])
        words = {word for one in self.institutions for word in institution_words(institution_key(one))}
        for name in {*self.names, *map(as_called, self.names)}:
            yield from _name_keys(name)
            yield from (f"{name.block(0)} at {word}" for word in words)


@lru_cache(maxsize=50_000)
def _name_keys(name: PersonName) -> tuple[str, ...]:
    if not name.is_whole:
        return name.family
    keys = []
    if name.has_full_given:
        others = (word for word in name.given[1:] + name.family if len(word) > 1)
        keys += [name.block(ANY_ORDER), *(" ".join(sorted((name.given[0], word))) for word in others)]
    if shipped_model().lexicon.rarity(PersonName((name.given[0][0],), name.family)) >= _LEAST_RARITY_BY_INITIAL:
        keys += [name.block(0), name.block(1)]
    elif len(words := name.given + name.family) > 2:
        keys.append(f"{name.block(0)} {words[1][0]}")  # "J. D. Williams" is far rarer than "J. Williams"
    return tuple(keys)


def _typed(text: str) -> PersonName:
    text = " ".join(_ASIDE.sub(" ", text).split()) or text
    if _KOREAN_NAME.fullmatch(text):
        return person_name(text[1:], None, text[0])
    # In "Jing WU" the capitals are a surname, and in "Jing WQ" initials.
    given, _, last = text.rpartition(" ")
    is_surname = len(last) == 2 and last.isupper() and "," not in given
    if is_surname and shipped_model().lexicon.has_common_surname(person_name(None, None, last)):
        return typed_name(f"{last}, {given}")
    return typed_name(text)


def _records_at(url: str) -> Iterable[tuple[str, str]]:
    """A "homepage" may be someone's record at Google Scholar, DBLP, GitHub or ORCID."""
    return (
        (one.scheme, one.value) for one in identifiers_of(NamedPage(url, Document("", links=[Link(0, 0, url)]), []))
    )


@lru_cache(maxsize=10_000)
def _institutions(affiliation: str | None) -> tuple[str, ...]:
    """A cell may hold a department, an institution and a town, or several of each."""
    found: list[str] = []
    for one in re.split(r"[;|]| / ", affiliation or ""):
        parts = [part.strip() for part in re.split(r"[,()]| [-–] ", one)]
        known = _known_in(one, parts)
        found += [known] if known else [part for part in parts if part and not is_department(part)]
    return tuple(filter(is_specific, found))


def _known_in(text: str, parts: list[str]) -> str | None:
    """The longest well-known name. One word must stand alone: Columbia is not in "British Columbia"."""
    words = text.split()[:_MAX_WORDS]
    runs = (words[n : n + size] for size in range(_LONGEST_INSTITUTION, 1, -1) for n in range(len(words) - size + 1))
    names = (" ".join(run).strip(",()") for run in runs if run[0].lower() not in ("of", "at", "in", "and", "the"))
    # A last part that is one word may be a town, as Cambridge or Berkeley.
    alone = [part for part in parts if not is_department(part)][:1] + [word for word in words if word.isupper()]
    return next(filter(is_known, (*names, *alone)), None)
