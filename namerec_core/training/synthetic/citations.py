"""Publication lists, each in a citation style drawn at random from the choices that styles make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.training.corpora.bibliographies import Person, Publication
from namerec_core.training.corpora.tagged_names import Field
from namerec_core.training.synthetic.writing import NameStyle, Writer, random_style

_LAYOUTS = (
    "{authors} ({year}). {title}. {venue}, {volume}({issue}), {pages}.",
    "{authors} ({year}) {title}. {venue} {volume}: {pages}",
    "{authors}. {year}. {title}. In {venue}, pages {pages}.",
    "{authors}. {title}. {venue}. {year};{volume}({issue}):{pages}.",
    "{authors}. {title}. {venue}, {year}.",
    "{authors}, \u201c{title},\u201d {venue}, vol. {volume}, no. {issue}, pp. {pages}, {year}.",
    '{authors}. "{title}." {venue} {volume}.{issue} ({year}): {pages}.',
    "{authors}: {title}. {venue} {volume}, {pages} ({year})",
    "{authors}, {title}, {venue} {volume} ({year}) {pages}.",
    "{authors}, {venue} {volume}, {pages} ({year}).",
    "{authors}, {year}, {venue}, {volume}, {issue}",
    "{authors} {venue} {volume} ({year}) {pages};",
    "{authors}, in {venue}, ed. {editors} ({year}), p. {issue}.",
    "{authors} {year}, \u2018{title}\u2019, {venue}, pp. {pages}.",
    "{authors}. {year}. {title}. In {editors} (eds.), {venue}, {pages}.",
    "{authors} ({year}). {title}. In: {editors} (Eds.) {venue} (pp. {pages}).",
    "{authors}. \u201c{title}.\u201d In {venue}, edited by {editors}, {pages}. {year}.",
    "{authors}\n{title}\n{venue}, {year}",
    "{title}\n{authors}\n{venue} {year}",
    "{title}\n{authors}. {venue}, {year}.",
    "{title}. {authors}. {venue} {volume}, {year}.",
    "{title}, {authors}, {venue}, {year}",
    "{title} (with {authors}). {venue} {volume} ({year}), {pages}.",
    "\u201c{title}\u201d with {authors}, {venue}, {year}.",
    "{title}\nwith {authors}\n{venue} ({year})",
    "{title}, by {authors}. {venue}, {year}",
    "{year}\t{authors}\t{title}\t{venue}",
    "{year}. {title}. {venue} {volume}: {pages}.",
)
_BULLETS = ("", "", "", "", "{n}. ", "[{n}] ", "{n}) ", "\u2022 ", "- ", "[J{n}] ")
_ENDINGS = ("", "", "", "", " [pdf]", " PDF", "\nPaper Code BibTeX", " [Abstract] [Slides]", " doi:10.1{n}7/s{n}", "\n")
_MARKS = ("*", "\u2020", "#", "1", "2,3", "**", "\u2021")


@dataclass(frozen=True)
class _ListStyle:
    first_author: NameStyle
    other_authors: NameStyle
    separator: str
    conjunction: str
    mark_rate: float


def publication_list(draw_publication: Callable[[Random], Publication], rng: Random) -> LabelledText:
    style, layout = _random_list_style(rng), rng.choice(_LAYOUTS)
    layout = rng.choice(_BULLETS) + layout + rng.choice(_ENDINGS) + "\n"
    before_authors, has_authors, after_authors = layout.partition("{authors}")
    before_editors, has_editors, after_editors = after_authors.partition("{editors}")
    in_title_case = rng.choice([False, False, False, True])
    writer = Writer()
    for number in range(1, rng.randint(3, 7)):
        work, page = draw_publication(rng), rng.randint(1, 900)
        fields = {
            "n": number,
            "title": work.title.title() if in_title_case else work.title,
            "venue": work.venue,
            "year": work.year,
            "volume": rng.randint(1, 120),
            "issue": rng.randint(1, 12),
            "pages": f"{page}-{page + rng.randint(2, 30)}",
        }
        writer.write(before_authors.format(**fields))
        if has_authors:
            writer.write(*_people(work.authors[: rng.randint(4, 10)], style, rng))
            after = before_editors.format(**fields)
            writer.write(after.removeprefix(".") if writer.ends_with(".") else after)
        if has_editors:
            editors = draw_publication(rng).authors[:3]
            writer.write(*_people(editors, replace(style, first_author=style.other_authors), rng))
            writer.write(after_editors.format(**fields))
    return writer.finish()


def reference_list(
    references: Sequence[Sequence[Field]], draw_publication: Callable[[Random], Publication], rng: Random
) -> LabelledText:
    """Real references, whose lists of people are not split into names, with other people in their place."""
    style, writer = _random_list_style(rng), Writer()
    for reference in rng.choices(references, k=rng.randint(2, 5)):
        for text, tag in reference:
            if tag in ("author", "editor"):
                writer.write(*_people(draw_publication(rng).authors[: 2 + len(text) // 12], style, rng))
            else:
                writer.write(text.removeprefix(".") if writer.ends_with(".") else text)
        writer.write("\n")
    return writer.finish()


def _random_list_style(rng: Random) -> _ListStyle:
    first = random_style(rng, initials=0.5, inverted=0.5) if rng.random() < 0.94 else NameStyle("family alone")
    others = replace(first, order="given first") if first.order == "family, given" and rng.random() < 0.35 else first
    separator = rng.choice([", "] * 8 + ["; ", "; ", ",", " \u00b7 "])
    if others.order == "family, given" and not others.initials and rng.random() < 0.6:
        separator = rng.choice(["; ", "; ", " and ", " & ", " / "])
    conjunction = rng.choice([separator] * 5 + [" and ", " and ", ", and ", ", and ", " & ", ", & ", " und ", " et "])
    return _ListStyle(first, others, separator, conjunction, rng.choice([0, 0, 0, 0.3]))


def _people(people: Sequence[Person], style: _ListStyle, rng: Random) -> list[str | Name]:
    items: list[str | Name] = []
    for i, person in enumerate(people):
        if i:
            items.append(style.conjunction if i == len(people) - 1 else style.separator)
        if rng.random() < 0.01:
            person = _broken_at_line_end(person, rng)
        elif rng.random() < 0.02 and style.first_author.order == "given first":  # many people have one name only
            person = Person((), person.family[-1:])
        items.append((style.other_authors if i else style.first_author).write(person))
        if rng.random() < style.mark_rate:
            items.append(rng.choice(_MARKS))
    if rng.random() < 0.05:
        items.append(rng.choice([" et al", ", et al"]))
    return items


def _broken_at_line_end(person: Person, rng: Random) -> Person:
    """As text copied from a PDF has it: "Stan- ley"."""
    *others, last = person.family
    if "-" in last or len(last) < 6:
        return Person(person.given, (*others, last.replace("-", "- ")))
    cut = rng.randint(2, len(last) - 3)
    return Person(person.given, (*others, f"{last[:cut]}- {last[cut:]}"))
