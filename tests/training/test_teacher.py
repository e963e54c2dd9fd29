from random import Random

from namerec_core.training.teacher import Teacher
from tests.support.crawls import publications


def test_the_teacher_labels_the_first_lines_of_a_page(recognizer):
    text = publications(0, 400)
    taught = Teacher(recognizer, [text]).draw(Random(0))
    assert text.startswith(taught.text)
    assert len(taught.names) == 3 * taught.text.count("\n") < 3 * 400
