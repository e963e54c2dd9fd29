"""Entries -> citations: their people, their year, and what is certain from their syntax."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from namerec_core.facts.citations.citation import WORK_KINDS, Citation
from namerec_core.facts.citations.edges import mended, venue_name
from namerec_core.facts.citations.entries import Answers, Entry, Stretch
from namerec_core.facts.citations.features import YEAR, word_of
from namerec_core.facts.citations.tokens import Tokens
from namerec_core.facts.identifiers import arxiv_id_in, doi_in, doi_of_link
from namerec_core.facts.page import Mention
from namerec_core.models.citations.scheme import Field

_ROLES = [Field.AUTHOR, Field.COAUTHOR, Field.EDITOR]
_MORE = re.compile(r"(?i)et\.? ?al\b|\d+ (?:more|other|co-?)\s?authors?|\bothers\b|\. ?\. ?\.|\u2026|\bu\. ?a\.|\u7b49")
_DITTO = re.compile(r"(?:\[?\d{1,4}[.\])]? )?(?:[\u2014\u2015]{2,}|[-_\u2013]{3,}|[\u2e3a\u2e3b]|\u2014[.,]|Idem\b)")
_AFTER_LAST_AUTHOR = 12
# Logits. Of several candidates the best is the year, even if the network is in doubt between them.
_LIKELY_YEAR, _POSSIBLE_YEAR = -1.5, -5.0
_FIRST_MODERN_YEAR = 1900
_LAST_SHORT_YEAR = 50
_NO_HEADING = 7


def year_of(tokens: Tokens, place: int) -> int | None:
    """What the token would mean as a year: 2020, or the 20 of ACL'20."""
    token = tokens.strings[place]
    if word_of(token) == YEAR:
        return int(token)
    if len(token) == 2 and token.isdecimal() and place and tokens.strings[place - 1] in "'\u2018\u2019":
        return int(token) + (2000 if int(token) <= _LAST_SHORT_YEAR else 1900)
    return None


