"""Each of these takes minutes if a pattern backtracks, and else a small part of a second."""

import time

import pytest

from namerec_core.identity.sites import is_front_page
from tests.support.marked import page, site_people

N = 40_000
CITATION = "{J.|Doe}, {R.|Roe}. Heat flow in thin films. Nature 1(2), 2020. "
PAGES = {
    "dots in a DOI": f"{CITATION}10.1000/{'.' * N}x",
    "digits after a title": f"Papers\nHeat flow in thin films. {'1' * N}\n{{J.|Doe}}. Heat flow in films. {'1' * N}",
    "blank lines after a name": "Lab\n{Jane|Doe}" + "\n" * N + "x",
    "capitals in a name": f"{{Doe,|J. {'A' * N}.x}}: Heat",
}


@pytest.mark.parametrize("kind", PAGES)
def test_a_long_run_of_one_character_is_read_quickly(kind):
    one, started = page(PAGES[kind]), time.process_time()
    site_people(one).profiles()
    assert time.process_time() - started < 2


def test_an_address_full_of_underscores_is_read_quickly():
    assert not is_front_page(f"https://example.edu/index{'_' * 200}!", "example.edu")
