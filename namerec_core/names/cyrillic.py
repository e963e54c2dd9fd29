"""Russian and Ukrainian names, as far as grammar settles them: by a patronymic, by initials, by a surname's ending."""

# ruff: noqa: RUF001
import re
from collections.abc import Iterator, Sequence

from namerec_core.names.editing import Placed, as_given, name_of, overlaid, placed_words, remade
from namerec_core.names.name import Name
from namerec_core.names.scripts import CYRILLIC

_CONFIDENCE = 0.98
_CAPITAL, _LETTER, _SPACE = "[\u0400-\u042f\u0490]", f"[{CYRILLIC}'\u2019\u02bc\u0301]", "[ \u00a0\u2009\u202f]"
_WORD = rf"{_CAPITAL}{_LETTER}{{1,30}}+(?:-{_LETTER}{{2,30}}+)?"
_START = r"(?<![\w'\u2019-])"
_PATRONYMIC = (
    rf"{_CAPITAL}{_LETTER}{{1,20}}?"
    r"(?i:(?:[оеє]вич|ьич|ьмич|лліч)(?:[ауе]|[ео]м|ем|еві)?|(?:[оеії]вн|иничн)(?:[аыеуиі]|ой|ою))\b"
)
# What is certain: a given name with a patronymic, or initials. The surname stands before or after.
_CORE = re.compile(
    rf"{_START}(?:({_WORD}){_SPACE}({_PATRONYMIC})|({_CAPITAL}\.(?:-{_CAPITAL}\.)?)(?:{_SPACE}?({_CAPITAL}\.))?)"
)
_WORD_BEFORE = re.compile(rf"{_START}({_WORD}),?{_SPACE}\Z")
_INITIAL_BEFORE = re.compile(rf"\b[^\W\d]\.{_SPACE}?\Z")
_WORD_AFTER = re.compile(rf"{_SPACE}?({_WORD})(?![\w-])")
_PHRASE_ENDS = re.compile(r"[,.;:)\n\t]| \(|\Z")
_SURNAME = re.compile(
    r"(?i)\w{2}(?:[оеёє]в(?:[ауе]|ой|ым|им)?|[сц]ь?к(?:ий|ая|а|ого|ой|ому|им|ої)|[её]нко|[чн]?[ую]к)\Z"
)
_LIKE_SURNAME = re.compile(rf"{_SURNAME.pattern}|\w{{2}}(?:[иыі]н(?:[ау]|ой|ым|им)?|ич|ян|дзе|швили|[ыи]х|ко)\Z")
_FATHERS = """
    александр алексе анатол андр антон аркад борис вадим валентин валер васил виктор витал владимир владислав володимир
    вячеслав віктор геннад георг григор дмитр евген иван игор иль иосиф константин леонид льв микол михайл никола олег
    олекс павл петр роман семен семён серг станислав степан федор фёдор эдуард юр яковл іван ігор
"""
_SURE_PATRONYMIC = re.compile(rf"(?:{'|'.join(_FATHERS.split())})\w{{0,5}}ич|\w+(?:вн|ичн)")
_ROLE = re.compile(r"(?i)(?:професс?ор|доцент|академ[иі]к|директор|ректор|декан|доктор|автор|редактор)(?:[ау]|ом)?\Z")
_NAMED_AFTER = re.compile(rf"(?i)\b(?:[иі]м\.|имени|імені|в?ул\.|улица|пр\.|просп\.){_SPACE}?(?:акад\w*\.? )?\Z")
_HAS_CYRILLIC = re.compile(f"[{CYRILLIC}]")
_PARTICLES = frozenset("аль ван да де дер ди ибн кызы ла ле оглы фон".split())


def with_cyrillic_names(text: str, names: Sequence[Name]) -> Sequence[Name]:
    if text.isascii() or not _HAS_CYRILLIC.search(text):
        return names
    by_models = [_ordered(text, name) for name in names if not _is_ungrammatical(name)]
    return [
        name
        for name in overlaid(by_models, list(_by_grammar(text)))
        if not _NAMED_AFTER.search(text, max(0, name.start_char - 20), name.start_char)
    ]


def _by_grammar(text: str) -> Iterator[Name]:
    taken = 0
    for core in _CORE.finditer(text):
        if core.start() < taken:
            continue
        spans = [core.span(group) for group in range(1, 5) if core[group]]
        given = as_given([Placed(*span, "First", "Full" if core[1] else "Initial") for span in spans])
        before = _WORD_BEFORE.search(text, max(taken, core.start() - 64), core.start())
        if before and "," in before[0] and _INITIAL_BEFORE.search(text, max(0, before.start() - 4), before.start()):
            before = None
        surname = _surname(text, before, _WORD_AFTER.match(text, core.end()), is_sure=len(given) > 1)
        if surname is None or (core[2] and not _has_three_parts(surname[1], core[2])):
            continue
        if len(given) == 1 and before and surname is not before and "," not in before[0] and not _ROLE.match(before[1]):
            given = as_given([Placed(*before.span(1), "First"), *given])  # a given name, and the patronymic's initial
        name = name_of(text, sorted([*given, Placed(*surname.span(1), "Last")]), _CONFIDENCE)
        taken = name.end_char
        yield name


def _surname(
    text: str, before: re.Match[str] | None, after: re.Match[str] | None, *, is_sure: bool
) -> re.Match[str] | None:
    """One initial may be a volume or a page, so it needs a word that ends like a surname."""

    def likeness(word: re.Match[str]) -> tuple[bool, bool, bool, bool]:
        ends_phrase = word is after and bool(_PHRASE_ENDS.match(text, word.end()))
        return bool(_LIKE_SURNAME.search(word[1])), "," not in word[0], bool(_SURNAME.search(word[1])), ends_phrase

    words = [
        word
        for word in (before, after)
        if word and not _ROLE.match(word[1]) and (_SURNAME.search(word[1]) or (is_sure and "," not in word[0]))
    ]
    return max(words, key=likeness, default=None)


def _has_three_parts(surname: str, patronymic: str) -> bool:
    """Some surnames end like a patronymic, as in "Композитор Дмитрий Шостакович"."""
    if _LIKE_SURNAME.search(surname.lower()):
        return True
    return not surname.lower().endswith(("ы", "и")) and bool(_SURE_PATRONYMIC.match(patronymic.lower()))


def _is_ungrammatical(name: Name) -> bool:
    """Names have capitals, and a single letter without a full stop is a preposition."""
    return any(
        _HAS_CYRILLIC.match(word.text)
        and (len(word.text) == 1 or (word.text.islower() and word.text not in _PARTICLES))
        for word in name.words
    )


def _ordered(text: str, name: Name) -> Name:
    """Of two words, the one that ends like a surname is the surname."""
    is_surname = [bool(_SURNAME.search(word.text)) for word in name.words]
    if sorted(is_surname) != [False, True] or any(word.text.endswith(("ин", "ич")) for word in name.words):
        return name
    words = zip(placed_words(name), is_surname, strict=True)
    return remade(text, [word._replace(part="Last" if is_last else "First") for word, is_last in words], name)
