"""A page's lines, each with the kind of section and the year that the headings above it give."""

import re
from typing import Literal, NamedTuple

from namerec_core.facts.titles import YEAR

Section = Literal["works", "talks", "other", "unknown"]

_LINE = re.compile(r"\S[^\n]*")
_YEAR_HEADING = re.compile(rf"\W*(?:(?i:publications?|papers|year) (?:in )?)?({YEAR})\W*(?:\(\d+\))?")
_HEADINGS: dict[Section, re.Pattern[str]] = {
    "other": re.compile(
        r"(?i)\b(?:students|advisees|alumni|members|staff|people|team|postdocs|faculty|collaborators|co-?authors"
        r"|supervis\w+|advising|mentor\w+|teaching|courses|education|experience|employment|positions|appointments"
        r"|awards|hono[u]?rs|grants|funding|fellowships|services?|activities|news|biography|about me|contact|skills"
        r"|interests|committees|reviewing|memberships)\b"
    ),
    "talks": re.compile(r"(?i)\b(?:talks|presentations|seminars|lectures|posters)\b"),
    "works": re.compile(
        r"(?i)\b(?:publica\w+|publika\w+|pubblicazioni|papers|articles|art[ií]culos|artigos|preprints|books|chapters"
        r"|monographs|proceedings|bibliography|manuscripts|journals|refereed|peer.reviewed)\b|\u8bba\u6587"
    ),
}
_LONGEST_HEADING = 60


class Line(NamedTuple):
    start: int
    end: int
    section: Section
    year: int | None
    is_heading: bool
    opens_paragraph: bool


def read_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    section: Section = "unknown"
    year, last_heading = None, -9
    for match in _LINE.finditer(text):
        content, is_heading = match[0].rstrip(), False
        if len(content) <= _LONGEST_HEADING:
            if dated := _YEAR_HEADING.fullmatch(content):
                year, is_heading = int(dated[1]), True
            elif kind := _heading(content):
                # Headings of different kinds in a row are a menu.
                in_menu = len(lines) - last_heading <= 2 and kind not in (section, "works")
                section, year, is_heading, last_heading = "unknown" if in_menu else kind, None, True, len(lines)
        opens_paragraph = not lines or text.count("\n", lines[-1].end, match.start()) > 1
        lines.append(Line(match.start(), match.start() + len(content), section, year, is_heading, opens_paragraph))
    return lines


def _heading(line: str) -> Section | None:
    words = line.split()
    if len(words) > 5 or line.endswith(".") or "[" in line or re.search(rf"\d.*,|,.*\d|: \w|{YEAR}$", line):
        return None
    kinds = [kind for kind, pattern in _HEADINGS.items() if pattern.search(line)]
    if "works" in kinds:
        return "works" if len(words) < 4 or not line.startswith(("In ", "Proc")) else None
    return kinds[0] if kinds and len(words) <= 3 else None
