"""A user's word on which row of their list is which person."""

from collections import Counter
from collections.abc import Iterable

from namerec_core.corrections.correction import Correction, Lookup
from namerec_core.linking.links import Verdict


def verdicts(corrections: Iterable[Correction], lookup: Lookup) -> list[Verdict]:
    """Each is about whoever now has most of the spellings that the line meant."""
    keys = {
        one: [anchor.key if side.is_whole_person else anchor.spelling for anchor in side.places]
        for one in corrections
        if one.relation in ("right_link", "wrong_link")
        for side in one.sides[:1]
    }
    rows = lookup("person_keys", "key", {key for some in keys.values() for key in some}, ["key", "person_id"])
    holder = {row["key"]: row["person_id"] for row in rows}
    return [
        Verdict(one.id_b, person_id, one.relation == "right_link")
        for one, some in keys.items()
        for person_id, _ in Counter(holder[key] for key in some if key in holder).most_common(1)
    ]
