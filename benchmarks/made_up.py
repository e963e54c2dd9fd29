"""Invented people and papers."""

from random import Random

_SYLLABLES = "ka lo mi ran ter son vi del ba no chi ru wen sta lek".split()
_TOPICS = "heat flow thin films grain boundaries phonon drag cooling sound silicon membranes transport".split()


def word(rng: Random, n_syllables: int) -> str:
    return "".join(rng.choices(_SYLLABLES, k=n_syllables))


def title(rng: Random) -> str:
    return f"{' '.join(rng.choices(_TOPICS, k=5)).capitalize()} in {word(rng, 3)} {word(rng, 3)}"


def citations(rng: Random, n: int) -> list[str]:
    def person() -> str:
        return f"{rng.choice('ABCDEFGHJKLM')}. {word(rng, 3).title()}"

    return [f"{person()} and {person()}. {title(rng)}. Nature, 2020." for _ in range(n)]
