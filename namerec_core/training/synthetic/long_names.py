"""Catalogues shorten names. Pages give middle names, patronymics and both Iberian surnames in full."""

import re
from collections import Counter
from collections.abc import Sequence
from random import Random

from namerec_core.training.corpora.bibliographies import Person

_IBERIAN = re.compile(r"^[A-ZÁ]\w*(?:[áéíó]\w*[ezno]|[rnlp]ez|eira|ñ\w+)\b")
_LEAST_IBERIAN_SHARE = 0.2


class LongNames:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._slavs = [one for one in people if one.family[-1].endswith(("ov", "ova", "ev", "eva", "enko", "sky"))]
        # The surnames that show their origin are few. The given names that go with them lead to the others.
        bearers = Counter(one.given[0] for one in people)
        shown = Counter(one.given[0] for one in people if _IBERIAN.search(" ".join(one.family)))
        typical = {given for given, n in shown.items() if n >= max(2, _LEAST_IBERIAN_SHARE * bearers[given])}
        self._iberians = [one for one in people if one.given[0] in typical and one.family[0].istitle()] or people

    def of_any_kind(self, rng: Random) -> Person:
        if self._slavs and rng.random() < 0.25:
            return self.with_patronymic(rng)
        return self.with_middle_name(rng) if rng.random() < 0.5 else self.with_two_surnames(rng)

    def with_middle_name(self, rng: Random) -> Person:
        one, other = rng.choices(self._people, k=2)
        return Person((one.given[0], other.given[0]), one.family)

    def with_patronymic(self, rng: Random) -> Person:
        one, father = rng.choices(self._slavs, k=2)
        patronymic = father.given[0].rstrip("aeiy") + ("ovna" if one.family[-1].endswith("a") else "ovich")
        return Person((one.given[0], patronymic), one.family)

    def with_two_surnames(self, rng: Random) -> Person:
        """Some use one only, and then a second given name must not be taken for the other."""
        people = rng.choices(self._iberians, k=4)
        n_given, n_family = rng.choices([(1, 2), (2, 2), (2, 1)], [5, 2, 2])[0]
        given = tuple(one.given[0] for one in people[:n_given])
        return Person(given, tuple(one.family[0] for one in people[-n_family:]))
