import textwrap

import pytest

from namerec_core.names.reading import Reading
from tests.support.marked import unmarked

PROSE = (
    "The survey of river gravel was begun in the spring by Margaret Okafor and carried on by Jean-Baptiste Moreau, who"
    " had studied with P. R. Lindqvist in Uppsala. Their maps were redrawn by Tomas Herrera, and the samples are now in"
    " the care of Ingrid van der Meulen at the county museum, where visitors may see them on request."
)
STAFF = "Maria Fernanda Gonzalez Perez\nChristopher Alexander Whitfield\nAnna-Katharina Oberhauser Lang\nTom Reed"


@pytest.mark.parametrize("indent", ["", "    "])
def test_a_paragraph_reads_the_same_at_every_margin(indent):
    for width in range(36, 120):
        assert Reading(textwrap.fill(PROSE, width, subsequent_indent=indent)).text == PROSE, width


def test_a_block_is_unwrapped_among_lines_that_have_no_margin():
    around = "\n".join(f"A line of the page that is {'very ' * n}long, as HTML has them" for n in range(9, 15))
    page = "{0}\n\n{1}\n\n{0}"
    assert Reading(page.format(around, textwrap.fill(PROSE, 60))).text == page.format(around, PROSE)


def test_windows_line_ends_are_unwrapped_too():
    assert Reading(textwrap.fill(PROSE, 70).replace("\n", "\r\n")).text == PROSE


@pytest.mark.parametrize(
    "lines",
    [
        STAFF,
        "Gonzalez Perez, Maria Fernanda\nWhitfield, Christopher Alexander\nOberhauser, Anna-Katharina",
        "prof. Zbigniew Antoni Kowalczyk\ndr Marzena Filipowicz-Nowak\ndr Krzysztof Jan Piekarczyk\ndr Anna Lis",
        "Jane Doe      Room 12    on leave until\nRob Roe       Room 14    in the office on\nAnn Moe   away",
        "- a talk on the gravel of rivers by Doe\n- a talk on the sand of the dunes by Roe\n- a talk on clay.",
    ],
)
def test_a_list_keeps_its_lines_even_in_a_wrapped_file(lines):
    assert Reading(lines).text == lines
    assert Reading(f"{textwrap.fill(PROSE, 40)}\n\n{lines}").text == f"{PROSE}\n\n{lines}"


def test_a_name_gets_the_offsets_and_the_text_of_the_page():
    page = (
        "The maps of the valley were drawn for the survey by Jean-\n"
        "   Pierre Roe, and printed in the county town by Mgr. Eva\n"
        "   Doe."
    )
    reading = Reading(page)
    text, names = unmarked(
        "The maps of the valley were drawn for the survey by {Jean-Pierre|Roe}, and printed in the county town by"
        " Dr. {Eva|Doe}."
    )
    assert reading.text == text
    found = [(page[name.start_char : name.end_char], name.text, name.first_name) for name in reading.on_page(names)]
    assert found == [("Jean-\n   Pierre Roe",) * 2 + ("Jean-Pierre",), ("Eva\n   Doe",) * 2 + ("Eva",)]


@pytest.mark.parametrize("title", ["Ing. arch.", "doc. RNDr.", "Dipl.-Phys.", "M. en C.", "mgr inż.", "Dott.ssa"])
def test_a_foreign_title_reads_as_a_known_one(title):
    assert Reading(f"Staff\n{title} Eva Doe").text == "Staff\nDr. Eva Doe"


@pytest.mark.parametrize("text", ["Phil. Mag. Lett. 12", "Doc. Math. 25 (2020)", "Chem. Ing. Tech 4", "Ing-Wen Tsai"])
def test_a_journal_is_no_title(text):
    assert Reading(text).text == text
