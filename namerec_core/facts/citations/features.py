"""Tokens -> the network's inputs: their words, and how the page lays them out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from namerec_core.facts.citations.tokens import ADDRESS, ARXIV_ID, NAME, Mask, Span, Tokens
from namerec_core.models.citations.scheme import Inputs
from namerec_core.models.inputs import Ints
from namerec_core.names.name import fold

N_SPELLINGS, N_HEADINGS = 8192, 3
RESERVED_WORDS, UNKNOWN = ("<none>", "<unknown>"), 1
YEAR = "<year>"

_Columns = Iterator[NDArray[Any]]

_HEADING_WORDS = 8
_STAND_INS = re.compile(
    rf"(?P<name>{NAME}.*)|(?P<doi>.*10\.\d{{4,9}}/.+)|(?P<arxiv>{ARXIV_ID})|(?P<address>{ADDRESS})"
    r"|(?P<year>(?:1[6-9]|20)[0-9][0-9])"
)
_SECTION = re.compile(
    r"(?i)(?:[^\W\d]+[ -]){0,3}(?:publications|papers|preprints|articles|manuscripts|in progress|books|chapters|talks"
    r"|presentations|posters|news|teaching|students|grants|awards|software|service):?"
)
_LONG_RUN = re.compile(r"(.)\1{3,}")
_BLOCK_GROUPS = {
    **{kind: kind for kind in ("heading", "item", "row", "cell", "paragraph", "division", "term", "list")},
    **dict.fromkeys(("navigation", "header", "footer", "aside"), "margin"),
}
_SPAN_KINDS = (*dict.fromkeys(_BLOCK_GROUPS.values()), "link", "bold", "italic", "styled")
_N_SPAN_COLUMNS = 3 * len(_SPAN_KINDS)
_LINK_KINDS = (re.compile(r"(?i)doi|arxiv|aclanthology|aclweb|openreview|ssrn|pubmed|/abs/"), re.compile(r"(?i)\.pdf"))


@lru_cache(maxsize=100_000)
def word_of(token: str) -> str:
    """Its entry in the vocabulary."""
    if stand_in := _STAND_INS.fullmatch(token):
        return f"<{stand_in.lastgroup}>"
    return "0" * min(len(token), 6) if token.isdigit() else fold(token)


@lru_cache(maxsize=100_000)
def _spelling(token: str) -> tuple[int, ...]:
    word = word_of(token)
    shape = "".join("X" if c.isupper() else "x" if c.islower() else "o" if c.isalpha() else "." for c in token[:12])
    is_stand_in = word.startswith("<")
    traits = ("", "", "") if is_stand_in else (_LONG_RUN.sub(r"\1\1\1\1", shape), f"{word[:3]}-", f"-{word[-3:]}")
    return tuple(crc32(trait.encode(errors="replace")) % N_SPELLINGS for trait in traits)


def inputs_of(tokens: Tokens, vocabulary: Mapping[str, int]) -> Inputs:
    words = list(map(word_of, tokens.strings))
    ids = np.array([vocabulary.get(word, UNKNOWN) for word in words])
    line_starts = np.flatnonzero(tokens.starts_line).tolist()
    lines = [" ".join(words[a:b]) for a, b in zip(line_starts, [*line_starts[1:], len(words)], strict=True)]
    repeats = _counts(lines)[tokens.lines]
    markup = np.stack(list(_markup(tokens)), 1)
    layout = [
        *_spacing(tokens),
        *markup.T,
        *_names(tokens),
        *_punctuation(tokens),
        repeats > 1,
        repeats > 3,
        np.log(_counts(words).clip(max=8)) / 2,
    ]
    return Inputs(
        ids,
        np.array(list(map(_spelling, tokens.strings))),
        np.stack(layout, 1, dtype=np.float32),
        tokens.starts_line,
        _forms(markup, tokens),
        _headings(tokens, ids, repeats, vocabulary),
    )


def _counts(values: Sequence[str | None]) -> Ints:
    return np.array(list(map(Counter(values).__getitem__, values)), np.int64)


def _spacing(tokens: Tokens) -> _Columns:
    gaps = np.array([(bool(gap), "\t" in gap, gap.count("\n") > 1, "\n " in gap) for gap in tokens.gaps])
    place = np.arange(len(tokens))
    yield from (*gaps.T, *np.roll(gaps, -1, 0).T[:3], tokens.starts_line, np.roll(tokens.starts_line, -1))
    yield from (place == 0, place == place[-1])
    yield np.log(np.bincount(tokens.lines).clip(max=200))[tokens.lines] / 4
    yield np.log1p(_since(tokens.starts_line, np.ones(len(tokens), bool)).clip(max=100)) / 4


def _markup(tokens: Tokens) -> _Columns:
    document = tokens.page.document
    spans: dict[str, list[Span]] = defaultdict(list, link=list(document.links))
    for block in document.blocks:
        spans[_BLOCK_GROUPS.get(block.kind, "other")].append(block)
    for emphasis in document.emphases:
        spans[emphasis.kind].append(emphasis)
    for kind in _SPAN_KINDS:
        yield from (count > 0 for count in tokens.edges(spans[kind]))
    for pattern in _LINK_KINDS:
        yield tokens.edges(link for link in document.links if pattern.search(link.target))[0] > 0
    yield tokens.edges(block for block in document.blocks if block.kind == "heading" and block.level < 3)[0] > 0
    yield from (count.clip(max=4) / 2 for count in tokens.edges(document.blocks)[1:])


def _forms(markup: NDArray[Any], tokens: Tokens) -> Ints:
    """A hash of what each line lies in and starts with. It differs from page to page."""
    page = crc32(tokens.page.text.encode(errors="replace"))
    telling = markup[tokens.starts_line][:, [column for column in range(_N_SPAN_COLUMNS) if column % 3 != 2]]
    return np.array([crc32(row.tobytes(), page) for row in telling])[tokens.lines]


def _names(tokens: Tokens) -> _Columns:
    mentions = tokens.page.mentions
    counts = _counts([mention.last_name for mention in mentions])
    is_whole = [bool(mention.first_name and mention.last_name) for mention in mentions]
    has_initial = [len((mention.first_name or "").rstrip(".")) == 1 for mention in mentions]
    ends_in_dot = [mention.text.endswith(".") for mention in mentions]
    for trait in (is_whole, has_initial, ends_in_dot, (counts > 2) & (2 * counts > counts.max(initial=0))):
        column = np.zeros(len(tokens), bool)
        column[tokens.names] = trait
        yield column


def _punctuation(tokens: Tokens) -> _Columns:
    firsts, is_line_start = np.array([ord(string[0]) for string in tokens.strings]), tokens.starts_line

    def is_among(marks: str) -> Mask:
        found: Mask = (firsts[:, None] == np.array(list(map(ord, marks)))).any(1)
        return found

    def in_line(marks: str) -> Ints:
        return _since(is_line_start, is_among(marks))

    yield (in_line('"') % 2 == 1) | (in_line("\u201c\u00ab\u300a\u300c") > in_line("\u201d\u00bb\u300b\u300d"))
    yield in_line("([\uff08") > in_line(")]\uff09")
    n_names = np.bincount(tokens.lines, is_among(NAME))[tokens.lines]
    yield from (in_line(NAME) > 0, in_line(NAME) < n_names)
    for marks in (".?!\u3002", ",\uff0c"):
        since_name = _since(is_line_start | is_among(NAME), is_among(marks))
        yield from (since_name > 0, since_name > 1, since_name > 2)


def _since(resets: Mask, counted: Mask) -> Ints:
    """How many tokens have counted since the last reset, up to and with each."""
    total = counted.cumsum()
    since: Ints = total - np.maximum.accumulate(np.where(resets, total - counted, 0))
    return since


def _headings(tokens: Tokens, ids: Ints, repeats: Ints, vocabulary: Mapping[str, int]) -> NDArray[np.int32]:
    """The last short heading above each token, the last line that looks like one, and the page's title."""
    page, firsts = tokens.page, np.flatnonzero(tokens.starts_line)
    lengths = np.bincount(tokens.lines)
    places = np.arange(_HEADING_WORDS)
    line_words = np.where(places < lengths[:, None], ids[(firsts[:, None] + places).clip(max=len(ids) - 1)], 0)
    has_words = np.bincount(tokens.lines, [string.isalpha() for string in tokens.strings]) > 0
    may_head = (lengths <= _HEADING_WORDS) & has_words & (repeats[firsts] < 3)

    def fills_line(spans: Sequence[Span]) -> Mask:
        return np.bincount(tokens.lines, tokens.edges(spans)[0] > 0) >= (lengths - 1).clip(min=1)

    is_heading = fills_line([block for block in page.document.blocks if block.kind == "heading"])
    is_link = fills_line(page.document.links)
    # A text file has no markup for a heading, and a site may leave that to its style sheet.
    for line in np.flatnonzero(may_head & ~is_link):
        is_heading[line] |= bool(_SECTION.fullmatch(tokens.text(firsts[line], firsts[line] + lengths[line])))
    is_loud = np.array([tokens.strings[first].isupper() and len(tokens.strings[first]) > 5 for first in firsts])
    ends_in_colon = ids[firsts + lengths - 1] == vocabulary.get(":")
    is_bold = fills_line([emphasis for emphasis in page.document.emphases if emphasis.kind == "bold"])
    looks_like_one = is_heading | ((is_bold | is_loud | ends_in_colon) & ~is_link)

    headings = np.zeros((len(firsts), N_HEADINGS, _HEADING_WORDS), np.int32)
    for kind, heads in enumerate((is_heading & may_head, looks_like_one & may_head)):
        last = np.maximum.accumulate(np.where(heads, np.arange(len(firsts)), -1))
        headings[:, kind] = np.where(last[:, None] < 0, 0, line_words[last])
    in_title = [vocabulary.get(word_of(word), UNKNOWN) for word in re.findall(r"\w+", page.title)[:_HEADING_WORDS]]
    headings[:, -1, : len(in_title)] = in_title
    return headings[tokens.lines]
