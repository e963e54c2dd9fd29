"""All that the pages say of one person -> their positions, degrees and institutions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from namerec_core.facts.careers.fact import STUDENTS
from namerec_core.facts.careers.institutions import same_institution

SURE = 0.8
"""The confidence from which a fact reaches `positions`, `degrees` and `advising`."""
_LIKELY = 0.5
_ONE_OF_SEVERAL = 0.7
"""A present position need not be the main one, which is what an affiliation is learned to be."""
_PASSING_ROLES = frozenset((*STUDENTS, "postdoc"))
_MOST_INSTITUTIONS = 200


class Report(NamedTuple):
    """A row of `career_facts`."""

    fact_id: str
    kind: str
    role: str | None
    title: str | None
    organisation: str | None
    current: bool | None
    year: int | None
    confidence: float
    is_own: bool
    """Whether it stands on the person's own site."""


class Position(NamedTuple):
    role: str | None
    title: str | None
    organisation: str | None
    current: bool
    confidence: float
    fact_ids: list[str]


class Degree(NamedTuple):
    degree: str | None
    organisation: str | None
    year: int | None
    confidence: float
    fact_ids: list[str]


class Career(NamedTuple):
    positions: list[Position]
    degrees: list[Degree]
    affiliations: list[str]


def career_of(reports: Iterable[Report]) -> Career:
    by_kind = defaultdict(list)
    for report in _in_one_spelling(sorted(reports, key=lambda one: (not one.is_own, -one.confidence, one.fact_id))):
        by_kind[report.kind].append(report)
    degrees = list(_degrees(by_kind["degree"]))
    positions = sorted(_positions(by_kind["position"], degrees), key=lambda one: (not one.current, -one.confidence))
    held = (one for one in by_kind["position"] if one.is_own and one.current)
    home = _home(
        [*by_kind["affiliation"], *(one._replace(confidence=_ONE_OF_SEVERAL * one.confidence) for one in held)]
    )
    institutions = dict.fromkeys((home, *(one.organisation for one in positions)))
    return Career(positions, degrees, [name for name in institutions if name])


def _in_one_spelling(reports: Sequence[Report]) -> Iterator[Report]:
    """Initials give way to a name, and otherwise the surest report's spelling stays."""
    names = sorted(
        dict.fromkeys(one.organisation for one in reports if one.organisation), key=lambda name: " " not in name
    )
    usual: dict[str | None, str] = {}
    for name in names[:_MOST_INSTITUTIONS]:
        usual[name] = next((other for other in usual.values() if same_institution(name, other)), name)
    return (one._replace(organisation=usual.get(one.organisation, one.organisation)) for one in reports)


def _degrees(reports: Sequence[Report]) -> Iterator[Degree]:
    for of_level in _grouped(reports, lambda one: one.role):
        for at_one_place in _grouped(of_level, lambda one: one.organisation, may_lack=True):
            # Pages that differ on a doctorate's year still mean one doctorate.
            is_single = at_one_place[0].role == "phd"
            for same in [at_one_place] if is_single else _grouped(at_one_place, lambda one: one.year, may_lack=True):
                if sure := [one for one in same if one.confidence >= SURE]:
                    organisation = next((one.organisation for one in sure if one.organisation), None)
                    year = next((one.year for one in sure if one.year), None)
                    yield Degree(same[0].role, organisation, year, *_support(same))


def _positions(reports: Sequence[Report], degrees: Sequence[Degree]) -> Iterator[Position]:
    likely = [one for one in reports if one.confidence >= _LIKELY]
    own_present = [one for one in likely if one.is_own and one.current]
    ended = [one for one in likely if not one.current]
    dated = [one._replace(current=one.current and not _is_stale(one, own_present, ended, degrees)) for one in reports]
    for alike in _grouped(dated, lambda one: (one.role, one.current)):
        for at_one_place in _grouped(alike, lambda one: one.organisation, may_lack=True):
            # One is promoted within a role, but holds one rank at a time.
            is_single = alike[0].current or alike[0].role in _PASSING_ROLES
            for same in [at_one_place] if is_single else _grouped(at_one_place, _rank):
                if sure := [one for one in same if one.confidence >= SURE]:
                    organisation = next((one.organisation for one in sure if one.organisation), None)
                    yield Position(same[0].role, sure[0].title, organisation, bool(same[0].current), *_support(same))


def _is_stale(
    report: Report, own_present: Sequence[Report], ended: Sequence[Report], degrees: Sequence[Degree]
) -> bool:
    """A page that says "now" may not have changed for years. People keep their own up to date the longest."""
    if report.is_own or any(_agree(report, own) for own in own_present):
        return False
    if report.role in _PASSING_ROLES and own_present:
        return True
    places = {own.organisation for own in own_present} - {None}
    return (
        bool(report.organisation and places and report.organisation not in places)
        or any(_agree(report, one) and (one.role in _PASSING_ROLES or _rank(one) == _rank(report)) for one in ended)
        or any(degree.degree == STUDENTS.get(report.role or "") == "phd" for degree in degrees)
    )


def _agree(a: Report, b: Report) -> bool:
    return a.role == b.role and (a.organisation == b.organisation or not a.organisation or not b.organisation)


def _home(reports: Sequence[Report]) -> str | None:
    """The institution that a person's own pages give as the present one. The clearest counts most."""
    support = {
        same[0].organisation: same[0].confidence + 0.1 * min(3, sum(one.confidence for one in same[1:]))
        for same in _grouped(sorted(reports, key=lambda one: -one.confidence), lambda one: one.organisation)
        if same[0].organisation
    }
    return max(support, key=lambda name: support[name], default=None)


def _grouped(
    reports: Iterable[Report], key: Callable[[Report], Hashable], *, may_lack: bool = False
) -> list[list[Report]]:
    """With `may_lack`, those without the detail join the first group that is sure of it."""
    groups = defaultdict(list)
    for report in reports:
        groups[key(report)].append(report)
    hosts = (group for detail, group in groups.items() if detail and any(one.confidence >= SURE for one in group))
    if may_lack and (host := next(hosts, None)):
        host += groups.pop(None, [])
    return list(groups.values())


def _rank(report: Report) -> str:
    return (report.title or "").casefold().removesuffix("s")


def _support(reports: Sequence[Report]) -> tuple[float, list[str]]:
    """Pages of one site repeat each other, so the surest alone gives the confidence."""
    return max(one.confidence for one in reports), sorted(one.fact_id for one in reports)
