"""An HTML tree -> the text that a browser shows with scripts off, laid out like `innerText`, with its spans."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from namerec_core.document.document import Block, Emphasis, Link
from namerec_core.document.styles import Style, declarations, sheet_styles

_DISPLAY = {
    **dict.fromkeys(
        """
    address article aside blockquote body caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup option p pre
    search section summary table tr ul xmp listing plaintext
    """.split(),
        "block",
    ),
    **dict.fromkeys(("td", "th"), "table-cell"),
}
_NEVER_SHOWN = frozenset(
    """
    head script style template title textarea iframe noframes noembed audio video datalist rp rt rtc desc metadata defs
    annotation annotation-xml
    """.split()
)
_PREFORMATTED = frozenset(("pre", "xmp", "listing", "plaintext"))
_BLOCKS = frozenset(("block", "flex", "grid", "table", "table-row", "table-caption", "list-item", "flow-root"))
_BLOCK_KINDS = {
    **{f"h{rank}": "heading" for rank in range(1, 7)},
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("caption", "figcaption"), "caption"),
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    **dict.fromkeys(_PREFORMATTED, "preformatted"),
    "p": "paragraph",
    "li": "item",
    "dt": "term",
    "dd": "definition",
    "tr": "row",
    "blockquote": "quotation",
    "nav": "navigation",
    **{tag: tag for tag in ("table", "header", "footer", "aside", "address")},
}
_EMPHASES = {**dict.fromkeys(("b", "strong"), "bold"), **dict.fromkeys(("i", "em", "cite"), "italic")}
_INLINE_KINDS = frozenset(("link", "styled", *_EMPHASES.values()))
_LONGEST_TARGET = 2_000
DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_SPACES = re.compile(r"[ \t\n\r\f]+")
_WORD_START = re.compile(r"(?<![\w'\u2019])\w")


class _Inherited(NamedTuple):
    is_visible: bool = True
    white_space: str = "normal"
    transform: str = "none"
    makes_blocks: bool = False
    """The children of a flex or grid container are blocks."""


@dataclass(slots=True)
class _Span:
    """A block, a link or an emphasis. It starts with its first character that is no space, and ends with its last."""

    kind: str
    level: int = 0
    target: str = ""
    start: int | None = None
    end: int = 0


class _Layout:
    """Collects text, holding back spaces and line breaks until something follows them."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.spans: list[_Span] = []
        self._unstarted: list[_Span] = []
        self._depths: Counter[str] = Counter()
        self._length = self._content_end = 0
        self._breaks = 0
        self._space = False
        self._at_mark = False

    def text(self, text: str, style: _Inherited) -> None:
        if style.white_space in ("pre", "pre-wrap", "break-spaces"):
            self.literal(self._transformed(text, style))
            return
        for number, line in enumerate(text.split("\n") if style.white_space == "pre-line" else [text]):
            if number:
                self.literal("\n")
            line = _SPACES.sub(" ", line)
            self._space |= line.startswith(" ")
            if words := line.strip(" "):
                self.literal(self._transformed(words, style))
                self._space = line.endswith(" ")

    def literal(self, text: str) -> None:
        if not text:
            return
        if self.parts:
            last = self.parts[-1][-1]
            if self._breaks:
                self._append("\n" * self._breaks)
            elif self._space and last not in "\n\t" and text[0] not in "\n\t":
                self._append(" ")
            elif self._at_mark and last.isalpha() and text[0].isalpha():
                self._append(" ")  # a browser glues these, but a footnote's letter is no part of a name
        if n_content := len(text.rstrip()):
            start = self._length + len(text) - len(text.lstrip())
            while self._unstarted:
                self._unstarted.pop().start = start
            self._content_end = self._length + n_content
        self._append(text)
        self._breaks, self._space, self._at_mark = 0, False, False

    def edge(self, kind: str) -> None:
        """The start or end of an element."""
        if kind == "sup":
            self._at_mark = True
        elif kind == "cell":
            self.literal("\t")
        else:
            self._breaks = max(self._breaks, 2 if kind == "paragraph" else 1)

    def open(self, span: _Span) -> _Span:
        self._depths[span.kind] += 1
        span.level = span.level or self._depths[span.kind]
        self.spans.append(span)
        self._unstarted.append(span)
        return span

    def close(self, span: _Span) -> None:
        self._depths[span.kind] -= 1
        span.end = self._content_end
        if span.start is None:
            self._unstarted.pop()

    def _append(self, text: str) -> None:
        self.parts.append(text)
        self._length += len(text)

    def _transformed(self, text: str, style: _Inherited) -> str:
        if style.transform == "capitalize":
            in_word = bool(self.parts) and self.parts[-1][-1].isalnum() and not (self._space or self._breaks)
            return _WORD_START.sub(lambda m: m[0] if in_word and m.start() == 0 else m[0].upper(), text)
        return (
            text.upper() if style.transform == "uppercase" else text.lower() if style.transform == "lowercase" else text
        )


