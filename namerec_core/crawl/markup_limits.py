"""One quick scan that refuses markup on which an HTML parser would take minutes or gigabytes."""

import re
from collections import defaultdict

from namerec_core.crawl.records import Limits, UnreadableError

_TAG = re.compile(
    r"<!--.*?(?:--!?>|\Z)|<(script|style|textarea|title)[\s>].*?(?:</\1|\Z)|<(/?)([a-z][^\s/>]*+)([^>]*+)",
    re.IGNORECASE | re.DOTALL,
)
# Void elements, and those that the parser closes by itself.
_NEVER_NESTED = frozenset(
    """
    area base br col embed hr img input link meta param source track wbr p li dt dd tr td th tbody thead tfoot
    option html head body a path circle rect line polygon polyline use stop
    """.split()
)
# Left open, these are made again in every following paragraph.
_FORMATTING = frozenset(
    """
    b big code em font i nobr s small strike strong tt u
    """.split()
)
_ENDS_PARAGRAPH = frozenset(
    """
    p li dt dd div h1 h2 h3 h4 h5 h6 blockquote center pre section
    """.split()
)
_MAX_REOPENED = 1_000_000
_MAX_ATTRIBUTES = 1_000
_ATTRIBUTE = re.compile(r"""[^\s/="']++(?:\s*=\s*(?:"[^"]*+"?|'[^']*+'?|\S++))?""")


def check_markup(html: str, limits: Limits) -> int:
    """Returns the number of tags."""
    weights: dict[str, list[int]] = defaultdict(list)
    n_tags = depth = open_formatting = reopened = 0
    for n_tags, tag in enumerate(_TAG.finditer(html), 1):
        if n_tags > limits.max_tags:
            raise UnreadableError("too_many_tags", f"more than {limits.max_tags:,} tags; raise max_tags")
        _, is_end, name, attributes = tag.groups("")
        name = name.lower()
        if (
            len(attributes) > 2 * _MAX_ATTRIBUTES
            and _ATTRIBUTE.subn("", attributes, _MAX_ATTRIBUTES)[1] == _MAX_ATTRIBUTES
        ):
            raise UnreadableError("too_many_tags", f"a tag with {_MAX_ATTRIBUTES:,} attributes or more")
        if name in _ENDS_PARAGRAPH and (reopened := reopened + open_formatting) > _MAX_REOPENED:
            raise UnreadableError("too_deeply_nested", "too many formatting tags, such as <font>, are left open")
        if not name or name in _NEVER_NESTED:
            continue
        if not is_end:
            weights[name].append(1 + len(attributes) // 32 if name in _FORMATTING else 0)
            depth, open_formatting = depth + 1, open_formatting + weights[name][-1]
            if depth > limits.max_nesting:
                detail = f"more than {limits.max_nesting:,} open elements; raise max_nesting"
                raise UnreadableError("too_deeply_nested", detail)
        elif weights[name]:
            depth, open_formatting = depth - 1, open_formatting - weights[name].pop()
    return n_tags
