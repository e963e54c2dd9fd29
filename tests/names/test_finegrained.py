import json

import pytest

from namerec_core.names.finegrained import format_annotation, parse_annotation

TEXT = "Doe, J. met Roe. Doe, J. left."
ENTRY = {"form": "Begin_Last_Full End_First_Initial", "index": [[0, 7], [17, 24]], "text": "Doe, J."}


def parse(entry):
    return parse_annotation(TEXT, json.dumps({"names": [entry]}))


def test_the_papers_files_are_read_without_a_list_of_words():
    assert [(n.start_char, n.last_name, n.first_name) for n in parse(ENTRY).names] == [
        (0, "Doe", "J."),
        (17, "Doe", "J."),
    ]


def test_written_annotations_read_back_the_same():
    written = format_annotation(parse(ENTRY), filename="a")
    assert json.loads(written)["names"] == [ENTRY | {"words": ["Doe", "J."]}]
    assert parse_annotation(TEXT, written) == parse(ENTRY)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"index": [[1, 8]]}, "where the text has 'oe, J. '"),
        ({"form": "Begin_Last_Full"}, "2 words but 1 labels"),
        ({"form": "Begin_Surname End_First_Initial"}, "label 'Begin_Surname'"),
        ({"words": ["Roe", "J."]}, "does not consist of"),
        ({"index": 3}, "expected"),
    ],
)
def test_a_wrong_annotation_is_refused_with_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        parse(ENTRY | change)
