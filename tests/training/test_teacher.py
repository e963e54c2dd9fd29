import pytest

from namerec_core.inference.bundles import find_bundle
from namerec_core.inference.weights import load_model
from namerec_core.models.tagger import Tagger
from namerec_core.training.teacher import taught
from tests.support.crawls import publications
from tests.support.tiny_models import tiny_tagger


@pytest.fixture(scope="module")
def teacher():
    return load_model(find_bundle("ada-isbert"), Tagger)


def test_a_student_that_knows_nothing_is_taught_the_first_lines_of_a_page(teacher):
    text = publications(0, 800)
    parts = taught(teacher, tiny_tagger("isbert"), [text, ""])
    assert len(parts) > 1
    assert text[:-1000].startswith("".join(part.text for part in parts))
    assert [len(part.names) for part in parts] == [3 * part.text.count("\n") for part in parts]
    assert all(part.text[name.start_char : name.end_char] == name.text for part in parts for name in part.names)


def test_a_student_is_not_taught_what_it_is_sure_of(teacher):
    assert taught(teacher, teacher, ["We thank Jane Doe and Peter Novak for the data.\nThe office is closed.\n"]) == []
