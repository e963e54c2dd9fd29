"""A comma parts two people, or one person's surname from her given name. The list and the page around it tell which."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from namerec_core.names.editing import Placed, as_given, as_part, overlaid, person_of, placed_words, remade
from namerec_core.names.name import Name

_LIST_NUMBER = re.compile(r"(?:^|\n)[\W\d]*\Z")
_LISTED = re.compile(r"[,;]? (?:and |& )?")
_CONJUNCTION = re.compile(r",? (?:and|&) ")
_SEPARATOR = re.compile(rf", |{_CONJUNCTION.pattern}")
_WORD = r"[^\W\d_a-z][^\W\d_A-Z]{2,}(?:-[^\W\d_]+)?"
_WORD_BETWEEN = re.compile(rf", ({_WORD})(?:{_SEPARATOR.pattern})")
_YEAR = r"(?:,? et al\b|[.,]? \(?(?:19|20)\d\d\b)"
_LAST_WORD = re.compile(rf"(?:,? and|,? &|,) ({_WORD})(?={_YEAR})")
_LISTED_WORD = re.compile(rf"(?m)(?:^[\W\d]{{0,8}}|, | and | & )({_WORD})(?=[,.:]| and | & | \(|$)")
_GIVEN_NAME_FOLLOWS = re.compile(r", [A-Z]")
_AUTHORS_END = re.compile(r"[.,:\n]")
_YEAR_FOLLOWS = re.compile(_YEAR)

_List = list[Name]


def with_commas_read(text: str, names: Sequence[Name]) -> list[Name]:
    lists = list(_lists(text, names))
    parted = _Commas(text, lists)
    names = _joined_at_commas(text, [name for one in lists for name in parted.people(one)], parted.lone_words)
    return _with_mononyms(text, names) if any(len(name.words) == 1 for name in names) else names


def _lists(text: str, names: Sequence[Name]) -> Iterator[_List]:
    """With the single words that a model passed over between the authors of a reference, or before its year."""
    one, surnames = list(names[:1]), {word.text for name in names for word in name.words if word.part == "Last"}
    n_inverted = sum("," in name.text and _opens_line(text, name) for name in names)
    for name, following in pairwise(names):
        if _SEPARATOR.fullmatch(text, name.end_char, following.start_char):
            one.append(following)
        elif (found := _WORD_BETWEEN.fullmatch(text, name.end_char, following.start_char)) and _is_cut(
            text, one, n_inverted
        ):
            one += remade(text, [Placed(*found.span(1), "Last")], name, following), following
        else:
            yield _with_last_word(text, one, following.start_char, surnames)
            one = [following]
    if one:
        yield _with_last_word(text, one, len(text), surnames)


def _is_cut(text: str, one: _List, n_inverted: int) -> bool:
    """After a whole name, a word may as well be a town or a university, unless other lines start with a surname."""
    is_surname = all(word.part == "Last" for word in one[-1].words)
    return _opens_line(text, one[0]) and (is_surname or (n_inverted > 1 and len(one) == 1 and "," not in one[0].text))


def _with_last_word(text: str, one: _List, limit: int, surnames: Container[str]) -> _List:
    """After a mere comma, it must be a surname elsewhere on the page."""
    found = _LAST_WORD.match(text, one[-1].end_char)
    if not found or found.end() > limit or not (_CONJUNCTION.match(found[0]) or found[1] in surnames):
        return one
    return [*one, remade(text, [Placed(*found.span(1), "Last")], one[-1])]


class _Commas:
    """Finds the commas that a model took to be inside a name, though they part two."""

    def __init__(self, text: str, lists: Sequence[_List]) -> None:
        self._text = text
        self._written = {name.text: name for one in lists for name in one}
        certain = [one for one in lists if len(one) > 1 and self._cannot_be_pairs(one)]
        self._certain = {one[0].start_char for one in certain}
        self._cites_by_surname = sum(map(self._has_year, certain)) > 1
        self.lone_words = Counter(word.text for one in certain for name in one for word in name.words)
        """Words that are somebody's whole name in a list."""
        self.lone_words.update(name.text for one in lists for name in _among_whole_names(one, n_whole=2))

    def people(self, one: _List) -> _List:
        if one[0].start_char in self._certain or self._is_like_other_lists(one):
            halves = [half for name in one for half in self._halves(name)]
            is_reference = _is_reference(self._text, one)
            part = "Last" if is_reference else next((name.words[0].part for name in one if "," not in name.text), None)
            if is_reference or len(halves) > len(one):
                return [remade(self._text, as_part(part or "Last", placed_words(half)), half) for half in halves]
        if len(one) == 1:
            return one
        return [person for name in one for person in self._two_people(name, one) or [name]]

    def _cannot_be_pairs(self, one: _List) -> bool:
        """An odd number of single words, or one alone after the conjunction: "Doe, Roe, Moe and Poe"."""
        runs = self._runs_of_single_words(one)
        if runs == [2, 1] and _GIVEN_NAME_FOLLOWS.match(self._text, one[-1].end_char):
            return False
        return sum(runs) > 2 and runs[-1] % 2 == 1

    def _is_like_other_lists(self, one: _List) -> bool:
        if not (self._certain and self._has_year(one) and self._runs_of_single_words(one)):
            return False
        return self._cites_by_surname or any(name.words[-1].text in self.lone_words for name in one if "," in name.text)

    def _runs_of_single_words(self, one: _List) -> list[int]:
        """How many stand before and after the conjunction. Nothing, if the list cannot be one of surnames."""
        if not all(map(_has_single_words, one)):
            return []
        if any(" ".join(reversed(name.text.split(", "))) in self._written for name in one if "," in name.text):
            return []
        runs = [run.count(",") + 1 for run in _CONJUNCTION.split(self._text[one[0].start_char : one[-1].end_char])]
        return runs if runs[1:] in ([], [1]) else []

    def _two_people(self, name: Name, one: _List) -> _List | None:
        """In a list of names in the usual order, where the page has both halves as names of their own."""
        if name.text.count(",") != 1 or any(word.size == "Initial" for word in name.words):
            return None
        halves = self._halves(name)
        if len(halves) != 2 or f"{halves[1].text} {halves[0].text}" in self._written:
            return None
        if not any("," not in other.text and person_of(other).is_whole for other in one):
            return None
        is_known = [half.text in (self.lone_words if len(half.words) == 1 else self._written) for half in halves]
        if not (all(is_known) or (is_known[0] and person_of(self._written.get(halves[0].text, halves[0])).is_whole)):
            return None
        return [self._as_elsewhere(half) for half in halves]

    def _as_elsewhere(self, half: Name) -> Name:
        words = placed_words(half)
        if len(words) > 1 and (model := self._written.get(half.text)) and len(model.words) == len(words):
            return remade(self._text, [a._replace(part=b.part) for a, b in zip(words, model.words, strict=True)], half)
        return remade(self._text, as_given(words[:-1]) + as_part("Last", words[-1:]), half)

    def _halves(self, name: Name) -> _List:
        comma, words = name.start_char + name.text.find(","), placed_words(name)
        halves = [word for word in words if word.start <= comma], [word for word in words if word.start > comma]
        return [remade(self._text, half, name) for half in halves if half]

    def _has_year(self, one: _List) -> bool:
        return bool(_YEAR_FOLLOWS.match(self._text, one[-1].end_char))


