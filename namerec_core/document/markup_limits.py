"""One quick scan that refuses markup on which an HTML parser would take minutes or gigabytes."""

import re
from collections import defaultdict

from namerec_core.document.limits import Limits, UnreadableError

_VALUE = r"""=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTE = re.compile(rf"[^\s/=]++(?:\s*+{_VALUE})?")
_TAG = re.compile(
    r"<!--.*?(?:--!?>|\Z)|<(script|style|textarea|title)[\s>].*?(?:</\1|\Z)"
    rf"|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|{_VALUE})*+)",
    re.IGNORECASE | re.DOTALL,
)
# Void elements, and those that the parser closes by itself.
_NEVER_NESTED = frozenset(
    """
    area base br col embed hr img input link meta param source track wbr p li dt dd tr td th tbody thead tfoot
    option html head body path circle rect line polygon polyline use stop
    """.split()
)
# Left open, these are copied, with their attributes, into every following paragraph.
_FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())
_MAX_COPIES = 2_000_000
_CHARACTERS_WORTH_A_COPY = 32
_MAX_ATTRIBUTES = 1_000


def check_markup(html: str, limits: Limits) -> int:
    """Returns the number of tags."""
    open_elements: dict[str, list[int]] = defaultdict(list)  # by name, what a copy of each would cost
    n_tags = depth = cost_of_open = n_copies = 0
    for n_tags, tag in enumerate(_TAG.finditer(html), 1):
        _, is_end, name, attributes = tag.groups("")
        name = name.lower()
        if (is_end or name == "a") and open_elements[name]:  # a link ends the link before it
            depth, cost_of_open = depth - 1, cost_of_open - open_elements[name].pop()
        if name and not is_end and name not in _NEVER_NESTED:
            cost = 1 + len(attributes) // _CHARACTERS_WORTH_A_COPY if name in _FORMATTING else 0
            open_elements[name].append(cost)
            depth, cost_of_open = depth + 1, cost_of_open + cost
        n_copies += cost_of_open

        if n_tags > limits.max_tags:
            raise UnreadableError("too_many_tags", f"more than {limits.max_tags:,} tags; raise max_tags")
        if len(attributes) > _MAX_ATTRIBUTES and _ATTRIBUTE.subn("", attributes, _MAX_ATTRIBUTES)[1] == _MAX_ATTRIBUTES:
            raise UnreadableError("too_many_tags", f"a tag with {_MAX_ATTRIBUTES:,} attributes or more")
        if depth > limits.max_nesting:
            raise UnreadableError("too_deeply_nested", f"over {limits.max_nesting:,} open elements; raise max_nesting")
        if n_copies > _MAX_COPIES:
            raise UnreadableError("too_deeply_nested", "too many formatting tags, such as <font>, are left open")
    return n_tags
