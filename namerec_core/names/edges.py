"""Words that are certainly no part of a name, and names that are certainly no person's."""

import re
from collections.abc import Iterator, Sequence

from namerec_core.names.editing import Placed, as_given, as_part, placed_words, remade
from namerec_core.names.name import Name
from namerec_core.names.person_name import LONE_INITIAL, PARTICLES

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
_ADDRESS_SO_FAR = re.compile(r"(?:https?://|www\.)(?:[!-~]*[/~.=_-])?\Z")
_MAILBOX_GOES_ON = re.compile(r"(?:[._+-][\w.+-]{1,40}|\d{1,6})?@[\w-]+\.\w")
_LONGEST_ADDRESS = 100
_INITIALS_IN_LIST = re.compile(r"[,;]|\. | \(\d| and\b| et al")


def without_other_words(text: str, names: Sequence[Name]) -> Iterator[Name]:
    for name in names:
        if _is_eponym(text, name) or _is_in_address(text, name):
            continue
        if _SUSPECTS.isdisjoint([word.text for word in name.words]):
            yield _with_particles(text, _with_surname(text, name))
        elif not _is_day(text, name) and (trimmed := _trimmed(text, name)):
            yield trimmed


def _is_eponym(text: str, name: Name) -> bool:
    found = _NAMED_AFTER.match(text, name.end_char)
    if not found or name.words[-1].size == "Initial":  # a title follows
        return False
    return not found["unsure"] or bool(_ARTICLE.search(text, max(0, name.start_char - 5), name.start_char))


def _is_in_address(text: str, name: Name) -> bool:
    """Of an e-mail or a web page. A name with a space is none, even where a page runs it into one."""
    if " " in name.text:
        return False
    ahead = _ADDRESS_SO_FAR.search(text, max(0, name.start_char - _LONGEST_ADDRESS), name.start_char)
    return bool(ahead or _MAILBOX_GOES_ON.match(text, name.end_char))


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
    """Nobody is called by a first and a middle name in full, and no more. In "Asha Devi R", the initial is the last."""
    if len(name.words) < 2 or name.words[0].part != "First":
        return name
    before, last = name.words[-2:]
    if (last.part, last.size) == ("Middle", "Full"):
        *given, family = placed_words(name)
        return remade(text, given + as_part("Last", [family]), name)
    if before.part == last.part == "Last" and len(before.text) > 2 and LONE_INITIAL.fullmatch(last.text):
        *given, family = placed_words(name)
        return remade(text, [*as_given(given), family._replace(size="Initial")], name)
    return name


def _with_particles(text: str, name: Name) -> Name:
    """One in small letters before the last name is part of that."""
    parts = [word.part for word in name.words]
    start = end = parts.index("Last") if "Last" in parts else 0
    while start > 1 and name.words[start - 1].text in PARTICLES and not name.text.islower():
        start -= 1
    if start == end:
        return name
    words = placed_words(name)
    return remade(text, [*words[:start], *(Placed(*word[:2], "Last") for word in words[start:end]), *words[end:]], name)
