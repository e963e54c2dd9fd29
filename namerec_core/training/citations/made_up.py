"""Made-up pages: real records and real references, in the styles and layouts that sites use."""

from collections.abc import Iterator, Sequence
from random import Random

from namerec_core.training.citations.frames import Frame
from namerec_core.training.citations.marked import MarkedPage, marked
from namerec_core.training.citations.phrases import PHRASES
from namerec_core.training.citations.sections import Draw, Section

_USUAL_KINDS = ("article", "conference", "chapter")


def page_of_records(draw: Draw, other_lines: Sequence[str], rng: Random) -> MarkedPage:
    """`other_lines` are from real pages, and no part of a reference."""

    def surroundings() -> str:
        start = rng.randrange(len(other_lines))
        return "".join(f"<div>{line}</div>" for line in other_lines[start : start + rng.choice([0, 0, 1, 3])])

    owner, frame, parts = draw("conference", rng).authors[0], Frame(rng), [surroundings()]
    kinds = rng.choices(list(PHRASES["shares"]), list(PHRASES["shares"].values()), k=rng.randint(1, 3))
    for number, kind in enumerate(kinds):
        is_mixed = kind in _USUAL_KINDS and rng.random() < 0.6
        if number or not is_mixed or rng.random() < 0.8:
            parts.append(frame.heading(rng.choice(PHRASES["headings"]["any" if is_mixed else kind])))
        mixture = [kind] * 12 + [*_USUAL_KINDS, "preprint", "book", "thesis"] if is_mixed else [kind]
        parts += _lists(Section(draw, kind, owner, rng), mixture, frame, rng)
    return frame.page([*parts, surroundings()])


def _lists(section: Section, kinds: Sequence[str], frame: Frame, rng: Random) -> Iterator[str]:
    has_topics = not section.has_year_headings and rng.random() < 0.1
    is_parted = section.has_year_headings or has_topics
    for _ in range(rng.randint(1, 3) if is_parted else 1):
        section.year -= 1
        if has_topics:
            yield frame.heading(section.topic())
        elif is_parted:
            year = str(section.year)
            yield frame.year_heading(marked("heading_year", year) if section.is_of_works else year)
        drawn = rng.choices(kinds, k=rng.choice([1, 2, 3] if is_parted else [1, 1, 2, 3, 4, 6, 8]))
        yield frame.listed([(section.entry(kind), kind if section.is_of_works else None) for kind in drawn])


def page_of_references(references: Sequence[tuple[str, str]], rng: Random) -> MarkedPage:
    """`references` are HTML with signs, each with its kind."""
    frame = Frame(rng, numbers_entries=rng.random() < 0.7)
    heading = [frame.heading(rng.choice(PHRASES["headings"]["any"]))] if rng.random() < 0.5 else []
    return frame.page([*heading, frame.listed(references)])
