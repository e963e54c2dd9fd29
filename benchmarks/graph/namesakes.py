"""The resolver on AMiner's ambiguous names: pairwise precision, recall and F1, averaged over names.

    python -m benchmarks.graph.namesakes DATA/aminer-disambiguation/raw-data.tar.gz [--half tuning]

Each paper is taken as a page of its own. The names are split in two halves by alphabetical turns.
"""

import argparse
import html
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import comb
from pathlib import Path
from statistics import mean

from namerec_core.identity.evidence import note_work
from namerec_core.identity.profile import SEED, Profile
from namerec_core.identity.resolving import resolve
from namerec_core.names.person_name import compatible, typed_name
from namerec_core.training.corpora.files import read_files


def papers(xml: str) -> Iterator[tuple[Profile, str]]:
    """For each paper the ambiguous author's profile, and who that really is. The files are not well-formed XML."""

    def field(text: str, tag: str) -> str:
        value = html.unescape(re.search(f"<{tag}>(.*?)</{tag}>", text, re.DOTALL)[1]).strip()
        return "" if value == "null" else value

    name = typed_name(field(xml, "FullName"))
    for number, paper in enumerate(xml.split("<publication>")[1:]):
        others = [other for other in map(typed_name, field(paper, "authors").split(",")) if other.is_whole]
        names = [name, *(other for other in others if not compatible(other, name))]
        authors = [Profile({f"{number} {place}": SEED}, {one}) for place, one in enumerate(names)]
        note_work(authors, field(paper, "title"))
        authors[0].affiliations.update(filter(None, [field(paper, "organization")]))
        yield authors[0], field(paper, "label")


def pairwise_scores(found: Sequence[Hashable], right: Sequence[Hashable]) -> tuple[float, float, float]:
    both, n_found, n_right = (
        sum(comb(n, 2) for n in Counter(labels).values()) for labels in (zip(found, right, strict=True), found, right)
    )
    precision, recall = both / n_found if n_found else 1, both / n_right if n_right else 1
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def measure(files: Sequence[bytes]) -> dict[str, list[float]]:
    results = {"the resolver": [], "matching by spelling": []}
    for content in files:
        profiles, labels = zip(*papers(content.decode()), strict=True)
        resolve(profiles)
        results["the resolver"].append(pairwise_scores([profile.current for profile in profiles], labels))
        results["matching by spelling"].append(pairwise_scores([0] * len(labels), labels))
    return {system: list(map(mean, zip(*scores, strict=True))) for system, scores in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("tuning", "reporting"), default="reporting")
    arguments = parser.parse_args()
    files = [content for _, content in sorted(read_files(arguments.data, ".xml"))][arguments.half == "reporting" :: 2]
    for system, (precision, recall, f1) in measure(files).items():
        print(f"{system}, {len(files)} names: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")


if __name__ == "__main__":
    main()
