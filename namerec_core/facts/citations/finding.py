"""Splits a page's publication lists into citations.

A citation is found from its list of authors, and its title is the best-looking one of those that
stand before, after, above or below that list. Pages keep to a layout, so neighbours vote on which.
What is left of a list of publications may be citations without authors.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from namerec_core.facts.bylines import Byline, find_bylines
from namerec_core.facts.citations.citation import Citation
from namerec_core.facts.identifiers import DOI, arxiv_id_in, doi_in, doi_of_link
from namerec_core.facts.page import NamedPage
from namerec_core.facts.sections import read_lines
from namerec_core.facts.titles import YEAR, Title, cut_title, has_details, is_prose, is_source

_YEAR = re.compile(rf"(?<![\w/:-])(?<!\d[.\u2013])({YEAR})(?![\d/]|\.\d{{3}}|[-\u2013]+\d{{3,}})")
_CONSORTIUM = re.compile(r"(?:Collaboration|Consortium|Group|Team)[,;]\s*$")
_GRANT = re.compile(r"[$£€] ?\d+[,.KkM]|\b(?:USD|EUR|AUD|Co-PIs?|PIs?)(?![A-Za-z])")
_NEIGHBOURS = 4
_LINES_ABOVE, _LINES_BELOW = 4, 3
_LONGEST_DETAILS = 260


@dataclass
class _Entry:
    title: Title
    first_line: int
    last_line: int
    byline: Byline | None = None
    support: float = 0
    """How well the neighbours fit the same layout."""


def find_citations(page: NamedPage) -> list[Citation]:
    return _Finder(page).citations()


class _Finder:
    def __init__(self, page: NamedPage) -> None:
        self.page, self.text, self.lines = page, page.text, read_lines(page.text)
        self.line_starts = [line.start for line in self.lines]
        self.links = sorted(page.document.links, key=lambda link: link.end_char)
        self.link_ends = [link.end_char for link in self.links]
        self.bylines: dict[int, list[Byline]] = {}
        for byline in find_bylines(page.text, page.mentions):
            self.bylines.setdefault(self.line_at(byline.people[0].start_char), []).append(byline)
        self.authors = {line: found for line in self.bylines if (found := self.authors_in(line))}
        self.n_bylines = Counter(person.name.block(0) for byline in self.authors.values() for person in byline.people)

    def citations(self) -> list[Citation]:
        entries = list(self.with_authors())
        taken = {line for entry in entries for line in range(entry.first_line, entry.last_line + 1)}
        entries = sorted([*entries, *self.without_authors(taken)], key=lambda entry: entry.first_line)
        limits = [entry.first_line for entry in entries[1:]] + [len(self.lines)]
        found = (self.citation(entry, limit) for entry, limit in zip(entries, limits, strict=False))
        return [citation for citation in found if citation]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset) - 1

    def line_text(self, number: int) -> str:
        return self.text[self.lines[number].start : self.lines[number].end]

    def authors_in(self, line: int) -> Byline | None:
        """A title may name someone too, so a list at the start of the line wins, and else the longest."""

        def rank(byline: Byline) -> tuple[bool, int]:
            return self.opens_line(byline, line), len(byline.people) + (byline.role == "coauthor")

        candidates = [
            byline
            for byline in self.bylines[line]
            if (byline.role in ("author", "coauthor") or (byline.role == "editor" and self.opens_line(byline, line)))
            and not self.text.endswith(("\u201c", "\u2018"), 0, byline.start)
            and any(person.name.is_whole for person in byline.people)
            and (self.opens_line(byline, line) or self.is_set_apart(byline))
            and not re.match(r"['\u2019]s\b| (?!et\b|and\b|in\b)[a-z]+ [a-z]", self.text[byline.end : byline.end + 30])
        ]
        return max(candidates, key=rank, default=None)

    def opens_line(self, byline: Byline, line: int) -> bool:
        before = self.text[self.lines[line].start : byline.start]
        return len(before) < 5 or (
            len(before) < 40 and (bool(_CONSORTIUM.search(before)) or len(cut_title(before, 0, len(before)).text) < 5)
        )

    def is_set_apart(self, byline: Byline) -> bool:
        has_cue = byline.start < byline.people[0].start_char
        return has_cue or not self.text[max(0, byline.start - 3) : byline.start].rstrip(" ")[-1:].isalnum()

    def with_authors(self) -> Iterator[_Entry]:
        options = [self.layouts(line, byline) for line, byline in self.authors.items()]
        last_line = -1
        for number, own in enumerate(options):
            near = options[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1]
            for layout, entry in own.items():
                scores = [min(2, max(-1, x[layout].title.score)) if layout in x else -1 for x in near if x is not own]
                entry.support = sum(scores) / max(2, len(scores))
            free = [entry for entry in own.values() if entry.first_line > last_line]
            best = max(free, key=lambda entry: entry.title.score + 1.5 * entry.support, default=None)
            if best and best.title.score + max(0, best.support) > 0.4:
                last_line = best.last_line
                yield best

    def layouts(self, first: int, byline: Byline) -> dict[str, _Entry]:
        text, lines, last = self.text, self.lines, self.line_at(byline.end - 1)
        if not self.opens_line(byline, first):
            title = cut_title(text, lines[first].start, byline.start)
            found = {"before": _Entry(title, first, last, byline)}
            if is_prose(text[title.end : byline.start]):
                return {}
            if title.score > 0 or byline.role != "coauthor":
                return found
            return found | self.above(first, last, byline)
        found = self.above(first, last, byline)
        after = cut_title(text, byline.end, lines[last].end)
        if after.text:
            # A title is followed by a source; a source by numbers at most.
            is_followed = re.search(r"[^\W\d]{4}.*\d|^\W*$", text[after.end : lines[last].end][:200])
            bonus = (1.0 if is_followed else -0.5) - (byline.role == "coauthor")
            found["after"] = _Entry(_adjusted(after, bonus), first, last, byline)
        elif last + 1 < len(lines) and last + 1 not in self.authors and not lines[last + 1].is_heading:
            below = cut_title(text, lines[last + 1].start, lines[last + 1].end, by_commas=False)
            penalty = 0.3 + lines[last + 1].opens_paragraph + 2 * (byline.role == "coauthor")
            found["below"] = _Entry(_adjusted(below, -penalty), first, last + 1, byline)
        return found

    def above(self, first: int, last: int, byline: Byline) -> dict[str, _Entry]:
        best, distance = None, 0.4 * self.lines[first].opens_paragraph
        for number in range(first - 1, max(-1, first - 1 - _LINES_ABOVE), -1):
            line = self.lines[number]
            if number in self.authors and self.is_only_names(number):
                break
            title = cut_title(self.text, line.start, line.end, by_commas=False)
            if line.end - title.end < 120 and not has_details(self.text[title.end : line.end]):
                title = self.whole_line(title, line.end)
            penalty = distance + 3 * line.is_heading
            if best is None or title.score - penalty > best.title.score:
                best = _Entry(_adjusted(title, -penalty), number, last, byline)
            distance += 0.25 if line.end - line.start < 25 else 0.8
            if line.end - line.start > 60 and title.score > 0:
                break
        return {"above": best} if best else {}

    def is_only_names(self, line: int) -> bool:
        return self.opens_line(self.authors[line], line) or len(self.authors[line].people) > 1

    def whole_line(self, title: Title, end: int) -> Title:
        """On a line of its own, a title may be two sentences."""
        rest = self.text[title.end : end]
        if re.fullmatch(r"[.,?] [A-Za-z][^\[\]|\t]+", rest) and self.text[title.start].isalnum() and " " in rest[2:]:
            return title._replace(text=self.text[title.start : end].rstrip("."), end=end)
        return title

    def without_authors(self, taken: set[int]) -> Iterator[_Entry]:
        for number, line in enumerate(self.lines):
            if line.section != "works" or line.is_heading or number in taken or number in self.authors:
                continue
            title = cut_title(self.text, line.start, line.end)
            rest = self.text[title.end : line.end]
            if title.score < (0 if is_source(rest) else 0.5) or is_prose(rest) or len(rest) > _LONGEST_DETAILS:
                continue
            if any(byline.role != "editor" and len(byline.people) > 1 for byline in self.bylines.get(number, ())):
                continue
            if has_details(rest) and (is_source(rest) or _YEAR.search(rest)):
                yield _Entry(title, number, number)
            elif len(rest) < 25 and number + 1 < len(self.lines) and not {number + 1} & (taken | self.authors.keys()):
                below = self.line_text(number + 1)
                is_details = is_source(below) and _YEAR.search(below) and len(below) < _LONGEST_DETAILS
                if is_details and cut_title(below, 0, len(below)).score < 1 and not is_prose(below):
                    taken.add(number + 1)
                    yield _Entry(title, number, number + 1)

    def citation(self, entry: _Entry, limit: int) -> Citation | None:
        lines, byline, title, last = self.lines, entry.byline, entry.title, entry.last_line
        while last + 1 < min(limit, entry.last_line + 1 + _LINES_BELOW) and self.continues(last + 1, entry):
            last += 1
        start, end = lines[entry.first_line].start, lines[last].end
        details = f"{self.text[start : title.start]} {self.text[title.end : end]}"
        links = self.links[bisect_right(self.link_ends, start) : bisect_left(self.link_ends, end + 1)]
        targets = [link.target for link in links]
        year = _YEAR.search(DOI.sub("", details))
        doi = doi_in(details) or next(filter(None, map(doi_of_link, targets)), None)
        if byline and not self.is_publication(entry, byline, details, has_year=bool(year or doi)):
            return None
        bylines = (found for number in range(entry.first_line, last + 1) for found in self.bylines.get(number, ()))
        return Citation(
            title.text,
            start,
            end,
            authors=byline.people if byline and byline.role != "editor" else (),
            editors=[person for found in bylines if found.role == "editor" for person in found.people],
            implies_owner=byline is None or byline.role == "coauthor",
            authors_truncated=bool(byline and byline.is_truncated),
            year=int(year[1]) if year else lines[entry.first_line].year,
            doi=doi,
            arxiv_id=next(filter(None, map(arxiv_id_in, (details, *targets))), None),
        )

    def continues(self, number: int, entry: _Entry) -> bool:
        """Whether a line holds more details of the citation above it."""
        line = self.lines[number]
        if line.end - line.start > _LONGEST_DETAILS or number in self.authors:
            return False
        if line.is_heading:  # a year alone belongs to a citation that has none yet
            so_far = self.text[self.lines[entry.first_line].start : line.start]
            return not line.opens_paragraph and line.end - line.start == 4 and not has_details(so_far)
        text = self.line_text(number)
        if cut_title(text, 0, len(text)).score > 1.5:
            return False
        return len(text) < 30 or has_details(text) or (not line.opens_paragraph and bool(_YEAR.search(text)))

    def is_publication(self, entry: _Entry, byline: Byline, details: str, *, has_year: bool) -> bool:
        line, is_group = self.lines[entry.first_line], len(byline.people) > 1
        evidence = (
            min(2, entry.title.score) / 2
            + min(1, entry.support) / 2
            + (has_year or 0.5 * bool(line.year))
            + (is_source(details) or 0.5 * has_details(details))
            + (0.5 if byline.role == "coauthor" else is_group)
            + 0.75 * any(self.n_bylines[person.name.block(0)] >= 3 for person in byline.people)
            + 0.5 * (not byline.people[0].name.has_full_given)
            + {"works": 1, "talks": 0, "unknown": 0, "other": -0.75 if is_group else -2}[line.section]
            - 1.5 * is_prose(details)
            - 2 * bool(_GRANT.search(self.text, line.start, self.lines[entry.last_line].end))
        )
        return evidence >= 2.75


def _adjusted(title: Title, change: float) -> Title:
    return title._replace(score=title.score + change)
