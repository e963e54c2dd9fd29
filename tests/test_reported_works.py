"""The works of the pages that users have reported, from their HTML. Nothing is trained on them."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_page
from namerec_core.facts.citations.finding import find_citations
from namerec_core.facts.page import Mention, NamedPage
from namerec_core.works.grouping import group_works
from namerec_core.works.listing import Credit, Listing
from namerec_core.works.titles import title_key

FOLDER = Path(__file__).with_name("reported-cases")
CASES = map(json.loads, (FOLDER / "expected.jsonl").read_bytes().splitlines())
EXPECTED = {case["source"]: case["works"] for case in CASES if "works" in case}


def works_of(source, recognizer):
    document, _ = parse_page((FOLDER / source).read_bytes(), "text/html", Limits())
    [names] = recognizer.recognize([document.text])
    by_title = defaultdict(list)
    for one in find_citations(NamedPage(source, document, [Mention.of(name, "") for name in names])):
        credits = [Credit(x.last_name, x.name.block(0), "author", n, False) for n, x in enumerate(one.authors, 1)]
        by_title[title_key(one.title or "")].append(Listing.of(source, one, credits))
    for work in (work for listings in by_title.values() for work in group_works(listings)):
        about = {column: work.row()[column] for column in ("title", "year", "doi")}
        yield about | {"authors": [credit.key for credit in work.credits]}


@pytest.mark.parametrize("source", EXPECTED)
def test_the_works_of_a_reported_case_are_wholly_right(source, recognizer):
    assert sorted(works_of(source, recognizer), key=str) == sorted(EXPECTED[source], key=str)
