"""Words that are certainly no part of a name, and names that are certainly no person's."""

import re
from collections.abc import Iterator, Sequence

from namerec_core.names.editing import as_part, placed_words, remade
from namerec_core.names.name import Name

# With their case, as "Higgs DR" has initials.
_TITLES = frozenset("Dr Prof Professor Mrs Jr PhD MSc BSc CSc DrSc".split())
_GROUPS = frozenset("lab labs laboratory group homepage".split())
_DAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
_SUSPECTS = frozenset(
    spelling for word in _TITLES | _GROUPS | _DAYS for plain in (word, word.title(), word.upper())
    for spelling in (plain, f"{plain}.")
)  # fmt: skip
_ADDRESSED = re.compile(r"\b(?:Dr|Mrs?|Ms|Prof|Professor)\.? \Z")
# The second kind of word may also start the next column of a staff list, so it needs an article before the name.
_NAMED_AFTER = re.compile(
    r" (?:(?:Individual|Global|Memorial|Research|[Pp]ost-?doctoral) )?(?:(?:[Ff]ellowship|[Ss]cholarship|Professorship"
    r"|Medal|Prize)|(?P<unsure>[Ff]ellow|Scholar|Action|[Aa]ward|[Gg]rant|Chair|Foundation|Institute|Lecture))s?\b"
)
_ARTICLE = re.compile(r"\b(?:[Aa]n?|[Tt]he) \Z")
_INITIALS_IN_LIST = re.compile(r"[,;]|\. | \(\d| and\b| et al")


def without_other_words(text: str, names: Sequence[Name]) -> Iterator[Name]:
    for name in names:
        if _is_eponym(text, name):
            continue
        if _SUSPECTS.isdisjoint([word.text for word in name.words]):
            yield _with_surname(text, name)
        elif not _is_day(text, name) and (trimmed := _trimmed(text, name)):
            yield trimmed


def _is_eponym(text: str, name: Name) -> bool:
    found = _NAMED_AFTER.match(text, name.end_char)
    if not found or name.words[-1].size == "Initial":  # a title follows
        return False
    return not found["unsure"] or bool(_ARTICLE.search(text, max(0, name.start_char - 5), name.start_char))


def _is_day(text: str, name: Name) -> bool:
    """ "Monday Okoro" and "Dr Friday" are people."""
    is_addressed = _ADDRESSED.search(text, max(0, name.start_char - 12), name.start_char)
    return not is_addressed and all(word.text.lower() in _DAYS for word in name.words)


def _trimmed(text: str, name: Name) -> Name | None:
    words = [word for word in placed_words(name) if text[word.start : word.end].rstrip(".") not in _TITLES]
    if _ends_in_group(text, name):
        words.pop()
        if len(words) < 2:  # "Doe Lab" is named after her
            return None
    if len(words) == len(name.words):
        return name
    if len(words) > 1 and "," not in name.text and len({word.part for word in words} & {"First", "Last"}) < 2:
        words = as_part("First", words[:1]) + as_part("Middle", words[1:-1]) + as_part("Last", words[-1:])
    return remade(text, words, name) if words else None


def _ends_in_group(text: str, name: Name) -> bool:
    """Lab is a surname in "Steven P. Lab", and three initials in "Doe LAB, Roe R"."""
    *others, last = name.words
    if last.text.lower() not in _GROUPS or "," in name.text or (others and others[-1].size == "Initial"):
        return False
    return not (last.size == "Initial" and _INITIALS_IN_LIST.match(text, name.end_char))


def _with_surname(text: str, name: Name) -> Name:
    """Nobody is called by a first and a middle name in full, and no more."""
    if (name.words[-1].part, name.words[-1].size, name.words[0].part) != ("Middle", "Full", "First"):
        return name
    words = placed_words(name)
    return remade(text, words[:-1] + as_part("Last", words[-1:]), name)
