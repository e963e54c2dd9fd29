"""Staff lists, biographies, and things named after people (section 5.3), filled in from phrases.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name, fold
from namerec_core.training.corpora.bibliographies import Person
from namerec_core.training.synthetic.bilingual import in_both_scripts
from namerec_core.training.synthetic.long_names import LongNames
from namerec_core.training.synthetic.templates import filled
from namerec_core.training.synthetic.writing import NameStyle, Writer, make_name, random_style, with_nickname

_PHRASES: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
_AROUND_NICKNAME = (("(", ")"), ("(", ")"), ('"', '"'), ("\u201c", "\u201d"))
_FIELD_SEPARATORS = ("\n", "\n", "\n", "\t", "\t", ", ", " - ", " | ", " ", "\n\n")


class PeoplePages:
    def __init__(
        self, draw_person: Callable[[Random], Person], long_names: LongNames, nameless_lines: Sequence[str]
    ) -> None:
        self._draw_person, self._long_names = draw_person, long_names
        self._nameless_lines = nameless_lines

    def directory(self, rng: Random) -> LabelledText:
        style = random_style(rng, initials=0.1, inverted=0.3)
        fields = [rng.choice(_PHRASES["directory_name"]), *rng.sample(_PHRASES["directory_field"], rng.randint(0, 3))]
        if rng.random() < 0.15:
            rng.shuffle(fields)
        separator = rng.choice(_FIELD_SEPARATORS)
        row = separator.join(fields) + rng.choice(["\n"] * 6 + ["\t" if len(fields) == 1 else "\n", "; "])
        if rng.random() < 0.04:  # inline elements that only a style sheet sets apart
            row = "{full} "
        writer = Writer()
        for _ in range(rng.randint(1, 3)):
            writer.write(*self._fill(rng.choice(["{heading}\n", "{line}\n"]), self._cast(rng), style, rng))
            for _ in range(rng.randint(2, 7)):
                writer.write(*self._fill(row, self._cast(rng), style, rng))
        return writer.finish()

    def roster(self, rng: Random) -> LabelledText:
        style = random_style(rng, initials=0.08, inverted=0.65)
        style = replace(style, after_family=rng.choice([None] * 8 + ["\t", ","]))
        fields = [rng.choice(_PHRASES["roster_name"]), *rng.choices(_PHRASES["roster_field"], k=rng.randint(0, 4))]
        row = rng.choice(["\n", "\t"]).join(fields) + "\n"
        long_names = rng.choice([0, 0.1, 0.1, 0.9])
        writer = Writer()
        writer.write(*self._fill("{roster_heading}\n{roster_heading}\n", self._cast(rng), style, rng))
        for _ in range(rng.randint(4, 14)):
            cast = self._cast(rng)
            if rng.random() < long_names:
                cast[""] = self._long_names.of_any_kind(rng)
            writer.write(*self._fill(row, cast, style, rng))
        return writer.finish()

    def biography(self, rng: Random) -> LabelledText:
        owner, writer = self._draw_person(rng), Writer()
        for _ in range(rng.choice([1, 1, 2, 6, 9, 14])):
            cast = self._cast(rng)
            if rng.random() < 0.15:
                cast |= {who: replace(cast[who], given=(rng.choice(_PHRASES["word_or_name"]),)) for who in "23"}
            cast[""] = owner
            template = rng.choice(_PHRASES["biography"])
            writer.write(*self._fill(template, cast, NameStyle(), rng))
        return writer.finish()

    def _cast(self, rng: Random) -> dict[str, Person]:
        return defaultdict(lambda: self._draw_person(rng))

    def _fill(self, template: str, cast: dict[str, Person], style: NameStyle, rng: Random) -> Iterator[str | Name]:
        def other(slot: str, who: str) -> Iterator[str | Name]:
            if slot == "line":
                yield rng.choice(self._nameless_lines)
            elif slot == "bilingual":
                yield from in_both_scripts(rng)
            elif slot == "nicknamed":
                yield with_nickname(cast[who], rng.choice(_PHRASES["word_or_name"]), *rng.choice(_AROUND_NICKNAME))
            elif slot == "number":
                yield str(rng.randint(1, 999))
            elif slot == "letter":
                yield rng.choice("ABCDEFGHJKLMNOPRSTW")
            elif slot == "year":
                yield str(rng.randint(1975, 2025))
            else:
                yield _person_slot(slot, cast[who], style)

        return filled(template, _PHRASES, other, rng)


def _person_slot(slot: str, person: Person, style: NameStyle) -> str | Name:
    if slot == "login":
        return re.sub(r"[^a-z.]", "", fold(f"{person.given[0]}.{''.join(person.family)}"))
    name = {
        "full": style.write(person),
        "first": make_name([("", person.given[0], "First", "Full")]),
        "last": NameStyle("family alone").write(person),
        "capital_last": NameStyle("family alone", capitals="all").write(person),
        "initialled": NameStyle(initials=True).write(person),
    }[slot.removeprefix("after_")]
    return name.text if slot.startswith("after_") else name
