"""Vietnamese names put the family name first, and the name that a person is called by last."""

from namerec_core.names.editing import as_part, placed_words, remade
from namerec_core.names.name import Name, fold
from namerec_core.names.spelling import composed

# The commonest.
_FAMILIES = frozenset(
    "nguyễn trần lê phạm hoàng huỳnh phan vũ võ đặng bùi đỗ hồ ngô dương lý đinh đoàn trương trịnh lương đào".split()
)
_WITHOUT_MARKS = frozenset(map(fold, _FAMILIES))
_MIDDLE_NAMES = frozenset(("van", "thi"))


def in_vietnamese_order(text: str, name: Name) -> Name:
    """Abroad the order is often turned, so the name must show that it is not."""
    if len(name.words) < 3 or fold(name.words[0].text) not in _WITHOUT_MARKS or "," in name.text:
        return name
    first, second, last = (composed(name.words[place].text).lower() for place in (0, 1, -1))
    has_family_first = first in _FAMILIES and not first.isascii() and fold(last) not in _WITHOUT_MARKS
    if any(word.size == "Initial" for word in name.words) or not (has_family_first or fold(second) in _MIDDLE_NAMES):
        return name
    family, *middle, given = placed_words(name)
    return remade(text, as_part("Last", [family]) + as_part("Middle", middle) + as_part("First", [given]), name)
