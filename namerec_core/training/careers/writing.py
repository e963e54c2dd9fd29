"""Fills the templates of phrases.toml, and notes which facts each then states."""

import random
import re
import string
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from namerec_core.facts.careers.fact import DEGREES, STUDENTS
from namerec_core.training.careers.labels import Label

JOBS = ("professor",) * 4 + ("researcher", "researcher", "lecturer", "other", "other", "staff")
TRAINEES = ("postdoc", "postdoc", "phd_student", "phd_student", "phd_student", "masters_student", "undergraduate")
_CHOICE, _SLOT = re.compile(r"\[([^][]*)\]"), re.compile(r"\{(\w+)\}")
_FIRST_PERSON = {"I": "I", "am": "am", "was": "was", "have": "have", "my": "my", "My": "My", "s": ""}
_THIRD_PERSON = {"am": "is", "was": "was", "have": "has", "s": "s"}


class Someone(NamedTuple):
    first: str
    last: str

    def __str__(self) -> str:
        return f"{self.first} {self.last}"


@cache
def phrases() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def pick(table: str, key: str) -> str:
    """One of the lines there, with its choices made."""
    return chosen(random.choice(phrases()[table][key].split("\n")))


def chosen(template: str) -> str:
    while "[" in template:
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
    return template


def chance(probability: float) -> bool:
    return random.random() < probability


@dataclass
class _Clause:
    kind: str
    role: str | None
    words: str | None = None
    organisation: str | None = None
    second_organisation: str | None = None
    year: int | None = None
    advisers: list[Someone] = field(default_factory=list)


