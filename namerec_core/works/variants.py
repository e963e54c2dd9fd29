"""Which titles are ways to write one. Only those that share a clue are ever compared."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namerec_core.works.listing import Listing
from namerec_core.works.titles import are_alike, is_stock, title_key, title_words

_IDENTIFIER = "id "
_WORDS_IN_A_CLUE = 2
_MAX_TITLES_COMPARED = 50


class Variant(NamedTuple):
    title: str
    scope: str
    doc_ids: Sequence[str]


def clues_of(listing: Listing) -> list[str]:
    """Its identifiers; and an author with the start of the title, and with its end: a slip spoils one of the two."""
    clues = [_IDENTIFIER + identifier for identifier in (listing.doi, listing.arxiv_id) if identifier]
    if (lead := listing.lead) and not is_stock(listing.title):
        words = title_words(listing.title)
        # "Et al." may hide the lead, and "with" does not say who is first.
        for block in dict.fromkeys((lead.block, listing.credits[0].block)):
            clues += [" ".join((block, *some)) for some in (words[:_WORDS_IN_A_CLUE], words[-_WORDS_IN_A_CLUE:])]
    return clues


def scope_of(listing: Listing) -> str:
    """What is found of a title holds for all its citations; of a stock title, only for those of the same author."""
    return listing.lead.block if listing.lead and is_stock(listing.title) else ""


def same_titles(clue: str, variants: Sequence[Variant]) -> Iterator[tuple[Variant, str]]:
    """Those to be filed under another title's key, each with that key."""
    variants = sorted(variants, key=lambda variant: title_key(variant.title))
    if clue.startswith(_IDENTIFIER):
        # A page that has it on two titles has a book's DOI on its chapters.
        on_pages = {(doc_id, title_key(variant.title)) for variant in variants for doc_id in variant.doc_ids}
        if len(on_pages) == len({doc_id for doc_id, _ in on_pages}):
            yield from ((variant, title_key(variants[0].title)) for variant in variants[1:])
        return
    distinct: list[str] = []
    for variant in variants:
        if usual := next(
            (title for title in distinct[-_MAX_TITLES_COMPARED:] if are_alike(title, variant.title)), None
        ):
            yield variant, title_key(usual)
        else:
            distinct.append(variant.title)
