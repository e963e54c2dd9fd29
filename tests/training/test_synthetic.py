from random import Random

import pytest

from namerec_core.names.labelling import word_offsets
from namerec_core.training.corpora.bibliographies import Person, Publication
from namerec_core.training.synthetic.bilingual import in_both_scripts
from namerec_core.training.synthetic.citations import publication_list
from namerec_core.training.synthetic.long_names import LongNames
from namerec_core.training.synthetic.people_pages import PeoplePages
from namerec_core.training.synthetic.swapping import swap_names
from namerec_core.training.synthetic.writing import NameStyle, Writer, with_nickname

JANE = Person(("Jane", "Ann"), ("van", "Doe"))


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        (NameStyle(), ("Jane Ann van Doe", "Jane", "Ann", "van Doe")),
        (NameStyle("family, given", initials=True, between_initials=""), ("van Doe, J.A.", "J.", "A.", "van Doe")),
        (NameStyle("family first", initials=True, dot="", between_initials=""), ("van Doe JA", "J", "A", "van Doe")),
        (NameStyle("family first", capitals="family"), ("VAN DOE Jane Ann", "Jane", "Ann", "VAN DOE")),
        (NameStyle("family alone"), ("van Doe", None, None, "van Doe")),
    ],
)
def test_a_style_writes_a_name_with_its_labels(style, expected):
    name = style.write(JANE)
    assert (name.text, name.first_name, name.middle_name, name.last_name) == expected


def test_swapping_keeps_each_form_and_gives_one_surname_one_stand_in():
    writer, roe = Writer(), Person(("Kim",), ("Roe",))
    writer.write(NameStyle().write(roe), " wrote: ", NameStyle("family, given", True, capitals="all").write(roe), "!")
    stand_ins = iter([JANE, roe])
    swapped = swap_names(writer.finish(), lambda _: next(stand_ins), Random(0))
    assert swapped.text == "Jane van Doe wrote: VAN DOE, K.!"
    assert [swapped.text[name.start_char : name.end_char] for name in swapped.names] == ["Jane van Doe", "VAN DOE, K."]


def test_made_up_pages_have_true_offsets_and_no_unfilled_slot():
    rng, people = Random(0), PeoplePages(lambda _: JANE, LongNames([Person(("Inés",), ("Gómez",))]), ["Contact"])
    work = Publication([JANE, JANE], "Tea", "Nature", "1999", "article")
    makers = (people.directory, people.roster, people.biography, lambda rng: publication_list(lambda _: work, rng))
    pages = [make(rng) for make in makers for _ in range(200)]
    assert sum(len(page.names) for page in pages) > 2000
    for page in pages:
        assert "{" not in page.text
        for name in page.names:
            assert page.text[name.start_char : name.end_char] == name.text
            assert len(word_offsets(name)) == len(name.words)


def test_a_name_in_both_scripts_is_two_mentions_with_one_surname():
    writer = Writer()
    writer.write(*in_both_scripts(Random(0)))
    page = writer.finish()
    assert page.text == "Fangting Tang(唐芳婷)"
    assert [(name.first_name, name.last_name) for name in page.names] == [("Fangting", "Tang"), ("芳婷", "唐")]


def test_a_nickname_is_written_inside_the_name_as_a_middle_name():
    name = with_nickname(JANE, "Jay", "(", ")")
    assert (name.text, *name.parts) == ("Jane (Jay) van Doe", "Jane", "Jay", "van Doe")


def test_two_surnames_come_from_people_whose_given_names_go_with_iberian_ones():
    families = {"Inés": ("Gómez", "Pérez", "Meza"), "Jane": ("Doe", "Roe", "Moe")}
    names = LongNames([Person((given,), (family,)) for given, some in families.items() for family in some])
    people = [names.with_two_surnames(Random(seed)) for seed in range(30)]
    assert {word for one in people for word in (*one.given, *one.family)} == {"Inés", *families["Inés"]}
    assert {len(one.family) for one in people} == {1, 2}