class Writer:
    """For one page."""

    def __init__(self, people: Sequence[Someone], organisations: Sequence[str]) -> None:
        self._all_people, self._all_organisations = people, organisations
        self.people: list[Someone] = []
        self.organisations: list[str] = []
        self.labels: list[Label] = []
        self.this_year = random.randint(1997, 2026)
        self._dash, self._present = chosen("[-|–| - | – | to | — ]"), chosen("[present|Present|Present|now|current|]")
        self._month = chosen("[|||{month} |0{digit}/]")
        self._carried: dict[str, str] = {}

    def someone(self) -> Someone:
        self.people.append(Someone(random.choice(self._all_people).first, random.choice(self._all_people).last))
        return self.people[-1]

    def write(self, template: str, who: Someone | None = None, role: str | None = None, **slots: str) -> str:
        """As HTML. `role` is that of {title}, and where it fits of the other slots for roles and degrees."""
        texts: list[str] = []
        for source in chosen(template).split(" ~ "):
            kind, _, rest = source.partition(": ")
            clause = _Clause(kind, role if not texts else None)
            texts.append(self._filled(rest, clause, slots))
            if clause.words and kind != "none":
                is_degree = kind == "degree"
                details = clause.role, clause.words, clause.organisation, kind == "now", clause.year
                self.labels.append(Label("degree" if is_degree else "position", str(who), *details))
            if clause.second_organisation:
                self.labels.append(self.labels[-1]._replace(organisation=clause.second_organisation))
            self.labels += [Label("advising", str(who), adviser=str(adviser)) for adviser in clause.advisers]
        text = re.sub(r"(^|(?<=[a-z)]{2})\. )(s?he)\b", lambda found: found[1] + found[2].title(), " ".join(texts))
        return re.sub(r"\*([^*]+)\*", r"<b>\1</b>", escape(text.replace("¦", "|"), quote=False))

    def carry(self, details: dict[str, str]) -> None:
        """The next {org} is this one."""
        self._carried |= details

    def voice(self, who: Someone, *, is_first_person: bool, is_opening: bool) -> dict[str, str]:
        if is_first_person:
            return _FIRST_PERSON
        pronoun, possessive = (("she", "her"), ("he", "his"))[len(who.first) % 2]
        named = (
            f"[{who}|Dr. {who}|{who.first}|Dr. {who}, Ph.D.,]"
            if is_opening
            else f"[{pronoun}|{pronoun}|{who.first}|Dr. {who.last}]"
        )
        return _THIRD_PERSON | {"I": named, "my": possessive, "My": possessive.title()}

    def _filled(self, template: str, clause: _Clause, slots: dict[str, str]) -> str:
        def fill(found: re.Match[str]) -> str:
            name = found[1]
            if name in slots or name in phrases()["words"]:
                return self._filled(chosen(slots[name]) if name in slots else pick("words", name), clause, slots)
            return self._role(name, clause) or self._detail(name, clause)

        return _SLOT.sub(fill, template)

    def _role(self, slot: str, clause: _Clause) -> str | None:
        roles = {
            "title": (*JOBS, *TRAINEES),
            "member": (*JOBS, *TRAINEES),
            "job": JOBS,
            "trainee": TRAINEES,
            "student": TRAINEES[2:],
            "level": TRAINEES[2:],
            "postdoc": ("postdoc",),
            "postdoc_work": ("postdoc",),
            "degree": DEGREES,
        }.get(slot.removeprefix("a_"))
        if not roles:
            return None
        clause.role = role = clause.role if clause.role in roles else random.choice(roles)
        words = pick("titles", STUDENTS[role] if slot == "level" else role)
        if slot == "member" and role in phrases()["member_titles"] and (role == "other" or chance(0.25)):
            words = pick("member_titles", role)
        if slot == "postdoc_work":
            words = chosen(
                "[postdoctoral training|postdoctoral research|postdoc|postdoctoral fellowship|post-doctoral studies]"
            )
        if slot.startswith("a_") and chance(0.6):
            words = re.sub(r"\b[A-Z][a-z'-]{3,}\b", lambda word: word[0].lower(), words)
        clause.words = words
        return f"{'an' if words[0].lower() in 'aeiou' else 'a'} {words}" if slot.startswith("a_") else words

    def _detail(self, slot: str, clause: _Clause) -> str:
        year = self.this_year - random.randint(0, 15)
        match slot:
            case "org" | "the_org":
                name = clause.organisation = self._carried.pop("org", None) or self._organisation(clause.role)
                return f"the {name}" if slot == "the_org" and re.match(r"\w+ (?:of|Inst)", name) else name
            case "short_org":
                clause.organisation = pick("words", "city")
                self.organisations.append(clause.organisation)
                return clause.organisation
            case "also_org":
                clause.second_organisation = self._organisation(clause.role)
                return clause.second_organisation
            case "same_org":
                clause.organisation = self._carried["org"] = self._organisation(clause.role)
            case "other_org":
                return self._organisation(None)
            case "year" | "years":
                clause.year = year
                return self._range(year) if slot == "years" else str(year)
            case "first_year":
                clause.year, self._carried["year"] = year, str(year)
            case "the_first_year":
                return self._carried.pop("year")
            case "range" | "when" | "span":
                return self._range(None if clause.kind == "now" and slot != "range" else year)
            case "adviser":
                clause.advisers.append(self.someone())
                return str(clause.advisers[-1])
            case "other":
                return str(self.someone())
            case _:
                return {
                    "other_year": str(year),
                    "surname": random.choice(self._all_people).last,
                    "acronym": "".join(random.choices(string.ascii_uppercase, k=random.randint(3, 5))),
                    "number": str(random.randint(100, 999)),
                    "digit": str(random.randint(1, 9)),
                }[slot]
        return ""

    def _range(self, end: int | None) -> str:
        first, last = (self._filled(self._month, _Clause("none", None), {}) for _ in range(2))
        start = (end or self.this_year) - random.randint(1, 5)
        return f"{first}{start}{self._dash}{f'{last}{end}' if end else self._present}".removesuffix(" to ").rstrip()

    def _organisation(self, role: str | None) -> str:
        if self.organisations and chance(0.15):
            self.organisations.append(random.choice(self.organisations))
            return self.organisations[-1]
        made_up = "{company}" if role == "other" else "{institution}"
        name = (
            self._filled(made_up, _Clause("none", None), {}) if chance(0.5) else random.choice(self._all_organisations)
        )
        self.organisations.append(name)
        return name
