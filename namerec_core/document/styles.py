"""The few CSS properties that change what a page's text reads like, from its own <style> elements."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

Style = dict[str, str]
Declaration = tuple[str, str, bool]
"""A property, its value, and whether it is !important."""

_VIEWPORT_PIXELS = 1280
# Matching costs rules × elements; rules past this much work are ignored.
_MAX_MATCHING_WORK = 5_000_000
# Parsing costs over a second and 100 bytes a character for each million; a page's CSS past this is ignored.
_MAX_CSS_CHARACTERS = 1_000_000
_MAX_INLINE_CHARACTERS = 2_000
_PROPERTY = re.compile("display|visibility|text-transform|white-space|float|position", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"(?:[\w\s.#>+*,-]|\[[^\]]{0,100}\]|:(?:first|last)-child|:not\([\w.#-]+\)){1,300}")
_CLASS_OR_ID = re.compile(r"(?<!\()[.#]([\w-]+)(?![^\[]*\])")
_WIDTH_CONDITION = re.compile(r"\(\s*(min|max)-width\s*:\s*(\d{1,5}(?:\.\d+)?)(px|r?em)\s*\)")


def declarations(css: str) -> list[Declaration]:
    """Those of a `style` attribute."""
    return _inline_declarations(css[:_MAX_INLINE_CHARACTERS]) if _PROPERTY.search(css) else []


def sheet_styles(tree: LexborHTMLParser, n_tags: int) -> dict[int, Style]:
    """What the style sheets give each element, by its `mem_id`."""
    sheets = [sheet.text() for sheet in tree.css("style") if _is_for_screen(sheet.attributes.get("media") or "")]
    if not sheets:
        return {}
    used = {
        word for node in tree.css("[class], [id]") for key in ("class", "id") for word in node.attrs.sget(key).split()
    }
    cascade = (
        ((important, _specificity(selector)), selector, name, value)
        for sheet in _within_budget(sheets)
        for selector, found in _sheet_rules(sheet)
        if used.issuperset(_CLASS_OR_ID.findall(selector))
        for name, value, important in found
    )
    styles: dict[int, Style] = defaultdict(dict)
    for _, selector, name, value in sorted(islice(cascade, _MAX_MATCHING_WORK // (n_tags + 50)), key=lambda r: r[0]):
        try:
            for node in tree.css(selector):
                styles[node.mem_id][name] = value
        except SelectolaxError:  # a browser drops an invalid rule too
            continue
    return styles


def _within_budget(sheets: Iterable[str]) -> Iterator[str]:
    left = _MAX_CSS_CHARACTERS
    for sheet in filter(_PROPERTY.search, sheets):
        yield sheet[: max(0, left)]
        left -= len(sheet)


@lru_cache(maxsize=32)
def _sheet_rules(sheet: str) -> list[tuple[str, list[Declaration]]]:
    """The pages of a site share their sheets."""
    try:
        return list(_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True)))
    except (RecursionError, ValueError):  # brackets, or digits, by the thousand
        return []


def _rules(rules: Iterable[Any]) -> Iterator[tuple[str, list[Declaration]]]:
    """Each simple selector that applies on a desktop screen."""
    for rule in rules:
        if rule.type == "qualified-rule" and (found := _declarations(rule.content)):
            selectors = map(str.strip, tinycss2.serialize(rule.prelude).split(","))
            yield from ((selector, found) for selector in selectors if _SIMPLE_SELECTOR.fullmatch(selector))
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            is_shown = _is_for_screen(tinycss2.serialize(rule.prelude))
            yield from _rules(tinycss2.parse_rule_list(rule.content)) if is_shown else ()


@lru_cache(maxsize=1024)
def _inline_declarations(css: str) -> list[Declaration]:
    return _declarations(css)


def _declarations(css: object) -> list[Declaration]:
    """The last of each property."""
    found = {
        (one.lower_name, one.important): word.lower_value
        for one in tinycss2.parse_declaration_list(css, skip_comments=True)
        if one.type == "declaration" and _PROPERTY.fullmatch(one.name)
        for word in islice((token for token in one.value if token.type == "ident"), 1)
    }
    return [(name, value, important) for (name, important), value in found.items()]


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
