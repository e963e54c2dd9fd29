"""Does one block of names cost in line with its size? The resolver is timed on a tenth of N profiles, and on N.

    python -m benchmarks.graph.crowd [--profiles N]

All are a "Y. Wang" with one paper, three to a site. Half have a full first name, and half of their co-authors a common
name. A larger block than the default is dealt into parts of that size.
"""

import argparse
import sys
import time
from random import Random

from benchmarks.made_up import title, word
from namerec_core.facts.citations.citation import Citation
from namerec_core.identity.evidence import note_work
from namerec_core.identity.model import shipped_model
from namerec_core.identity.profile import SEED, Profile
from namerec_core.identity.resolving import resolve
from namerec_core.names.person_name import PersonName
from namerec_core.pipeline.graph.profiles import PROFILES_AT_ONCE

MAX_TIME_RATIO = 15


def seconds(n_profiles: int, rng: Random) -> float:
    def coauthor() -> PersonName:
        return PersonName((rng.choice("jxyz"),), (rng.choice(("li", "liu", "chen", *(word(rng, 4) for _ in "abc"))),))

    people = [(f"y{word(rng, 2)}", [coauthor() for _ in range(6)]) for _ in range(n_profiles // 5)]
    profiles = []
    for number in range(n_profiles):
        given, circle = rng.choice(people)
        names = [PersonName((rng.choice((given, "y")),), ("wang",)), *rng.sample(circle, 3)]
        authors = [Profile({f"{number} {place}": SEED}, {name}) for place, name in enumerate(names)]
        note_work(authors, Citation(title(rng), 0, 0), str(number))
        authors[0].places.add(f"same_site {number // 3}")
        profiles.append(authors[0])
    model, started = shipped_model(), time.process_time()
    resolve(profiles, model)
    return time.process_time() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--profiles", type=int, default=PROFILES_AT_ONCE, metavar="N")
    n_profiles = parser.parse_args().profiles
    small, large = seconds(n_profiles // 10, Random(0)), seconds(n_profiles, Random(0))
    print(f"{small:.1f} s and {large:.1f} s: x{large / small:.1f} (at most {MAX_TIME_RATIO})")
    return int(large / small > MAX_TIME_RATIO)


if __name__ == "__main__":
    sys.exit(main())
