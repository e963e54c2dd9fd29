"""The markup that a made-up page puts around its entries."""

import re
import textwrap
from collections.abc import Sequence
from random import Random

from namerec_core.training.citations.marked import MarkedPage, marked, parsed, signs
from namerec_core.training.citations.phrases import PHRASES

_TITLE_OPENS, _TITLE_CLOSES = signs("title")


class Frame:
    def __init__(self, rng: Random, *, numbers_entries: bool = True) -> None:
        self._rng, self._n_entries = rng, rng.choice([0, 0, rng.randint(0, 150)])
        self._heading, self._year_heading = rng.choice(PHRASES["heading_tags"]), rng.choice(PHRASES["year_tags"])
        self._list, self._line = rng.choice(PHRASES["lists"]), rng.choice(PHRASES["line_tags"])
        self._title_line = rng.choice(PHRASES["title_tags"])
        self._bullet = rng.choice(PHRASES["bullets"]) if numbers_entries else ""
        self._wrap_width = rng.randint(60, 100) if rng.random() < 0.06 else None
        self._is_plain = bool(self._wrap_width) or rng.random() < 0.25
        self._is_text_file = not self._wrap_width and self._is_plain and rng.random() < 0.6

    def heading(self, text: str) -> str:
        return str(self._heading.format(text.upper() if self._rng.random() < 0.1 else text))

    def year_heading(self, year: str) -> str:
        return str(self._year_heading.format(year, n=self._rng.randint(1, 20)))

    def listed(self, entries: Sequence[tuple[str, str | None]]) -> str:
        """Each entry has its lines parted by <br>, and its kind if it is a reference."""
        around, item = self._list
        items = []
        for html, kind in entries:
            self._n_entries += 1
            key = "".join(self._rng.choices(self._rng.choice(PHRASES["key_parts"]), k=self._rng.randint(1, 3)))
            html = self._bullet.format(self._n_entries, key=key, year=self._rng.randint(10, 99)) + html
            lines = (marked(kind, html) if kind else html).split("<br>")
            if self._wrap_width:
                indent, width = " " * (self._wrap_width % 2 * 4), self._wrap_width
                lines = [textwrap.fill(re.sub("<[^>]*>", "", line), width, subsequent_indent=indent) for line in lines]
                around, item = "<pre>{}</pre>", "{}\n" if self._bullet and indent else "{}\n\n"
            items.append(item.format("\n".join(lines) if self._wrap_width else self._laid_out(lines)))
        return str(around.format("".join(items)))

    def page(self, parts: Sequence[str]) -> MarkedPage:
        rng = self._rng
        tags: dict[int, str] = {}
        for label, choices in () if self._is_plain else PHRASES["emphases"].items():
            if tag := rng.choice(choices):
                opening, closing = signs(label)
                tags |= {ord(opening): f"<{tag}>{opening}", ord(closing): f"{closing}</{tag.split()[0]}>"}
        title, footer = rng.choice(PHRASES["page_titles"]), rng.choice(PHRASES["footers"])
        page = parsed(title + "".join(parts).translate(tags) + footer.format(rng.randint(1998, 2030)))
        return page.as_plain_text(with_paragraphs=rng.random() < 0.6) if self._is_text_file else page

    def _laid_out(self, lines: Sequence[str]) -> str:
        if len(lines) == 1 or not self._line:
            return "<br>".join(lines)
        if self._line == "cells":
            return f"<table><tr>{''.join(f'<td>{line}</td>' for line in lines)}</tr></table>"
        is_title = [_TITLE_OPENS in line[:12] and _TITLE_CLOSES in line[-3:] for line in lines]
        tags = [self._title_line or self._line if own else self._line for own in is_title]
        return "".join(tag.format(line) for tag, line in zip(tags, lines, strict=True))
