"""The pages of an epoch: real ones, varied, and made-up ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from random import Random

from namerec_core.batching import batched
from namerec_core.inference.recognizer import Recognizer
from namerec_core.training.citations.made_up import page_of_records, page_of_references
from namerec_core.training.citations.marked import Mark, MarkedPage, mention_at, with_signs
from namerec_core.training.citations.references import Reference, read_anystyle, read_grobid
from namerec_core.training.corpora.bibliographies import Publication, read_catalogues
from namerec_core.training.recipe import Stage

_TYPES_OF_KIND = {"conference": "inproceedings", "talk": "inproceedings", "chapter": "incollection"}
_MISSED_NAME_RATE, _FALSE_NAME_RATE, _BARE_PAGE_RATE = 0.02, 0.015, 0.12
_REFERENCES_READ_TOGETHER = 20
_LONG_WORD = re.compile(r"(?<= )[a-z]{3,5}(?=[a-z]{3})")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)?")


class Material:
    def __init__(self, data: Path, pages: Sequence[MarkedPage], recognizer: Recognizer) -> None:
        self.pages = pages
        references = [
            *read_grobid(data / "grobid/citation.tar.gz", "corpus"),
            *(one for part in ("core", "gold") for one in read_anystyle(data / f"anystyle/{part}.xml.gz")),
        ]
        self._references = list(_with_names([one for one in references if one.marks], recognizer))
        self._catalogues: dict[str, list[list[Publication]]] = defaultdict(list)
        for catalogue in read_catalogues(data):
            for kind in ("article", "inproceedings", "incollection"):
                if len(works := [work for work in catalogue if work.kind == kind]) > 500:
                    self._catalogues[kind] += [works] * (1 + len(works) // 6000)

    def epoch(self, stage: Stage, rng: Random) -> Iterator[MarkedPage]:
        """Most real pages once, and of each extra kind its share of as much text again."""
        yield from (self._varied(one, stage.swap_rate, rng) for one in self.pages if one.marks or rng.random() < 0.6)
        n_characters = sum(len(one.page.text) for one in self.pages)
        for kind, share in stage.extra.items():
            wanted = share * n_characters
            while wanted > 0:
                made = self._list_of_references(rng) if kind == "references" else self._list_of_records(rng)
                wanted -= len(made.page.text)
                yield _with_mistaken_names(made, rng)

    def _draw(self, kind: str, rng: Random) -> Publication:
        usual = _TYPES_OF_KIND.get(kind, "article") if rng.random() < 0.9 else rng.choice(list(self._catalogues))
        work = rng.choice(rng.choice(self._catalogues[usual]))
        if rng.random() < 0.5:  # any field's titles at any venue
            other = rng.choice(rng.choice(self._catalogues[rng.choice(["article", "article", "inproceedings"])]))
            work = replace(work, title=other.title)
        return work if not work.title.startswith("[") or not work.title.endswith("]") else self._draw(kind, rng)

    @cached_property
    def _other_lines(self) -> list[str]:
        texts = (one.page.text for one in self.pages if not one.marks and not one.page.mentions[5:])
        return [escape(line[:200]) for text in texts for line in text.splitlines() if line.strip()] or [""]

    def _list_of_records(self, rng: Random) -> MarkedPage:
        return page_of_records(self._draw, self._other_lines, rng)

    def _list_of_references(self, rng: Random) -> MarkedPage:
        """Neighbours in a corpus are mostly from one bibliography, and so in one style."""
        start = rng.randrange(len(self._references))
        references = self._references[start : start + rng.randint(1, 10)]
        if rng.random() < 0.15:  # as copied from a PDF
            references = [
                (_LONG_WORD.sub(lambda x: x[0] + "- " * (rng.random() < 0.1), html), k) for html, k in references
            ]
        return page_of_references(references, rng)

    def _varied(self, one: MarkedPage, swap_rate: float, rng: Random) -> MarkedPage:
        """With other titles the layout is all that can be learned of a page."""
        edits = []
        for start, end, _ in sorted(one.labelled("title")):
            old = one.page.text[start:end]
            if rng.random() < swap_rate and old.isascii() and "\n" not in old and old[-1].isalnum():
                new = self._draw("article", rng).title
                is_capitalised = sum(word[0].isupper() for word in old.split()) > 0.6 * len(old.split())
                edits.append((start, end, new.upper() if old.isupper() else new.title() if is_capitalised else new))
        one = _with_mistaken_names(one.edited(edits), rng)
        if rng.random() < _BARE_PAGE_RATE:
            bare = one.page._replace(document=replace(one.page.document, emphases=(), title=None))
            return (
                one.as_plain_text(with_paragraphs=rng.random() < 0.6) if rng.random() < 0.3 else one._replace(page=bare)
            )
        return one


def _with_mistaken_names(one: MarkedPage, rng: Random) -> MarkedPage:
    mentions = [mention for mention in one.page.mentions if rng.random() > _MISSED_NAME_RATE]
    for start, end, _ in one.labelled("title", "venue"):
        if rng.random() < _FALSE_NAME_RATE and (words := list(_CAPITALISED.finditer(one.page.text, start, end))):
            false = Mark(*rng.choice(words).span(), "name")
            if not any(x.start_char < false.end_char and false.start_char < x.end_char for x in mentions):
                mentions.append(mention_at(one.page.text, false))
    return one._replace(page=one.page._replace(mentions=sorted(mentions, key=lambda mention: mention.start_char)))


def _with_names(references: Sequence[Reference], recognizer: Recognizer) -> Iterator[tuple[str, str]]:
    """Each as HTML with signs, and its kind."""
    lists = list(batched(references, lambda _: 1, _REFERENCES_READ_TOGETHER))
    texts = ("\n".join(reference.text for reference in some) for some in lists)
    for some, names in zip(lists, recognizer.recognize(texts), strict=True):
        start = 0
        for text, marks, kind in some:
            spans = ((name.start_char - start, name.end_char - start) for name in names)
            own = [Mark(a, b, "name") for a, b in spans if a >= 0 and b <= len(text)]
            yield with_signs(text, [*marks, *own]), kind
            start += len(text) + 1
