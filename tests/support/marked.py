"""Pages whose names are marked: {Jane|Doe}, {Doe,|J.} and {|Doe} give the given and the family name."""

import re
from dataclasses import replace

from namerec_core.document.document import Document
from namerec_core.facts.finding import find_facts
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.identity.blocks import people_of_sites, resolve_all
from namerec_core.identity.model import shipped_model
from namerec_core.names.labels import positions
from namerec_core.names.name import Name, Word


def unmarked(marked):
    text, names = "", []
    for number, part in enumerate(re.split(r"\{(.*?)\}", marked)):
        if number % 2:
            before, after = part.split("|")
            part, is_inverted = f"{before} {after}".strip(), before.endswith(",")
            given, family = (after, before[:-1]) if is_inverted else (before, after)
            given = [(word, "Middle" if place else "First") for place, word in enumerate(given.split())]
            family = [(word, "Last") for word in family.split()]
            words = family + given if is_inverted else given + family
            labelled = (
                Word(word, position, kind, "Initial" if word.isupper() and len(word.strip(".")) < 2 else "Full")
                for (word, kind), position in zip(words, positions(len(words)), strict=True)
            )
            names.append(Name(part, len(text), len(text) + len(part), tuple(labelled)))
        text += part
    return text, names


def surname_first(name):
    """As a model may label two words."""
    first, last = name.words
    return replace(name, words=(replace(first, part="Last"), replace(last, part="First")))


def named_page(text, names, url="https://example.edu/a.html", title="", in_title=(), links=()):
    mentions = [Mention.of(name, f"{url} {name.start_char}") for name in names]
    in_title = [Mention.of(name, f"{url} title {name.start_char}")._replace(in_title=True) for name in in_title]
    return NamedPage(url, Document(text, title, links=links), mentions, in_title)


def page(marked, url="https://example.edu/a.html", title="", links=()):
    return named_page(*unmarked(marked), url, *unmarked(title), links)


def facts_of(one):
    return find_facts(one.url, one)


def site_people(*pages, named=()):
    """Of pages that have one owner, or of one page."""
    [people] = people_of_sites(map(facts_of, pages), shipped_model(), named)
    return people


def everyone(facts):
    """The people of a crawl."""
    sites = people_of_sites(facts, shipped_model())
    return resolve_all([profile for site in sites for profile in site.profiles()], shipped_model())


def spellings(profiles):
    return sorted(sorted({spelling.text for spelling in profile.spellings}) for profile in profiles)
