"""A text in the form that the models know best, and the way back from there to the page's own offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from namerec_core.names.editing import placed_words, remade
from namerec_core.names.name import Name
from namerec_core.names.wrapping import forced_breaks

_TITLE = (
    r"(?:Ing|Mgr|MgA|Bc|[Dd]oc|(?:RN|MU|MV|MD|JU|Ph|Paed|Pharm|Th)Dr|Dipl\.-\w{2,6}|Mag|Priv\.-Doz|Ir|Dott|Profa"
    r"|Lic|Mtr[oa]|Doç|Yrd|Arş\. ?Gör|Öğr\. ?Gör|inż|hab)\.(?:ssa)?"
    r"|(?:Prof|Dr)\.ssa|mgr\b|Öğr\. ?Üyesi|M\.? (?:en|EN) C\b\.?"
)
# After another abbreviation it is part of a journal, as in "Phil. Mag. Lett.". Small words qualify it: "Ing. arch.".
_TITLES = re.compile(
    rf"(?=[ABDIJLMPRTYÖdhim])(?<![\w.-])(?:(?<![a-z]\. )|(?<=[Dd]r\. )|(?<=rof\. ))(?:{_TITLE})"
    rf"(?:[ \u00a0]?(?:{_TITLE}|Dr\.|et\b|[a-z]{{1,6}}\.)){{0,8}}(?=[ \u00a0](\w)(?:\.|[\w-]*)[ \u00a0][^\W\d])"
)


class Reading:
    """Lines that a margin broke are whole again, and the titles of other countries read "Dr."."""

    def __init__(self, page: str) -> None:
        self._page = page
        self._unwrapping = _Edited(page, forced_breaks(page))
        self._retitling = _Edited(self._unwrapping.text, _foreign_titles(self._unwrapping.text))
        self.text = self._retitling.text

    def on_page(self, names: list[Name]) -> list[Name]:
        """Names in `text` -> the same names in the page's text."""
        if self.text == self._page:
            return names
        return [self._on_page(name) for name in names]

    def _on_page(self, name: Name) -> Name:
        words = [
            word._replace(start=self._place(word.start), end=self._place(word.end - 1) + 1)
            for word in placed_words(name)
        ]
        return remade(self._page, words, name)

    def _place(self, place: int) -> int:
        return self._unwrapping.before(self._retitling.before(place))


class _Edited:
    def __init__(self, text: str, edits: Iterator[tuple[int, int, str]]) -> None:
        pieces: list[str] = []
        places, shifts, cursor = [0], [0], 0
        for start, end, replacement in edits:
            pieces += text[cursor:start], replacement
            shifts.append(shifts[-1] + end - start - len(replacement))
            places.append(end - shifts[-1])
            cursor = end
        self.text = "".join([*pieces, text[cursor:]])
        self._places: Sequence[int] = places
        self._shifts: Sequence[int] = shifts

    def before(self, place: int) -> int:
        """Where a character stood before the edits."""
        return place + self._shifts[bisect_right(self._places, place) - 1]


def _foreign_titles(text: str) -> Iterator[tuple[int, int, str]]:
    return ((*found.span(), "Dr.") for found in _TITLES.finditer(text) if found[1].isupper())
