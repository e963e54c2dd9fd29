from namerec_core.training.teacher import taught
from tests.support.crawls import publications


def test_the_teacher_labels_the_first_lines_of_a_page(recognizer):
    text = publications(0, 800)
    parts = taught(recognizer, [text, ""])
    assert len(parts) > 1
    assert text[:-1000].startswith("".join(part.text for part in parts))
    assert [len(part.names) for part in parts] == [3 * part.text.count("\n") for part in parts]
