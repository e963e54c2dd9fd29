"""Labelled real pages, as the shipped name models and the facts' readers see them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.facts.finding import find_facts
from namerec_core.facts.page import NamedPage
from namerec_core.facts.page_facts import PageFacts
from namerec_core.identity.blocks import people_of_sites
from namerec_core.identity.display import personhood_features
from namerec_core.identity.model import IdentityModel
from namerec_core.inference.recognizer import Recognizer
from namerec_core.names.name import fold
from namerec_core.names.person_name import compatible, person_name
from namerec_core.storage.ids import digest
from namerec_core.storage.schemas import Row
from namerec_core.training.corpora.files import read_files
from namerec_core.works.titles import title_key


def read_pages(archive: Path) -> list[PageFacts]:
    """A page's `doc_id` is its path in the archive."""
    files = {name.removeprefix(f"{archive}/"): content for name, content in read_files(archive, ".html")}
    documents = [parse_page(content, "text/html", Limits())[0] for content in files.values()]
    recognizer, titles = Recognizer.load(), [document.title or "" for document in documents]
    in_texts = [one.names or [] for one in recognizer.attempt([document.text for document in documents], titles)]
    in_titles, pages = recognizer.title_names(titles, in_texts), []
    for path, document, names, title_names in zip(files, documents, in_texts, in_titles, strict=True):
        page = NamedPage.of(f"https://{path}", document, names, title_names, prefix=f"{path} ")
        pairs = zip([*page.mentions, *page.title_mentions], [*names, *title_names], strict=True)
        confidences = {mention.mention_id: name.confidence for mention, name in pairs}
        pages.append(find_facts(path, page)._replace(confidences=confidences))
    return pages


def read_labels(file: Path) -> list[Row]:
    return [json.loads(line) for _, content in read_files(file) for line in content.splitlines()]


def true_authors(pages: Sequence[PageFacts], papers: Sequence[Row]) -> dict[str, str]:
    """Who each mention is, in the citations whose title is that of one of `papers`."""
    authors, truth = {title_key(paper["title"]): paper["authors"] for paper in papers}, {}
    for citation in (citation for page in pages for citation in page.citations):
        known = {
            x["person"]: person_name(x["first"], None, x["last"])
            for x in authors.get(title_key(citation.title or ""), ())
        }
        for mention in (mention for mention in citation.authors if mention.name.is_whole):
            if (
                len(fitting := [x for x, name in known.items() if name.is_whole and compatible(name, mention.name)])
                == 1
            ):
                truth[mention.mention_id] = fitting[0]
    return truth


def personhood_examples(
    pages: Sequence[PageFacts], labels: Sequence[Row], model: IdentityModel
) -> Iterator[tuple[list[float], bool]]:
    """A profile is a person if one of its spellings has a word of a name that is labelled on its page."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w\w+", fold(text)))

    named: dict[str, set[str]] = defaultdict(set)
    for page in labels:
        named[Path(page["source"]).name].update(word for name in page["names"] for word in words(name["text"]))
    for site in people_of_sites(pages, model):
        right = set().union(*(named[Path(page.doc_id).name] for page in site.pages))
        for profile in site.profiles():
            if profile.spellings.total():
                is_person = any(words(spelling.text) & right for spelling in profile.spellings)
                yield personhood_features(profile, model.lexicon, is_author=bool(profile.works)), is_person


def reviewed_examples(
    pages: Sequence[PageFacts], labels: Sequence[Row], model: IdentityModel
) -> Iterator[tuple[list[float], bool]]:
    """A whole name is a person's unless the review says otherwise."""
    no_people = {label["no_person"] for label in labels}
    for profile in (profile for site in people_of_sites(pages, model) for profile in site.profiles()):
        if profile.spellings.total() and profile.name.is_whole:
            is_person = no_people.isdisjoint(digest(title_key(spelling.text)) for spelling in profile.spellings)
            yield personhood_features(profile, model.lexicon, is_author=bool(profile.works)), is_person
