"""The few CSS properties that change what a page's text reads like, from its own <style> elements."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

Style = dict[str, str]

_VIEWPORT_PIXELS = 1280
# Matching costs rules × elements; rules past this much work are ignored.
_MAX_MATCHING_WORK = 5_000_000
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BLOCK_EDGE = re.compile(r"([^{}]*+)([{}]|\Z)")
_DECLARATION = re.compile(
    r"(?:^|;)\s*+(display|visibility|text-transform|white-space|float|position)\s*+:\s*+([a-z-]+)([^;]*+)",
    re.IGNORECASE,
)
_SIMPLE_SELECTOR = re.compile(r"(?:[\w\s.#>+*,-]|\[[^\]]{0,100}\]|:(?:first|last)-child|:not\([\w.#-]+\)){1,300}")
_CLASS_OR_ID = re.compile(r"(?<!\()[.#]([\w-]+)(?![^\[]*\])")
_WIDTH_CONDITION = re.compile(r"\(\s*(min|max)-width\s*:\s*(\d{1,5}(?:\.\d+)?)(px|r?em)\s*\)")


def declarations(css: str) -> Iterator[tuple[str, str, bool]]:
    """Each property, its value, and whether it is !important."""
    for name, value, rest in _DECLARATION.findall(css):
        yield name.lower(), value.lower(), "important" in rest


def sheet_styles(tree: LexborHTMLParser, n_tags: int) -> dict[int, Style]:
    """What the style sheets give each element, by its `mem_id`."""
    sheets = [sheet.text() for sheet in tree.css("style") if _is_for_screen(sheet.attributes.get("media") or "")]
    if not sheets:
        return {}
    used = {
        word for node in tree.css("[class], [id]") for key in ("class", "id") for word in node.attrs.sget(key).split()
    }
    rules = (
        (selector, body)
        for sheet in sheets
        for selector, body in _rules(sheet)
        if _SIMPLE_SELECTOR.fullmatch(selector) and used.issuperset(_CLASS_OR_ID.findall(selector))
    )
    styles: dict[int, Style] = defaultdict(dict)
    cascade = [
        ((important, _specificity(selector)), selector, name, value)
        for selector, body in rules
        for name, value, important in declarations(body)
    ]
    for _, selector, name, value in sorted(islice(cascade, _MAX_MATCHING_WORK // (n_tags + 50)), key=lambda r: r[0]):
        try:
            for node in tree.css(selector):
                styles[node.mem_id][name] = value
        except SelectolaxError:  # a browser drops an invalid rule too
            continue
    return styles


def _rules(sheet: str) -> Iterator[tuple[str, str]]:
    """Each selector that applies on a desktop screen, with the last declaration of each property."""
    enclosing: list[tuple[str, bool]] = []
    for edge in _BLOCK_EDGE.finditer(_COMMENT.sub("", sheet)):
        text, brace = edge.groups()
        if brace == "{":
            prelude = text.rpartition(";")[2].strip()
            applies = not prelude.startswith("@") or (prelude.startswith("@media") and _is_for_screen(prelude[6:]))
            enclosing.append((prelude, applies and (not enclosing or enclosing[-1][1])))
        elif enclosing:
            prelude, applies = enclosing.pop()
            if applies and (found := {match[1]: match[0] for match in _DECLARATION.finditer(text)}):
                yield from ((selector.strip(), ";".join(found.values())) for selector in prelude.split(","))


def _is_for_screen(media: str) -> bool:
    def holds(query: str) -> bool:
        for bound, number, unit in _WIDTH_CONDITION.findall(query):
            pixels = float(number) * (1 if unit == "px" else 16)
            if pixels > _VIEWPORT_PIXELS if bound == "min" else pixels < _VIEWPORT_PIXELS:
                return False
        return set(_WIDTH_CONDITION.sub("", query).split()) <= {"only", "screen", "all", "and"}

    return any(map(holds, media.lower().split(",")))


def _specificity(selector: str) -> tuple[int, int, int]:
    n_classes = selector.count(".") + selector.count("[") + selector.count("-child")
    return selector.count("#"), n_classes, len(re.findall(r"(?:^|[\s>+])[a-zA-Z]", selector))
