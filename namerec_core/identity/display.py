"""A profile -> the columns of `people` that say who it is."""

from collections import Counter
from typing import Any

from namerec_core.identity.profile import Profile, Spelling
from namerec_core.names.person_name import person_name
from namerec_core.names.tokens import is_han


def describe(profile: Profile) -> dict[str, Any]:
    def quality(spelling: Spelling) -> tuple[object, ...]:
        name, text = person_name(*spelling[1:]), spelling.text
        has_usual_case = not (text.islower() or (spelling.last_name or "").isupper())
        full_first = bool(name.given) and len(name.given[0]) > 1
        return (
            name.is_whole,
            name.has_full_given,
            full_first,
            has_usual_case,
            profile.spellings[spelling],
            len(text),
            text,
        )

    best = max(profile.spellings, key=lambda spelling: (quality(spelling), str(spelling)))
    parts = [part for part in best[1:] if part]
    variants: Counter[str] = Counter()
    for spelling, count in profile.spellings.items():
        variants[" ".join(spelling.text.split())] += count
    return {
        "display_name": "".join(reversed(parts)) if is_han(best.text) else " ".join(parts),
        "first_name": best.first_name,
        "middle_name": best.middle_name,
        "last_name": best.last_name,
        "variants": sorted(variants, key=lambda text: (-variants[text], text)),
        "homepage_url": min(profile.homepages.values(), key=lambda url: (len(url), url), default=None),
        "orcid": profile.orcid,
        "n_pages": len({key.partition(" ")[0] for key in profile.members}),
        "affiliations": sorted(profile.affiliations),
        "sites": sorted(profile.homepages),
    }
