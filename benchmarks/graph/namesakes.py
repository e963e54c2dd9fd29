"""The resolver on AMiner's ambiguous names: pairwise precision, recall and F1, averaged over names.

    python -m benchmarks.graph.namesakes DATA/aminer-disambiguation/raw-data.tar.gz [--half tuning]

Each paper is taken as a page of its own. The names are split in two halves by alphabetical turns.
"""

import argparse
from collections import Counter
from collections.abc import Hashable, Sequence
from math import comb
from pathlib import Path
from statistics import mean

from namerec_core.identity.model import shipped_model
from namerec_core.identity.resolving import resolve
from namerec_core.training.identity.aminer import labelled_name, read_names
from namerec_core.training.identity.fitting import calibration_error


def pairwise_scores(found: Sequence[Hashable], right: Sequence[Hashable]) -> tuple[float, float, float]:
    both, n_found, n_right = (
        sum(comb(n, 2) for n in Counter(labels).values()) for labels in (zip(found, right, strict=True), found, right)
    )
    precision, recall = both / n_found if n_found else 1, both / n_right if n_right else 1
    return precision, recall, 2 * precision * recall / (precision + recall or 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=("tuning", "reporting"), default="reporting")
    arguments = parser.parse_args()
    names, joins = read_names(arguments.data, arguments.half), []
    results = {"the resolver": [], "matching by spelling": []}
    for entries in names:
        crawl, labels = labelled_name(entries, shipped_model().lexicon), [entry.person for entry in entries]
        joins += [(why.score, is_right) for why, is_right in crawl.joins(resolve(crawl.profiles, shipped_model()))]
        results["the resolver"].append(pairwise_scores([profile.current for profile in crawl.profiles], labels))
        results["matching by spelling"].append(pairwise_scores([0] * len(labels), labels))
    for system, scores in results.items():
        precision, recall, f1 = map(mean, zip(*scores, strict=True))
        print(f"{system}, {len(names)} names: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}")
    print(f"calibration error of {len(joins):,} joins: {calibration_error(joins):.3f}")


if __name__ == "__main__":
    main()
