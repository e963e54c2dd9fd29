"""Member lists, publication lists and news in one language, filled in from its file in phrases/.

Beside the slots of synthetic/phrases.toml, a template may have:

    {authors}                      several people, as a citation has them
    {latin} {reading}              the person's name in Latin letters, or in kana
    {inflected} {genitive}         a Slavic or a German name in the genitive
    {word} {town} {university}     from word lists
"""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.templates import filled
from namerec_core.training.synthetic.writing import NameStyle, Writer, make_name, random_style
from namerec_core.training.world.people import Native, People, in_genitive, in_kana
from namerec_core.training.world.word_lists import japanese_words, mimesis_words

_NUMBERS = {"digit": (1, 9), "number": (1, 999), "year": (1985, 2025)}


class WorldPages:
    def __init__(self, people: People, nameless_lines: Sequence[str]) -> None:
        language, self._people = people.language, people
        path = Path(__file__).with_name("phrases") / f"{language}.toml"
        self._phrases: dict[str, list[str]] = tomllib.loads(path.read_text("utf-8"))
        self._words = {
            "line": nameless_lines,
            "university": mimesis_words(language, "person", "university"),
            "town": mimesis_words(language, "address", "city"),
            "word": mimesis_words(language, "text", "words"),
        }
        if language == "ja":
            self._words |= {kind: [word for word, _ in japanese_words()[kind]] for kind in ("town", "word")}
        if language == "ko":
            self._words["word"] = [*self._words["word"], *mimesis_words(language, "person", "occupation")]

    def page(self, rng: Random) -> LabelledText:
        [rows] = rng.choices([self._members, self._publications, self._news], [5, 1.5, 3.5])
        styles = self._people.style(rng), self._people.style(rng, cited=True)
        latin = replace(random_style(rng, initials=0, inverted=0.25), dot=".")
        writer = Writer()
        for row in rows(rng):
            cast: dict[str, Person] = defaultdict(lambda: self._people.draw(rng))

            def slot(kind: str, who: str, cast: dict[str, Person] = cast) -> Sequence[str | Name]:
                if kind in self._words:
                    return [rng.choice(self._words[kind])]
                if kind in _NUMBERS:
                    return [str(rng.randint(*_NUMBERS[kind]))]
                if kind == "authors":
                    separator = rng.choice(self._phrases["separator"])
                    names = [styles[1](self._people.draw(rng)) for _ in range(rng.randint(1, 4))]
                    return [item for name in names for item in (separator, name)][1:]
                form = kind.removeprefix("after_")
                name = styles[0](cast[who]) if form == "full" else _written(form, cast[who], latin, rng)
                return [name if form == kind else name.text]

            writer.write(*filled(row, self._phrases, slot, rng))
        return writer.finish()

    def _members(self, rng: Random) -> Iterator[str]:
        fields = [rng.choice(self._phrases["entry"]), *rng.sample(self._phrases["detail"], rng.choice([0, 0, 1, 1, 2]))]
        if rng.random() < 0.15:
            rng.shuffle(fields)
        row = rng.choice(["\n", "\n", "\n", "\t", "\t", " "]).join(fields) + "\n"
        yield "{label}\n" * rng.choice([0, 0, 1, 4])
        for _ in range(rng.randint(1, 2)):
            yield "{heading}\n" * (rng.random() < 0.8)
            yield from [row] * rng.randint(1, 5)

    def _publications(self, rng: Random) -> list[str]:
        return [rng.choice(self._phrases["cited_work"]) + "\n"] * rng.randint(1, 3)

    def _news(self, rng: Random) -> list[str]:
        return ["{sentence}" + rng.choice("\n\n ") for _ in range(rng.randint(1, 6))]


def _written(form: str, person: Person, latin: NameStyle, rng: Random) -> Name:
    if form == "first":
        return make_name([("", person.given[0], "First", "Full")])
    if form == "last":
        return NameStyle("family alone").write(person)
    if form == "genitive":
        return NameStyle().write(Person(person.given, (*person.family[:-1], person.family[-1] + "s")))
    assert isinstance(person, Native)
    if form == "inflected":
        return in_genitive(person)
    return in_kana(person, rng) if form == "reading" else latin.write(person.latin)
