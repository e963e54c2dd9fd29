"""The citation reader: its fields, its confidence and its cost.

fields: references that people labelled, as plain pages of twenty, one a line, read with the names that `auto` finds. A
field is right if a citation that starts on its line has the same letters there; for a year, the same number.
confidence: the calibration error on the labelled pages of whole-sites, where right means that the page lists the title.
cost: processor time on one core, beside that of the names on the same pages, and for a list ten times as long.
"""

import argparse
import time
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

import torch

from namerec_core.batching import batched
from namerec_core.document.limits import Limits
from namerec_core.document.parsing import parse_text
from namerec_core.evaluation.citations import letters, read_listed_works, verdicts
from namerec_core.evaluation.metrics import Tally, calibration_error
from namerec_core.facts.citations.reader import CitationReader, shipped_reader
from namerec_core.facts.page import NamedPage
from namerec_core.inference.recognizer import Recognizer
from namerec_core.training.citations.real_pages import read_documents, with_names
from namerec_core.training.citations.references import Reference, read_grobid, read_umass

REFERENCES_A_PAGE = 20
FIELDS = ("title", "year", "venue")


def page_of(references: Sequence[Reference], recognizer: Recognizer) -> NamedPage:
    text = "\n".join(reference.text for reference in references)
    return with_names({"": parse_text(text, Limits())}, recognizer)[""]


def tally_fields(references: Sequence[Reference], reader: CitationReader, recognizer: Recognizer) -> dict[str, Tally]:
    def comparable(field: str, value: object) -> str:
        return str(value) if field == "year" else letters(str(value))

    tallies = dict.fromkeys(FIELDS, Tally())
    for some in batched(references, lambda _: 1, REFERENCES_A_PAGE):
        ends = list(accumulate(len(reference.text) + 1 for reference in some))
        citations = reader.read(page_of(some, recognizer))
        for field in FIELDS:
            wanted = {(n, comparable(field, value)) for n, one in enumerate(some) if (value := one.field(field))}
            found = [
                (bisect_right(ends, one.start_char), comparable(field, value))
                for one in citations
                if (value := getattr(one, field))
            ]
            tallies[field] += Tally(len(wanted & set(found)), len(found), len(wanted))
    return tallies


def seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="test is for reporting only")
    parser.add_argument("--bundle", type=Path, help="a reader other than the shipped one")
    arguments = parser.parse_args()
    data, split = arguments.data, arguments.split
    torch.set_num_threads(1)
    reader = CitationReader.load(arguments.bundle) if arguments.bundle else shipped_reader()
    recognizer = Recognizer.load()

    umass = list(read_umass(data / f"umass-citations/{'testing' if split == 'test' else 'dev'}.docs.gz"))
    sets = {"UMass": umass}
    if split == "test":
        sets["GROBID"] = list(read_grobid(data / "grobid/citation.tar.gz", "evaluation"))
    for name, references in sets.items():
        for field, tally in tally_fields(references, reader, recognizer).items():
            print(f"{name} {field}: F1 {tally.f1:.1f} (precision {tally.precision:.1f}, {tally.expected} labelled)")

    listed = read_listed_works(data / f"whole-sites/{split}.works.txt")
    documents, pages, found = dict(read_documents(data / f"whole-sites/{split}.tar.gz", listed)), {}, {}
    for_names = seconds(lambda: pages.update(with_names(documents, recognizer)))
    for_citations = seconds(lambda: found.update({key: reader.read(page) for key, page in pages.items()}))
    confidence, is_right = zip(*verdicts(listed, found), strict=True)
    print(f"calibration error: {calibration_error(confidence, is_right):.3f} over {len(is_right)} citations")
    print(f"citations take {for_citations / for_names:.2f} times as long as names")

    short, long = (page_of((umass[:300] * 10)[:n_entries], recognizer) for n_entries in (300, 3000))
    ratio = seconds(lambda: reader.read(long)) / min(seconds(lambda: reader.read(short)) for _ in range(3))
    print(f"3,000 entries take {ratio:.1f} times as long as 300")


if __name__ == "__main__":
    main()
