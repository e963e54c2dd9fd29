"""Where a place on a page stands: in which line, under which headings, in which blocks."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from namerec_core.document.document import Block, Document

LONGEST_HEADING = 70
_BOLD, _PLAIN = 7, 8
_DEEPEST = 10
_SECTION = re.compile(
    r"(?i)\W*(?:[\w&/.'’-]+ ){0,3}(?:education|experiences?|employment|positions|appointments|career|background|alumni"
    r"|members|students|post-?docs|staff|faculty|people|team|collaborators|visitors|teaching|courses|awards|honou?rs|news"
    r"|publications|service|activities|contact|qualifications?|supervision|advising|talks|projects|grants|interests"
    r"|biography|researchers|fellows|professors|assistants|(?:under)?graduates|theses|former|past|current|degrees)\b[^\n]{0,22}"
)
_ERA = re.compile(
    r"(?i)\b(?:(?P<past>alumn|former|past\b|previous|graduated|completed|finished)|(?P<present>current|present|ongoing))"
)


class Heading(NamedTuple):
    start: int
    end: int
    rank: int
    above: "Heading | None"
    era: "tuple[str, int] | None"
    """The tense of the last heading that had one, and its rank. In plain text, "Alumni" holds for the next ones too."""


class Outline:
    def __init__(self, document: Document, name_starts: Sequence[int]) -> None:
        self.lines = [found.span() for found in re.finditer(r"\S[^\n]*", document.text)] or [(0, 0)]
        self._line_starts = [start for start, _ in self.lines]
        self._blocks = sorted(document.blocks, key=lambda block: (block.start_char, -block.end_char))
        self._block_starts = [block.start_char for block in self._blocks]
        self._parents = _parents(self._blocks)
        self._links = [link[:2] for link in document.links if link.end_char > link.start_char]
        self.ranks = self._ranks(document)
        """Of the lines that are headings or look like one."""
        self.headings: list[Heading] = []
        """Those that name nobody."""
        named = {line: self.ranks[line] for line in map(self.line_at, name_starts) if line in self.ranks}
        n_named = Counter(named.values())
        # Among cards of people, the smaller heading under a name is that person's title, and heads no list.
        for line, rank in named.items():
            if n_named[rank] > 1 and rank < self.ranks.get(line + 1, 0) < _PLAIN and line + 1 not in named:
                del self.ranks[line + 1]
        for line, rank in sorted(self.ranks.items()):
            start, end = self.lines[line]
            if line not in named:
                above = self.headings[-1] if self.headings else None
                while above and above.rank >= rank:
                    above = above.above
                era = self.headings[-1].era if self.headings else None
                if tense := _ERA.search(document.text, start, end):
                    era = tense.lastgroup or "", rank
                self.headings.append(Heading(start, end, rank, above, era if era and era[1] <= rank else None))
        self._heading_starts = [heading.start for heading in self.headings]

    def line_at(self, offset: int) -> int:
        return max(0, bisect_right(self._line_starts, offset) - 1)

    def n_headings_before(self, offset: int) -> int:
        return bisect_right(self._heading_starts, offset)

    def heading_over(self, offset: int) -> Heading | None:
        n_before = self.n_headings_before(offset)
        return self.headings[n_before - 1] if n_before else None

    def governs(self, line: int, offset: int) -> bool:
        """Whether no heading as high as that line stands between it and the offset."""
        heading, rank = self.heading_over(offset), self.ranks.get(line, _PLAIN)
        while heading and heading.start > self.lines[line][0]:
            if heading.rank <= rank:
                return False
            heading = heading.above
        return True

    def blocks_around(self, offset: int) -> Iterator[Block]:
        """The innermost first."""
        index = bisect_right(self._block_starts, offset) - 1
        for _ in range(_DEEPEST):
            if index < 0:
                return
            if offset < self._blocks[index].end_char:
                yield self._blocks[index]
            index = self._parents[index]

    def is_link(self, offset: int) -> bool:
        index = bisect_left(self._links, (offset + 1, 0)) - 1
        return index >= 0 and offset < self._links[index][1]

    def _ranks(self, document: Document) -> dict[int, int]:
        bold = {one.start_char: one.end_char for one in document.emphases if one.kind == "bold"}
        ranks = {}
        for line, (start, end) in enumerate(self.lines):
            if end - start <= LONGEST_HEADING:
                if bold.get(start, 0) >= end - 1:
                    ranks[line] = _BOLD
                elif _SECTION.fullmatch(document.text, start, end) and not self.is_link(start):
                    ranks[line] = _PLAIN
        return ranks | {self.line_at(one.start_char): one.level for one in self._blocks if one.kind == "heading"}


def _parents(blocks: Sequence[Block]) -> list[int]:
    parents, open_ones = [], [-1]
    for index, block in enumerate(blocks):
        while open_ones[-1] >= 0 and blocks[open_ones[-1]].end_char <= block.start_char:
            open_ones.pop()
        parents.append(open_ones[-1])
        open_ones.append(index)
    return parents
