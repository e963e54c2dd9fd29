"""Which institution is the owner's present one?"""

import re
from collections.abc import Mapping, Sequence

from namerec_core.facts.careers import traits as of
from namerec_core.facts.careers.fact import DEGREES
from namerec_core.facts.careers.organisations import Organisation
from namerec_core.facts.careers.questions.answers import Option, Statement
from namerec_core.facts.careers.reading import Reading
from namerec_core.facts.careers.traits import amount

_MOST_AFFILIATIONS = 15
_FRONT_PAGE = re.compile(r"(?:/|\bindex\.\w+)$")


def affiliations_of(
    reading: Reading, placed: Mapping[Organisation, Sequence[Statement]]
) -> list[Option[tuple[Organisation, bool] | None]]:
    """An answer says whether it stands in the title."""
    page = [*of.page(reading), f"front page {bool(_FRONT_PAGE.search(reading.page.url))}"]
    page += [*of.bag("title", re.findall(r"\w+", reading.page.title.lower())), *amount("cues", len(reading.cues))[:5]]
    options: list[Option[tuple[Organisation, bool] | None]] = [Option(None, ["none", *page])]
    options += [Option((one, True), ["title", *page, *of.organisation(reading, one)]) for one in reading.in_title]
    own_places = [reading.span_of(number) for number in reading.owner.places]
    in_text = [*reading.organisations[:_MOST_AFFILIATIONS], *reading.organisations[_MOST_AFFILIATIONS:][-2:]]
    for number, one in enumerate(in_text):
        span = one[:2]
        traits = [
            *page,
            *of.organisation(reading, one),
            *of.surroundings(reading, "it", *span),
            *of.sentence(reading, "it", *span),
            *of.layout(reading, "it", *span),
            *of.section(reading, "it", one.start),
            *of.dates_near(reading, "it", *span),
            *amount("others before", number)[:5],
            *amount("from the end", (len(reading.text) - one.end) // 100)[:4],
            *{
                f"said {s.subject.person is reading.owner} {s.role in DEGREES} {s.is_current}"
                for s in placed.get(one, ())
            },
        ]
        if own_places:
            traits += of.way(reading, "who", span, min(own_places, key=lambda place: abs(place[0] - one.start)))
        options.append(Option((one, False), traits))
    return options
