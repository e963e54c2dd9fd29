"""One made-up list: real records, in a style drawn at random."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from random import Random

from namerec_core.training.citations.marked import marked
from namerec_core.training.citations.phrases import PHRASES
from namerec_core.training.corpora.bibliographies import Person, Publication
from namerec_core.training.synthetic.writing import random_style

Draw = Callable[[str, Random], Publication]
"""Gives a record that suits a kind of work."""
_Mark = Callable[[str, str], str]

_SLOT = re.compile(r"\{(\w+)\}")
_DOUBLE_STOP = re.compile(r"([.?!][\U000f0000-\U000f00ff]*)\.")
_DATED = re.compile(r"[ ,;]*\(\{year\}\)|[ ,;]*\{year\}")
_TO_CYRILLIC = {ord(latin): 0x430 + place for place, latin in enumerate("abvgdejziyklmnoprstufhc")}


class Section:
    """What is drawn here holds for all its entries. A `kind` without sources is a list of something else."""

    def __init__(self, draw: Draw, kind: str, owner: Person, rng: Random) -> None:
        self._draw, self._owner, self._rng = draw, owner, rng
        self._names = random_style(rng, initials=0.5, inverted=0.3)
        self._separator: str = rng.choice(PHRASES["separators"])
        self._conjunction: str = rng.choice([self._separator] * 6 + PHRASES["conjunctions"])
        self._recase = rng.choices([str, str.title, str.upper, _in_cyrillic], (68, 27, 2, 3))[0]
        self._has_surnames_only = rng.random() < 0.02
        self._mark_rate, self._group_rate = rng.choice([0, 0, 0.3]), rng.choice([0, 0, 0, 0.05, 0.05, 0.4])
        self._ditto_rate = rng.choice([0] * 25 + [0.6])
        self._chosen: dict[str, str] = {}
        self.is_of_works = kind in PHRASES["sources"]
        self.has_year_headings = rng.random() < 0.2
        self.year = rng.randint(1985, 2030)
        has_own_layouts = not self.is_of_works or (kind in PHRASES["own_layouts"] and rng.random() < 0.45)
        self._layouts = PHRASES["own_layouts"][kind] if has_own_layouts else PHRASES["layouts"]
        self._layout = rng.choice(self._layouts)
        # Lines that sites add to an entry: each with its place among the others, and how often it is there.
        self._extras = [
            (rng.choice(places), rng.sample(PHRASES[lines], rng.choice([1, 1, 3])), rng.choice([0.3, 0.6, 1, 1]))
            for lines, places, rate in (
                ("labels", (0, 0, 1, 9), 0.15),
                ("abstract", (1, 9, 9, 9), 0.15),
                ("notes", (9,), 0.35),
            )
            if self.is_of_works and rng.random() < rate
        ]

    def entry(self, kind: str) -> str:
        rng, work = self._rng, self._draw(kind, self._rng)
        layout = self._layout if rng.random() < 0.94 else rng.choice(self._layouts)
        if not self.is_of_works:
            return self._fill(layout, work, _unmarked)
        layout = layout.replace("{source}", self._usual(kind, PHRASES["sources"][kind]))
        before, year, after = layout.partition("{year}")
        layout = before + year + _DATED.sub("", after)
        is_undated = rng.random() < (0.6 if self.has_year_headings or kind == "preprint" else 0.03)
        if is_undated and not layout.startswith("{year}"):
            layout = _DATED.sub("", layout)
        if "{with}" in layout and rng.random() < 0.3:
            layout = re.sub(r"(?:,? |<br>)\(?\{with\}\)?", "", layout)
        lines = [line for line in (layout + self._usual("ending", PHRASES["endings"])).split("<br>") if line]
        for place, choices, rate in self._extras:
            if rng.random() < rate:
                lines.insert(place, rng.choice(choices))
        html = self._fill("<br>".join(lines), work, marked)
        return _DOUBLE_STOP.sub(r"\1", html) if rng.random() < 0.9 else html

    def topic(self) -> str:
        """A heading that names a field of research."""
        words = re.findall(r"[A-Za-z]+", self._draw("article", self._rng).title) or ["Theory"]
        return " ".join(words[-self._rng.randint(2, 5) :]).capitalize()

    def _usual(self, what: str, choices: Sequence[str]) -> str:
        """People are not quite consistent."""
        usual = self._chosen.setdefault(what, self._rng.choice(choices))
        return usual if self._rng.random() < 0.85 else self._rng.choice(choices)

    def _fill(self, template: str, work: Publication, mark: _Mark) -> str:
        return _SLOT.sub(lambda slot: self._filled(slot[1], work, mark), template)

    def _filled(self, slot: str, work: Publication, mark: _Mark) -> str:
        rng = self._rng
        match slot:
            case "title":
                title = self._fill(rng.choice(PHRASES["odd_titles"]), work, mark) if rng.random() < 0.16 else "TITLE"
                return mark("title", title.replace("TITLE", escape(self._recase(work.title), quote=False)))
            case "venue":
                return mark("venue", escape(work.venue, quote=False))
            case "acronym" | "tag":
                acronym = "".join(re.findall(r"\b[A-Z]", work.venue))[-rng.randint(3, 5) :] or "ACM"
                return mark("venue", acronym) if slot == "acronym" else acronym
            case "server" | "short_journal":
                return mark("venue", rng.choice(PHRASES[slot]))
            case "year" | "short_year":
                year = self.year if self.has_year_headings else self.year - rng.randint(0, 12)
                return mark("year", str(year)[-2 if slot == "short_year" else 0 :])
            case "authors":
                return self._authors(work, mark)
            case "with":
                return self._usual("with", PHRASES["with"]) + mark("coauthor", self._people(work.authors[:3]))
            case "editors":
                return mark("editor", self._people(self._draw("article", rng).authors[:3]))
            case "person":
                return self._people(self._draw("conference", rng).authors[:1])
            case "topic":
                return self.topic()
            case "word":
                return self.topic().split()[-1].capitalize()
            case "event":
                return escape(self._draw("conference", rng).venue.rpartition(" of the ")[2], quote=False)
            case "sentence":
                return escape(self._draw("article", rng).title.lower(), quote=False)
            case "pages":
                first = rng.choice([rng.randint(1, 900), rng.randint(1, 2100), rng.randint(1900, 2030)])
                return f"{first}{self._usual('dash', ['-', '–', '--'])}{first + rng.randint(2, 30)}"
            case "volume":
                return str(rng.randint(1, 140) if rng.random() < 0.93 else rng.randint(1800, 2100))
            case "issue" | "number":
                return str(rng.randint(1, 12 if slot == "issue" else 99_999))
            case "other_year":
                return str(rng.randint(1995, 2030))
        return self._fill(rng.choice(PHRASES[slot]), work, _unmarked)

    def _authors(self, work: Publication, mark: _Mark) -> str:
        rng, people = self._rng, work.authors[: self._rng.choice([2, 4, 6, 10, 30])]
        if rng.random() < self._ditto_rate:
            dash: str = self._usual("ditto", PHRASES["dittos"])
            return dash if rng.random() < 0.7 else f"{dash}, and {mark('author', self._people(people[:1]))}"
        people.insert(rng.randint(0, len(people)), self._owner)
        group = None
        if rng.random() < self._group_rate:
            topic = " ".join(rng.sample([*re.findall(r"\w{4,}", work.title), "Open", "Joint"], 2)).title()
            name = rng.choice([topic, topic, topic.split()[0].upper()])
            group = mark("group", f"{name} {rng.choice(PHRASES['groups'])}")
        more: str = rng.choice(PHRASES["more"]) if rng.random() < 0.06 else ""
        return mark("author", self._people(people, group)) + more

    def _people(self, people: Sequence[Person], group: str | None = None) -> str:
        rng, names = self._rng, []
        for number, person in enumerate(people):
            style = replace(self._names, order="given first") if number and self._mark_rate else self._names
            text = " ".join(person.family) if self._has_surnames_only else style.write(person).text
            name = marked("name", escape(text, quote=False))
            names.append(name + (rng.choice(PHRASES["marks"]) if rng.random() < self._mark_rate else ""))
        if group and rng.random() < 0.4:
            return f"{self._separator.join(names)}{rng.choice(PHRASES['before_group'])}{group}"
        if group:
            names.insert(rng.randint(0, len(names)), group)
        return self._conjunction.join(filter(None, [self._separator.join(names[:-1]), names[-1]]))


def _unmarked(_label: str, html: str) -> str:
    return html


def _in_cyrillic(title: str) -> str:
    return title.lower().translate(_TO_CYRILLIC).capitalize()