def lay_out(tree: LexborHTMLParser, n_tags: int) -> tuple[str, list[Block], list[Link], list[Emphasis]]:
    layout = _lay_out(tree, n_tags)
    links = [Link(x.end if x.start is None else x.start, x.end, x.target) for x in layout.spans if x.kind == "link"]
    filled = [(span.start, span) for span in layout.spans if span.start is not None and span.kind != "link"]
    blocks = [Block(start, x.end, x.kind, x.level) for start, x in filled if x.kind not in _INLINE_KINDS]
    emphases = [Emphasis(start, x.end, x.kind) for start, x in filled if x.kind in _INLINE_KINDS]
    # Pages wrap their content in many divisions, which say nothing that the innermost block does not.
    wrappers = {outer for outer, inner in pairwise(blocks) if outer.kind == "division" and outer[:2] == inner[:2]}
    return "".join(layout.parts), [block for block in blocks if block not in wrappers], links, emphases


def _lay_out(tree: LexborHTMLParser, n_tags: int) -> _Layout:
    layout, styles = _Layout(), sheet_styles(tree, n_tags)
    todo: list[tuple[LexborNode, _Inherited] | _Span | str] = [(tree.body, _Inherited())] if tree.body else []
    while todo:
        item = todo.pop()
        if isinstance(item, _Span):
            layout.close(item)
            continue
        if isinstance(item, str):
            layout.edge(item)
            continue
        node, inherited = item
        tag = node.tag or ""
        if tag == "-text":
            if inherited.is_visible:
                layout.text(DIRECTION_MARKS.sub("", node.text_content or ""), inherited)
            continue
        if tag in _NEVER_SHOWN or not node.is_element_node:
            continue
        attributes = node.attributes
        style = styles.get(node.mem_id, {})
        if inline := attributes.get("style"):
            style = style | {name: value for name, value, _ in declarations(inline)}
        is_hidden = "hidden" in attributes or (tag == "dialog" and "open" not in attributes)
        display = style.get("display", "none" if is_hidden else _DISPLAY.get(tag, "inline"))
        # Some pages hide all of themselves until a script has run.
        if display == "none" and tag != "body":
            continue
        if tag == "a" and 0 < len(target := (attributes.get("href") or "").strip()) <= _LONGEST_TARGET:
            todo.append(layout.open(_Span("link", target=target)))
        if kind := _BLOCK_KINDS.get(tag, "division" if display in _BLOCKS and tag != "body" else None):
            todo.append(layout.open(_Span(kind, int(tag[1]) if kind == "heading" else 0)))
        if tag in _EMPHASES or (tag in ("span", "font") and attributes and not kind):
            todo.append(layout.open(_Span(_EMPHASES.get(tag, "styled"))))
        if tag == "br":
            layout.literal("\n")
        elif display == "table-cell":
            if _has_next_cell(node):
                todo.append("cell")
        elif edge := _edge(tag, display, style, inherited):
            layout.edge(edge)
            todo.append(edge)

        if style or inherited.makes_blocks or tag in _PREFORMATTED:
            inherited = _inherit(tag, display, style, inherited)
        children = list(node.iter(include_text=True))
        if tag == "details" and "open" not in attributes:
            children = [child for child in children if child.tag == "summary"][:1]
        todo.extend((child, inherited) for child in reversed(children))
    return layout


def _edge(tag: str, display: str, style: Style, parent: _Inherited) -> str | None:
    if tag == "p":
        return "paragraph"
    is_out_of_flow = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    if display in _BLOCKS or is_out_of_flow or parent.makes_blocks:
        return "block"
    return "sup" if tag == "sup" else None


def _inherit(tag: str, display: str, style: Style, parent: _Inherited) -> _Inherited:
    visibility = None if tag == "body" else style.get("visibility")
    return _Inherited(
        visibility == "visible" or (parent.is_visible and visibility not in ("hidden", "collapse")),
        style.get("white-space", "pre" if tag in _PREFORMATTED else parent.white_space),
        style.get("text-transform", parent.transform),
        display.endswith(("flex", "grid")),
    )


def _has_next_cell(cell: LexborNode) -> bool:
    sibling = cell.next
    while sibling is not None and not sibling.is_element_node:
        sibling = sibling.next
    return sibling is not None
