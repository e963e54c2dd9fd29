"""A model labels a name by the words around it. The rest of the page shows some of those labels to be wrong."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from namerec_core.names.author_lists import with_commas_read
from namerec_core.names.cyrillic import with_cyrillic_names
from namerec_core.names.edges import without_other_words
from namerec_core.names.editing import person_of, placed_words, remade
from namerec_core.names.labels import Part, Size, positions
from namerec_core.names.name import Name, Word
from namerec_core.names.nicknames import with_nicknames
from namerec_core.names.vietnamese import in_vietnamese_order

_SWALLOWED_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) (?:An?(?: [A-Z][a-z]+)?|[A-Z][^\s.A-Z]*[A-Z][^\s.]*)")
_CUT_WORD = re.compile(r"([^,]+, (?:\w\.[ -]?)*\w\.) [^\s.]+")
_TITLE_GOES_ON = re.compile(r"[:\w]|['\u2019]s| (?!and\b|et\b)[\w\u201c\"]")
_WORD_GOES_ON = re.compile(r"\d+[A-Za-z:-]|_")
_MISSED_INITIALS = re.compile(r", ((?:[A-Z]\.[ -]?){0,3}[A-Z]\.)(?=[,;:]| [(&]| and\b)")
_INITIAL = re.compile(r"\w\.(?:-\w\.)*")

_Unlabelled = tuple[str, Size]


def repaired(text: str, names: Sequence[Name], title: str = "") -> list[Name]:
    starts = {name.start_char for name in names}
    names = [_with_initials(text, _without_title_word(text, name), starts) for name in names]
    names = with_commas_read(text, _word_by_word(text, _as_in_title(text, names, title)))
    return list(map(_Order(names, title).usual, names))


def repaired_title(title: str, names: Sequence[Name], names_on_page: Sequence[Name]) -> list[Name]:
    names = _word_by_word(title, names)
    if len(names) == 2 and title[names[0].end_char : names[1].start_char] == " ":
        names = [_as_one(title, *names)]
    return list(map(_Order(names_on_page, title).usual, names)) if names else []


def _word_by_word(text: str, names: Sequence[Name]) -> Sequence[Name]:
    names = [in_vietnamese_order(text, name) for name in without_other_words(text, with_nicknames(text, names))]
    return with_cyrillic_names(text, names)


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
    if not found or "," in name.text or person_of(name).given or any(place in starts for place in range(*found.span())):
        return name
    return _surname_and_initials(name, name.text + found[0])


def _surname_and_initials(name: Name, written: str) -> Name:
    family, _, given = written.partition(", ")
    initials: list[_Unlabelled] = [(initial, "Initial") for initial in _INITIAL.findall(given)]
    surname: list[_Unlabelled] = [(word, "Full") for word in family.split()]
    words = _labelled(("Last", surname), ("First", initials[:1]), ("Middle", initials[1:]))
    return replace(name, text=written, end_char=name.start_char + len(written), words=words)


def _as_in_title(text: str, names: Sequence[Name], title: str) -> list[Name]:
    """A title does not run two people together."""
    joined = list(names[:1])
    for name in names[1:]:
        last = joined[-1]
        if text[last.end_char : name.start_char] == " " and f"{last.text} {name.text}" in title:
            joined[-1] = _as_one(text, last, name)
        else:
            joined.append(name)
    return joined


def _as_one(text: str, start: Name, end: Name) -> Name:
    """One long name, taken for two. It has the first name of the one, and the last name of the other."""
    words = [
        word if word.part == kept else word._replace(part="Middle")
        for name, kept in ((start, "First"), (end, "Last"))
        for word in placed_words(name)
    ]
    return remade(text, words, start, end)


class _Order:
    """A heading does not say which of its words is the surname, so the page's other mentions vote."""

    def __init__(self, names: Sequence[Name], title: str) -> None:
        whole = [(name, person) for name in names if (person := person_of(name)).is_whole]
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
        person, words = person_of(name), _words(name)
        if "," in name.text or not (person.is_whole and person.has_full_given) or person.is_chinese or len(words) < 2:
            return None
        if surname_is_first := name.words[0].part == "Last":
            labelled = _labelled(("First", words[:1]), ("Middle", words[1:-1]), ("Last", words[-1:]))
        else:
            labelled = _labelled(("Last", words[:1]), ("First", words[1:2]), ("Middle", words[2:]))
        turned = person_of(replace(name, words=labelled))
        if not turned.is_whole or len(turned.family[-1]) < 2:
            return None
        lead = self._in_full[turned] - self._in_full[person]
        if name.text in self._headings:  # elsewhere, an "L. Yang" is likelier a colleague than "Yang Liu"
            lead += self._by_initial[turned.block(0)] - self._by_initial[person.block(0)]
        return labelled if lead > 0 or (lead == 0 and surname_is_first and self._in_full[person]) else None


def _words(*names: Name) -> list[_Unlabelled]:
    return [(word.text, word.size) for name in names for word in name.words]


def _labelled(*parts: tuple[Part, Iterable[_Unlabelled]]) -> tuple[Word, ...]:
    words = [(text, part, size) for part, some in parts for text, size in some]
    return tuple(
        Word(text, at, part, size) for (text, part, size), at in zip(words, positions(len(words)), strict=True)
    )