class Assembler:
    def __init__(self, tokens: Tokens, answers: Answers, entries: Sequence[Entry]) -> None:
        self._tokens, self._answers, self._entries, self._page = tokens, answers, entries, tokens.page
        self._links = sorted(tokens.page.document.links, key=lambda link: link.end_char)
        self._link_ends = [link.end_char for link in self._links]

    def citations(self) -> Iterator[Citation]:
        previous: Sequence[Mention] = ()
        repeated: Sequence[Mention] = ()
        for entry, heading_year in zip(self._entries, self._heading_years(), strict=True):
            citation = self._citation(entry, heading_year)
            if previous and _DITTO.match(self._page.text, citation.start_char):
                # Alone, the dash stands for all authors above. Before further ones, for those that it stood for there.
                repeated = repeated if citation.authors else previous
                citation.authors, citation.implies_owner = [*repeated, *citation.authors], False
            else:
                previous = citation.authors
                repeated = previous[:1]
            yield citation

    def _citation(self, entry: Entry, heading_year: int | None) -> Citation:
        tokens, title = self._tokens, entry.title
        start, end = int(tokens.starts[entry.first]), int(tokens.ends[entry.end - 1])
        text = self._page.text[start:end]
        links = self._links[bisect_right(self._link_ends, start) : bisect_left(self._link_ends, end + 1)]
        people, groups = self._people(entry), self._groups(entry)
        authors = people[Field.AUTHOR] + people[Field.COAUTHOR]
        is_shared = len(people[Field.COAUTHOR]) > len(people[Field.AUTHOR])
        core = slice(title.first, title.end) if title else slice(entry.first, entry.end)
        kind = WORK_KINDS[self._answers.kinds[core].mean(0).argmax()]
        is_edited_book = kind == "book" and bool(people[Field.EDITOR])
        return Citation(
            self._text(title, entry),
            start,
            end,
            authors=sorted(authors, key=lambda author: author.start_char),
            editors=people[Field.EDITOR],
            group_authors=groups,
            implies_owner=is_shared or not (authors or groups or is_edited_book),
            authors_truncated=self._leaves_out_some(authors),
            year=self._year(entry, _LIKELY_YEAR) or heading_year or self._year(entry, _POSSIBLE_YEAR),
            venue=venue_name(self._text(entry.venue, entry) or "") or None,
            kind=kind,
            doi=doi_in(text) or next(filter(None, (doi_of_link(link.target) for link in links)), None),
            arxiv_id=next(filter(None, map(arxiv_id_in, (text, *(link.target for link in links)))), None),
            confidence=entry.probability,
        )

    def _text(self, field: Stretch | None, entry: Entry) -> str | None:
        if not field:
            return None
        return self._tokens.text(*mended(self._tokens, field.first, field.end, range(entry.first, entry.end)))

    def _people(self, entry: Entry) -> dict[Field, list[Mention]]:
        people: dict[Field, list[Mention]] = {role: [] for role in _ROLES}
        low, high = self._tokens.names.searchsorted([entry.first, entry.end])
        places = self._tokens.names[low:high]
        odds = np.exp(self._answers.fields[places][:, _ROLES].clip(max=30))
        for mention, place, roles in zip(self._page.mentions[low:high], places.tolist(), odds.tolist(), strict=True):
            if sum(roles) > 0.5 and not (entry.title and entry.title.first <= place < entry.title.end):
                people[_ROLES[roles.index(max(roles))]].append(mention)
        return people

    def _groups(self, entry: Entry) -> list[str]:
        in_group = self._answers.fields[entry.first : entry.end, Field.GROUP] > 0
        if not in_group.any():
            return []
        runs = (list(run) for is_in, run in groupby(range(len(in_group)), in_group.__getitem__) if is_in)
        stretches = (Stretch(entry.first + run[0], entry.first + run[-1] + 1, 1) for run in runs)
        names = dict.fromkeys(" ".join((self._text(one, entry) or "").split()).lstrip(",;. ") for one in stretches)
        # One word is likelier a surname that was missed, unless it is an acronym.
        return [name for name in names if len(name) > 2 and (" " in name or name.isupper() or not name.isascii())]

    def _leaves_out_some(self, authors: Sequence[Mention]) -> bool:
        if not authors:
            return False
        start, end = min(one.start_char for one in authors), max(one.end_char for one in authors)
        found = _MORE.search(self._page.text, start, end + 2 * _AFTER_LAST_AUTHOR)
        return bool(found and found.start() < end + _AFTER_LAST_AUTHOR)

    def _year(self, entry: Entry, least_logit: float) -> int | None:
        logits = self._answers.fields[entry.first : entry.end, Field.YEAR]
        likely = np.flatnonzero(logits > least_logit)
        years = (year_of(self._tokens, entry.first + place) for place in likely[np.argsort(-logits[likely])])
        # To the network all years look alike, and so does the volume 1628.
        return min(filter(None, years), key=lambda year: year < _FIRST_MODERN_YEAR, default=None)

    def _heading_years(self) -> Iterator[int | None]:
        """A year holds for the entries below it, up to the next heading that is not a lesser one."""
        tokens = self._tokens
        headings = [block for block in self._page.document.blocks if block.kind == "heading"]
        firsts, ends = tokens.bounds(headings)
        ranks = np.full(len(tokens), _NO_HEADING)
        for heading, first, end in zip(headings, firsts, ends, strict=True):
            ranks[first:end] = heading.level
        is_year = self._answers.fields[:, Field.HEADING_YEAR] > 0
        for place in np.flatnonzero(tokens.starts_line & np.roll(tokens.starts_line, -1)):
            is_year[place] |= word_of(tokens.strings[place]) == YEAR
        events = np.flatnonzero(is_year | (tokens.starts_line & (ranks < _NO_HEADING)))
        year, rank, done = None, _NO_HEADING, 0
        for entry in self._entries:
            for place in events[slice(*events.searchsorted([done, entry.first]))]:
                if is_year[place] or ranks[place] <= rank:
                    year, rank = year_of(tokens, place) if is_year[place] else None, ranks[place]
            done = entry.end
            yield year
