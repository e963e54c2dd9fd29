"""Made-up homepages, CVs, lab rosters and directories, whose facts are all known."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.facts.careers.fact import DEGREES, STUDENTS
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.training.careers.labels import Label, LabelledPage
from namerec_core.training.careers.writing import JOBS, TRAINEES, Someone, Writer, chance, chosen, pick

_LAB_ROLES = (
    "researcher",
    "postdoc",
    "phd_student",
    "phd_student",
    "masters_student",
    "undergraduate",
    "staff",
    "other",
)
_DEPARTMENT_ROLES = ("professor",) * 4 + ("lecturer", "researcher", "staff", "postdoc", "phd_student")


class _Habits(NamedTuple):
    """What the entries of one list of people have in common."""

    style: str
    form: str
    honorific: str
    alma_mater: str
    went_on: str | None
    is_first_person: bool


def made_up_pages(people: Sequence[Someone], organisations: Sequence[str], n_pages: int) -> list[LabelledPage]:
    """The first and last names of `people` are put together anew."""
    return [_Page(Writer(people, organisations)).labelled() for _ in range(n_pages)]


class _Page:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._owner = writer, writer.someone()
        self._heading_form = chosen("[<h2>%s</h2>|<h2>%s</h2>|<h3>%s</h3>|<p><b>%s</b></p>|<div>%s</div>|<p>%s:</p>]")
        self._is_shouting = chance(0.12)

    def labelled(self) -> LabelledPage:
        [kind] = random.choices((self._homepage, self._lab, self._directory), (6, 3, 1.5))
        menu = self._list([f"<a href=x>{pick('words', 'menu')}</a>" for _ in range(random.choice((0, 4, 6, 10)))])
        html = "<meta charset=utf-8>" + (f"<nav>{menu}</nav>" if chance(0.5) else menu) + "".join(kind())
        document = parse_page(html.encode(), "text/html", Limits())[0]
        mentions = list(self._mentions(document.text))
        owner = next((one for one in mentions if one.text == str(self._owner)), None)
        if owner is None and kind != self._directory and chance(0.6):
            owner = Mention("title", 0, 0, str(self._owner), self._owner.first, None, self._owner.last, in_title=True)
        page = NamedPage("https://example.org/", document, mentions)
        owner = owner if chance(0.9) else None
        return LabelledPage(page, owner, [], self._writer.labels, tuple(self._writer.organisations), str(self._owner))

    def _mentions(self, text: str) -> Iterator[Mention]:
        firsts, lasts = ("|".join(words) for words in zip(*self._writer.people, strict=True))
        pattern = rf"\b(?:(?P<first>{firsts})(?: (?P<last>{lasts})|(?= [a-z]))|(?<=Dr\. )(?P<alone>{lasts}))\b"
        for found in re.finditer(pattern, text):
            yield Mention(
                str(found.start()), *found.span(), found[0], found["first"], None, found["last"] or found["alone"]
            )

    def _homepage(self) -> Iterator[str]:
        write, owner, role = self._writer.write, self._owner, random.choice((*JOBS, *TRAINEES))
        is_named = chance(0.8)
        if is_named:
            yield chosen(f"[<h1>|<h2>|<div>][||Dr. ]{owner}[|||, PhD|, Ph.D.]</h1></h2></div>")
        n_labels = len(self._writer.labels)
        if is_named and chance(0.55):
            yield self._lines(write("now: " + pick("templates", "heading_block") + "¶{links}", owner, role))
        elif is_named and chance(0.3):
            yield self._lines(write("none: [{unit}¶|]{other_org}¶[{place}¶|]{links}"))
            self._writer.labels.append(
                Label("affiliation", str(owner), None, None, self._writer.organisations[-1], True)
            )
        said = self._writer.labels[n_labels:]
        home = {"org": said[0].organisation} if said and said[0].organisation else {}
        if has_biography := chance(0.7):
            yield self._heading(pick("sections", "biography")) * chance(0.5)
            self._writer.carry(home)
            yield self._biography(owner, role, is_first_person=chance(0.7) or not is_named)
        sections = [self._education(role), self._experience(role), self._asides(), self._asides()]
        if role not in STUDENTS and chance(0.25):
            sections[0] = self._theses()
        if role in ("professor", "lecturer", "researcher"):
            sections.append(self._members(random.sample(TRAINEES, 2), head=owner))
        for section in random.sample(sections, random.randint(0, 3)) if has_biography else sections[:3]:
            yield from section
        yield f"<footer>© {self._writer.this_year} {owner}</footer>" * chance(0.3 if is_named else 0.5)

    def _lab(self) -> Iterator[str]:
        head = self._owner
        yield self._writer.write(f"none: [{head.last} Lab|{{field}} Group|{head}|People]").join(("<h1>", "</h1>"))
        if chance(0.7):
            if chance(0.5):
                yield self._heading("Principal Investigator")
                self._writer.labels.append(
                    Label("position", str(head), "researcher", "Principal Investigator", None, True)
                )
            yield self._lines(
                self._writer.write(f"now: *{head}*¶" + pick("templates", "heading_block"), head, "professor")
            )
            yield self._biography(head, None, is_first_person=chance(0.3)) if chance(0.4) else ""
        yield from self._members(random.sample(_LAB_ROLES, random.randint(2, 4)), head=head)

    def _directory(self) -> Iterator[str]:
        yield self._writer.write("none: {unit}[¶{other_org}|]").replace("¶", "<br>").join(("<div>", "</div>"))
        roles = random.sample(_DEPARTMENT_ROLES, random.randint(1, 3))
        yield from self._roster(roles, None, "now", n_most=random.choice((6, 12, 25)))
        yield self._lines(self._writer.write("none: Contact¶{other_org}¶{place}¶{links}"))

    def _biography(self, who: Someone, role: str | None, *, is_first_person: bool) -> str:
        kinds = random.sample(("earlier", "studies", "studies", "aside", "aside", "aside"), random.randint(1, 4))
        kinds.insert(0 if chance(0.85) else len(kinds), ("trainee" if role in TRAINEES else "job") if role else "aside")
        html = "<p>"
        for number, kind in enumerate(kinds):
            voice = self._writer.voice(who, is_first_person=is_first_person, is_opening=not number)
            html += chosen("[Hi! |Hello, |||||]") * (is_first_person and not number)
            html += self._writer.write(
                pick("templates", kind), who, role if kind in ("job", "trainee") else None, **voice
            )
            html += chosen("[ | | |</p><p>]")
        return f"{html}</p>"

    def _education(self, role: str) -> Iterator[str]:
        yield self._heading(pick("sections", "education")) * chance(0.9)
        form, entries, dated = pick("templates", "education"), [], chosen("[{year}|{years}]")
        extra = chosen("[|||¶Thesis: {paper}¶|¶|. |, ]")
        degrees = DEGREES[DEGREES.index(STUDENTS[role]) + 1 :] if role in STUDENTS else DEGREES
        if role in STUDENTS and "{dated}" in form:
            form_now = form.replace("{degree}", "{level}").replace("{dated}", "[{when}|{when}|{other_year} (expected)]")
            entries.append(self._writer.write(f"now: {form_now}", self._owner, role))
        for degree in degrees:
            ending = f"{extra}{{adviser_line}}" if extra and chance(0.7) else ""
            entries.append(self._writer.write(f"degree: {form}{ending}", self._owner, degree, dated=dated))
        yield self._list(entries if chance(0.75) else entries[::-1])

    def _theses(self) -> Iterator[str]:
        yield self._heading(pick("sections", "theses"))
        form, name = f"degree: {pick('templates', 'theses')}", str(self._owner)
        yield self._list(
            self._writer.write(form, self._owner, one, name=name) for one in DEGREES[: random.randint(1, 2)]
        )

    def _experience(self, role: str) -> Iterator[str]:
        yield self._heading(pick("sections", "experience"))
        form, entries = pick("templates", "experience").replace("{job}", "{title}"), []
        has_advisers = chance(0.3)
        for number in range(random.randint(2, 5)):
            held = random.choice((*JOBS, "postdoc", "postdoc")) if number else role
            ending = chosen("[¶|, |. ]{adviser_line}") if has_advisers and held in (*TRAINEES, "other", "staff") else ""
            when = "{when}" if not number or chance(0.85) else "[{other_year}|{month} {other_year}]"
            tense = "now" if not number and chance(0.85) else "past"
            entries.append(self._writer.write(f"{tense}: {form.replace('{when}', when)}{ending}", self._owner, held))
        yield self._list(entries)

    def _asides(self) -> Iterator[str]:
        kind = random.choice(("news", "honours", "courses"))
        yield self._heading(pick("sections", kind))
        yield self._list([self._writer.write(pick("templates", kind)) for _ in range(random.randint(1, 4))])

    def _members(self, roles: Sequence[str], head: Someone) -> Iterator[str]:
        yield self._heading(pick("sections", "members")) * chance(0.6)
        yield from self._roster(roles, head, "now", n_most=random.choice((2, 4, 7)))
        if chance(0.6):
            if is_nested := chance(0.7):
                yield self._heading(pick("sections", "alumni"))
            prefix = "" if is_nested else chosen("[Former %s|Past %s|Previous %s|%s (alumni)|Graduated %s]")
            yield from self._roster(random.sample(TRAINEES, 2), head, "past", prefix=prefix)
        elif chance(0.4):
            yield from self._graduates(head)
        if chance(0.25):
            yield self._heading(pick("sections", "peers"))
            form = chosen("none: {other}[, {other_org}| ({other_org})|]")
            yield self._list([self._writer.write(form) for _ in range(random.randint(2, 5))])

    def _graduates(self, head: Someone) -> Iterator[str]:
        """The heading gives the degree."""
        degree, entries, form = random.choice(DEGREES), [], pick("templates", "finished")
        words = pick("titles", degree)
        yield self._heading(pick("sections", "graduates").replace("{words}", words))
        for _ in range(random.randint(1, 5)):
            who = self._writer.someone()
            entries.append(self._writer.write(f"none: {form}", name=str(who)))
            year = int(re.findall(r"\d{4}", entries[-1])[-1])
            self._writer.labels += (
                Label("degree", str(who), degree, words, year=year),
                Label("advising", str(who), adviser=str(head)),
            )
        yield self._list(entries)

    def _roster(
        self, roles: Sequence[str], head: Someone | None, tense: str, n_most: int = 4, prefix: str = ""
    ) -> Iterator[str]:
        third = "graduated" if tense == "past" else "prose" if head else "untitled"
        style = random.choice(("untitled", "untitled", "titled", "titled", third))
        form = pick("templates", style) if style != "prose" else chosen("*{name}*[¶{title}|]")
        is_inline = form == "{name}" and chance(0.25)
        has_headings = style == "untitled" or bool(prefix) or chance(0.5)
        went_on = pick("templates", "went_on") if tense == "past" and not is_inline and chance(0.6) else None
        habits = _Habits(style, form, chosen("[||||Dr. ]"), pick("templates", "alma_mater"), went_on, chance(0.3))
        layout = random.randrange(len(_LISTS))
        for role in dict.fromkeys(roles):
            heading, entries = pick("headings", role), []
            for who in (self._writer.someone() for _ in range(random.randint(1, n_most))):
                entries.append(self._entry(who, role, tense, habits, has_head=head is not None))
                if has_headings and not (style == "graduated" and role in STUDENTS):
                    self._writer.labels.append(Label("position", str(who), role, heading, None, tense == "now"))
                if head and role in TRAINEES:
                    self._writer.labels.append(Label("advising", str(who), adviser=str(head)))
            heading = (prefix or chosen("[%s|%s|%s|Current %s]" if head and tense == "now" else "%s")) % heading
            if is_inline:
                yield f"<p>{heading}: {', '.join(entries)}</p>"
            else:
                yield self._heading(heading, below=True) * has_headings + self._list(entries, layout)

    def _entry(self, who: Someone, role: str, tense: str, habits: _Habits, *, has_head: bool) -> str:
        write, kind, held, form = self._writer.write, tense, role, habits.form
        if habits.style == "graduated" and role in STUDENTS:
            kind, held = "degree", STUDENTS[role]
        elif habits.style == "graduated":
            form = "{name}[, {title}| ({title}, {span})]"
        elif role not in STUDENTS:
            form = form.replace("{level}", "{title}")
        if habits.style == "untitled" and has_head and role in TRAINEES and chance(0.12):
            form = pick("templates", "co_advised")
        form, has_degree, rest = form.replace("{title}", "{member}").partition("{alma_mater}")
        entry = write(f"{kind}: {form}", who, held, name=f"{habits.honorific}{who}")
        if has_degree:
            entry += write(habits.alma_mater + rest, who, "phd" if role in JOBS else "bachelors")
        if habits.went_on and chance(0.8):
            entry += write(habits.went_on, who, first_name=who.first)
        if habits.style == "prose":
            entry += self._biography(who, role, is_first_person=habits.is_first_person)
        return entry

    def _heading(self, template: str, *, below: bool = False) -> str:
        text, form = chosen(template), self._heading_form
        form = form.replace("h3", "h4").replace("h2", "h3") if below else form
        return form % (text.upper() if self._is_shouting else text)

    def _lines(self, text: str) -> str:
        return f"<div>{text}</div>".replace("¶", chosen("[<br>|</div><div>]"))

    def _list(self, entries: Iterable[str], layout: int | None = None) -> str:
        entries = list(entries)
        whole, item, line_break = _LISTS[random.randrange(len(_LISTS)) if layout is None else layout]
        if any("\t" in entry for entry in entries):
            whole, item, line_break = _TABLE
        html = "".join(item % entry.replace("¶", line_break).replace("\t", "</td><td>") for entry in entries)
        if "card" in item:
            html = re.sub("<p><b>([^<]*)</b></p>", r"<h4>\1</h4>", html)
        return whole % html


_TABLE = ("<table>%s</table>", "<tr><td>%s</td></tr>", "<br>")
# A list, an entry in it, and a line break in that.
_LISTS = (
    ("<ul>%s</ul>", "<li>%s</li>", "<br>"),
    ("<ul>%s</ul>", "<li>%s</li>", "<br>"),
    ("%s", "<p>%s</p>", "<br>"),
    ("%s", "<p>%s</p>", "</p><p>"),
    ("<p>%s</p>", "%s<br>", "<br>"),
    ("<div>%s</div>", "<div><div>%s</div></div>", "</div><div>"),
    ("<div>%s</div>", "<div class=card><p>%s</p></div>", "</p><p>"),
    ("%s", "<p class=card>%s</p>", "</p><p>"),
    _TABLE,
)
