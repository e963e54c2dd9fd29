"""The mentions of a page, gathered into the people that its facts can be about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from namerec_core.facts.page import Mention
from namerec_core.names.person_name import PersonName, compatible

_MOST_NAMESAKES, _NICKNAME = 20, 3


@dataclass(eq=False, slots=True)
class Person:
    name: Mention | None
    """The fullest spelling. Only the owner may have none."""
    places: list[int] = field(default_factory=list)
    """Which of the mentions are this person's."""


def people_of(mentions: Sequence[Mention], claimed: Mention | None) -> tuple[list[Person], Person]:
    """Who each mention is, and the owner."""
    owner = Person(claimed if claimed and not claimed.in_title else None)
    names = _names_in_one_script(mentions)
    by_word: dict[str, list[tuple[PersonName, Person]]] = defaultdict(list)
    whole: dict[PersonName, Person] = {}

    def enter(name: PersonName, person: Person) -> Person:
        whole[name] = person
        for word in {*name.family, *name.given, f"{name.given[0][:_NICKNAME]}-"}:
            if len(word) > 1 and len(by_word[word]) < _MOST_NAMESAKES:
                by_word[word].append((name, person))
        return person

    if claimed and claimed.name.is_whole:
        enter(claimed.name, owner)
    for name, mention in sorted(zip(names, mentions, strict=True), key=lambda pair: -pair[0].fullness[1]):
        if name.is_whole and name == mention.name:
            namesakes = [pair for word in name.family for pair in by_word[word]]
            fitting = (person for other, person in namesakes if _is_one(name, other))
            person = whole.get(name) or enter(name, next(fitting, None) or Person(mention))
            if not person.name or (name.has_full_given and not person.name.name.has_full_given):
                person.name = mention

    people: list[Person] = []
    for place, (name, mention) in enumerate(zip(names, mentions, strict=True)):
        word = (name.family or name.given or ("",))[0]
        nicknamed = [pair for pair in by_word[f"{word[:_NICKNAME]}-"] if pair[0].given[0].startswith(word)]
        if name not in whole and (namesakes := by_word[word] or nicknamed):
            person = max((person for _, person in namesakes), key=lambda one: one.places[-1:])  # the last one named
        else:
            person = whole.setdefault(name, Person(mention))
        person.places.append(place)
        people.append(person)
    return people, owner


def _names_in_one_script(mentions: Sequence[Mention]) -> list[PersonName]:
    """A Chinese name that stands beside one in Latin letters is the same name."""
    latin: dict[PersonName, PersonName] = {}
    paired = None
    for first, second in pairwise(mentions):
        is_beside = second.start_char - first.end_char <= 2 and first is not paired
        if is_beside and first.name.is_chinese != second.name.is_chinese:
            paired = second
            latin.setdefault(*sorted((first.name, second.name), key=lambda name: not name.is_chinese))
    return [latin.get(mention.name, mention.name) for mention in mentions]


def _is_one(a: PersonName, b: PersonName) -> bool:
    """Within a page, a name that leaves out some words of another is the same person's."""
    short, long = sorted(({*a.given, *a.family}, {*b.given, *b.family}), key=len)
    is_cut = short <= long and sum(len(word) > 1 for word in short) > 1
    return compatible(a, b) or is_cut
