"""A model labels a name by the words around it. The rest of the page shows some of those labels to be wrong."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from namerec_core.names.labels import Part, Size, positions
from namerec_core.names.name import Name, Word
from namerec_core.names.person_name import PersonName, person_name

_LIST_NUMBER = re.compile(r"(?:^|\n)[\W\d]*\Z")
_SWALLOWED_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) (?:An?(?: [A-Z][a-z]+)?|[A-Z][^\s.A-Z]*[A-Z][^\s.]*)")
_CUT_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) [^\s.]+")
_TITLE_GOES_ON = re.compile(r"[:\w]|['\u2019]s| (?!and\b|et\b)[\w\u201c\"]")
_WORD_GOES_ON = re.compile(r"\d+[A-Za-z:-]|_")
_MISSED_INITIALS = re.compile(r", ((?:[A-Z]\.[ -]?){0,3}[A-Z]\.)(?=[,;:]| [(&]| and\b)")
_INITIAL = re.compile(r"\w\.(?:-\w\.)*")
_LISTED = re.compile(r"[,;]? (?:and |& )?")

_Unlabelled = tuple[str, Size]


def repaired(text: str, names: Sequence[Name], title: str = "") -> list[Name]:
    starts = {name.start_char for name in names}
    names = [_with_initials(text, _without_title_word(text, name), starts) for name in names]
    halves = dict(_cut_at_comma(text, names))
    second_halves = {given.start_char for given in halves.values()}
    names = [
        _joined(text, name, halves[name.start_char]) if name.start_char in halves else name
        for name in names
        if name.start_char not in second_halves
    ]
    return list(map(_Order(names, title).usual, names))


def repaired_title(title: str, names: Sequence[Name], names_on_page: Sequence[Name]) -> list[Name]:
    if len(names) == 2 and title[names[0].end_char : names[1].start_char] == " ":
        names = [_as_one(title, *names)]
    return list(map(_Order(names_on_page, title).usual, names)) if names else []


def _without_title_word(text: str, name: Name) -> Name:
    """In "Doe, J. A Study of Heat", the name ends with its last full stop."""
    ends_in_a_word = _WORD_GOES_ON.match(text, name.end_char)
    found = (_CUT_WORD if ends_in_a_word else _SWALLOWED_WORD).fullmatch(name.text)
    if found and _TITLE_GOES_ON.match(text, name.end_char):
        return _surname_and_initials(name, found[1])
    return name


def _with_initials(text: str, name: Name, starts: Container[int]) -> Name:
    """In "Doe, J.-P., and", the initials belong to the surname, unless they start the next name."""
    found = _MISSED_INITIALS.match(text, name.end_char)
    if not found or "," in name.text or _person(name).given or any(place in starts for place in range(*found.span())):
        return name
    return _surname_and_initials(name, name.text + found[0])


def _surname_and_initials(name: Name, written: str) -> Name:
    family, _, given = written.partition(", ")
    initials: list[_Unlabelled] = [(initial, "Initial") for initial in _INITIAL.findall(given)]
    surname: list[_Unlabelled] = [(word, "Full") for word in family.split()]
    words = _labelled(("Last", surname), ("First", initials[:1]), ("Middle", initials[1:]))
    return replace(name, text=written, end_char=name.start_char + len(written), words=words)


def _cut_at_comma(text: str, names: Sequence[Name]) -> Iterator[tuple[int, Name]]:
    """ "van Laar, Jan", taken for two people, where the page writes him in one piece or starts other lines that way.

    Two lone words before a list of whole names are one name too. Gives where each starts, and its second half.
    """

    def opens_line(name: Name) -> bool:
        return bool(_LIST_NUMBER.search(text[max(0, name.start_char - 12) : name.start_char]))

    pairs = [
        (a, b)
        for a, b in pairwise(names)
        if text[a.end_char : b.start_char] == ", " and "," not in a.text + b.text and opens_line(a)
    ]
    if pairs:
        following = {a.start_char: b for a, b in pairwise(names) if _LISTED.fullmatch(text, a.end_char, b.start_char)}
        written = {name.text for name in names}
        is_the_style = any("," in name.text and opens_line(name) and _person(name).has_full_given for name in names)
        for a, b in pairs:
            n_whole = _person(a).is_whole + _person(b).is_whole
            opens_list = b.start_char in following and _person(following[b.start_char]).is_whole
            if f"{b.text} {a.text}" in written or (opens_list, is_the_style, False)[n_whole]:
                yield a.start_char, b


def _joined(text: str, family: Name, given: Name) -> Name:
    first, *middle = _words(given)
    return _spanning(text, family, given, _labelled(("Last", _words(family)), ("First", [first]), ("Middle", middle)))


def _as_one(text: str, start: Name, end: Name) -> Name:
    """One long name, taken for two. It has the first name of the one, and the last name of the other."""
    parts: list[tuple[Part, list[_Unlabelled]]] = [
        (word.part if word.part == kept else "Middle", [(word.text, word.size)])
        for name, kept in ((start, "First"), (end, "Last"))
        for word in name.words
    ]
    return _spanning(text, start, end, _labelled(*parts))


def _spanning(text: str, first: Name, second: Name, words: tuple[Word, ...]) -> Name:
    start, end = first.start_char, second.end_char
    return Name(text[start:end], start, end, words, min(first.confidence, second.confidence), first.model)


class _Order:
    """A heading does not say which of its words is the surname, so the page's other mentions vote."""

    def __init__(self, names: Sequence[Name], title: str) -> None:
        whole = [(name, person) for name in names if (person := _person(name)).is_whole]
        self._headings = f"{title}\n{whole[0][0].text if whole else ''}"
        self._in_full = Counter(person for _, person in whole)
        self._by_initial = Counter(person.block(0) for _, person in whole if not person.has_full_given)
        self._turned_words: dict[tuple[str, str], tuple[Word, ...] | None] = {}

    def usual(self, name: Name) -> Name:
        if (spelling := (name.text, name.form)) not in self._turned_words:
            self._turned_words[spelling] = self._turned(name)
        words = self._turned_words[spelling]
        return replace(name, words=words) if words else name

    def _turned(self, name: Name) -> tuple[Word, ...] | None:
        person, words = _person(name), _words(name)
        if "," in name.text or not (person.is_whole and person.has_full_given) or person.is_chinese or len(words) < 2:
            return None
        if surname_is_first := name.words[0].part == "Last":
            labelled = _labelled(("First", words[:1]), ("Middle", words[1:-1]), ("Last", words[-1:]))
        else:
            labelled = _labelled(("Last", words[:1]), ("First", words[1:2]), ("Middle", words[2:]))
        turned = _person(replace(name, words=labelled))
        if not turned.is_whole or len(turned.family[-1]) < 2:
            return None
        lead = self._in_full[turned] - self._in_full[person]
        if name.text in self._headings:  # elsewhere, an "L. Yang" is likelier a colleague than "Yang Liu"
            lead += self._by_initial[turned.block(0)] - self._by_initial[person.block(0)]
        return labelled if lead > 0 or (lead == 0 and surname_is_first and self._in_full[person]) else None


def _person(name: Name) -> PersonName:
    return person_name(*name.parts)


def _words(*names: Name) -> list[_Unlabelled]:
    return [(word.text, word.size) for name in names for word in name.words]


def _labelled(*parts: tuple[Part, Iterable[_Unlabelled]]) -> tuple[Word, ...]:
    words = [(text, part, size) for part, some in parts for text, size in some]
    return tuple(
        Word(text, at, part, size) for (text, part, size), at in zip(words, positions(len(words)), strict=True)
    )