def _has_single_words(name: Name) -> bool:
    """On each side of its comma. Particles do not count."""
    if len(name.words) == 2 and "," not in name.text and not name.text[0].islower():
        return False
    n_capitals = sum(not word.text.islower() for word in name.words)
    return n_capitals == name.text.count(",") + 1 and all(word.size == "Full" for word in name.words)


def _among_whole_names(one: _List, *, n_whole: int) -> _List:
    lone = [name for name in one if len(name.words) == 1] if len(one) > 2 else []
    return lone if lone and len(one) - len(lone) >= n_whole and not any("," in name.text for name in one) else []


def _joined_at_commas(text: str, names: Sequence[Name], lone_words: Counter[str]) -> list[Name]:
    halves = dict(_cut_at_comma(text, names, lone_words))
    second_halves = {given.start_char for given in halves.values()}
    return [
        _joined(text, name, halves[name.start_char]) if name.start_char in halves else name
        for name in names
        if name.start_char not in second_halves
    ]


def _cut_at_comma(text: str, names: Sequence[Name], lone_words: Counter[str]) -> Iterator[tuple[int, Name]]:
    """ "van Laar, Jan", taken for two people, where the page writes him in one piece or starts other lines that way.

    Two lone words before a list of whole names are one name too, unless other lists have them alone.
    Gives where each starts, and its second half.
    """
    pairs = [
        (a, b)
        for a, b in pairwise(names)
        if text[a.end_char : b.start_char] == ", " and "," not in a.text + b.text and _opens_line(text, a)
    ]
    if pairs:
        following = {a.start_char: b for a, b in pairwise(names) if _LISTED.fullmatch(text, a.end_char, b.start_char)}
        written = Counter(name.text for name in names)
        inverted = [person_of(name) for name in names if "," in name.text and _opens_line(text, name)]
        is_the_style = any(person.has_full_given for person in inverted)
        is_usual = len(inverted) > len(pairs)
        for a, b in pairs:
            n_whole = person_of(a).is_whole + person_of(b).is_whole
            opens_list = b.start_char in following and person_of(following[b.start_char]).is_whole
            is_cut = (opens_list, is_the_style or (opens_list and is_usual and len(b.words) == 1), False)[n_whole]
            times_alone_here = 1 if lone_words[b.text] == written[b.text] else 0
            if f"{b.text} {a.text}" in written or (is_cut and lone_words[b.text] <= times_alone_here):
                yield a.start_char, b


def _with_mononyms(text: str, names: list[Name]) -> list[Name]:
    """An author of one word among authors of two has no other name. It is a last name, in the other lists too."""
    lists = [one for one in _lists(text, names) if _is_reference(text, one)]
    lone = {name.text: name for one in lists for name in _among_whole_names(one, n_whole=1)}
    if not lone:
        return names
    for word in {word.text for name in names if len(name.words) > 1 for word in name.words}:
        lone.pop(word, None)
    taken = {place for name in names if len(name.words) > 1 for place in range(name.start_char, name.end_char)}
    mononyms = [
        remade(text, [Placed(*found.span(1), "Last")], lone[found[1]])
        for found in _LISTED_WORD.finditer(text)
        if found[1] in lone and found.start(1) not in taken
    ]
    alone = [remade(text, as_part("Last", placed_words(name)), name) if name.text in lone else name for name in names]
    return overlaid(alone, mononyms)


def _is_reference(text: str, one: _List) -> bool:
    end = one[-1].end_char
    return bool(_YEAR_FOLLOWS.match(text, end) or (_opens_line(text, one[0]) and _AUTHORS_END.match(text, end)))


def _joined(text: str, family: Name, given: Name) -> Name:
    return remade(text, as_part("Last", placed_words(family)) + as_given(placed_words(given)), family, given)


def _opens_line(text: str, name: Name) -> bool:
    return bool(_LIST_NUMBER.search(text[max(0, name.start_char - 12) : name.start_char]))
