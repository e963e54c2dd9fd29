"""Citations against the lists of works that some pages are labelled with. Titles are compared by their letters."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from namerec_core.evaluation.metrics import Tally
from namerec_core.facts.citations.citation import Citation
from namerec_core.names.name import fold


class ListedWork(NamedTuple):
    title: str
    kind: str


def letters(text: str | None) -> str:
    return "".join(filter(str.isalpha, fold(text or "")))


def read_listed_works(path: Path) -> dict[str, list[ListedWork]]:
    """`# PAGE`, and below it `W | title | year | venue | kind | authors` for every work on that page."""
    pages: dict[str, list[ListedWork]] = {}
    for line in filter(str.strip, path.read_text("utf-8").split("\n")):
        if line.startswith("#"):
            works = pages[line[1:].strip()] = []
        else:
            fields = [field.strip() for field in line.split("|")]
            works.append(ListedWork(letters(fields[1]), fields[4]))
    return pages


def tally_titles(listed: Mapping[str, Sequence[ListedWork]], found: Mapping[str, Sequence[Citation]]) -> Tally:
    expected = {(page, work.title) for page, works in listed.items() for work in works}
    answered = {(page, letters(one.title)) for page in listed for one in found[page] if one.title}
    return Tally(len(expected & answered), len(answered), len(expected))


def verdicts(
    listed: Mapping[str, Sequence[ListedWork]], found: Mapping[str, Sequence[Citation]]
) -> list[tuple[float, bool]]:
    """The confidence of each citation that has a title, and whether its page lists that title."""
    titles = {(page, work.title) for page, works in listed.items() for work in works}
    return [(x.confidence, (page, letters(x.title)) in titles) for page in listed for x in found[page] if x.title]
