import json
import shutil
from collections import Counter

import pytest

from namerec_core.annotation.checking import kappa
from namerec_core.annotation.editing import index
from namerec_core.annotation.files import PageFiles
from namerec_core.cli.main import main
from tests.support.crawls import write

TEXT = "Doe J, Roe K and Doe JM wrote it.\nAsk Doe J or Jane Doe in Doe Hall. 王小明教授"


def annotate(*arguments):
    return main(["annotate", *map(str, arguments)])


def names(page):
    return [(name.text, name.last_name) for name in PageFiles.at(page).read().names]


@pytest.fixture
def page(tmp_path):
    page = write(tmp_path / "first/a.txt", TEXT)
    assert annotate("group-label", page, "Doe J", "Roe K", "--form", "Begin_Last_Full End_First_Initial") == 0
    return page


def test_group_label_labels_each_place_of_each_name(page):
    assert json.loads(page.with_suffix(".json").read_bytes())["names"] == [
        {"form": "Begin_Last_Full End_First_Initial", "index": [[0, 5], [38, 43]], "text": "Doe J"},
        {"form": "Begin_Last_Full End_First_Initial", "index": [[7, 12]], "text": "Roe K"},
    ]


def test_a_longer_name_wins_in_either_order_and_unlabel_takes_one_place_out(page):
    assert annotate("group-label", page, "Doe", "--form", "last") == 0
    assert annotate("group-label", page, "Jane Doe", "--form", "first last") == 0
    assert annotate("unlabel", page, "Doe", "--at", TEXT.index("Doe Hall")) == 0
    assert [text for text, _ in names(page)] == ["Doe J", "Roe K", "Doe", "Doe J", "Jane Doe"]


def test_a_bar_parts_the_words_of_a_chinese_name(page):
    assert annotate("group-label", page, "王|小明", "--form", "last first") == 0
    assert names(page)[-1] == ("王小明", "王")


def test_an_edit_keeps_the_users_own_keys(page):
    labels = page.with_suffix(".json")
    annotation = json.loads(labels.read_bytes()) | {"comment": "Uncertain"}
    annotation["names"][0]["note"] = "asked her"
    write(labels, json.dumps(annotation).encode("utf-8-sig"))
    assert annotate("unlabel", labels, "Roe K") == 0
    assert json.loads(labels.read_bytes()) == annotation | {"names": annotation["names"][:1]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("group-label", "Jane Doe", "Poe L", "--form", "first last"), "does not have 'Poe L'"),
        (("group-label", "Jane Doe", "--form", "first"), "2 words but 1 labels"),
        (("group-label", "Jane Doe", "--form", "given last"), "labels look like"),
        (("group-label", " ", "--form", "last"), "cannot be empty"),
        (("unlabel", "Roe K", "Jane Doe"), "has no name 'Jane Doe'"),
    ],
)
def test_a_wrong_edit_changes_nothing(page, capsys, arguments, message):
    before = page.with_suffix(".json").read_bytes()
    assert annotate(arguments[0], page, *arguments[1:]) == 2
    assert message in capsys.readouterr().err
    assert page.with_suffix(".json").read_bytes() == before


def test_index_finds_whole_words_across_any_spaces():
    assert index("Li, Lin, Ali, Li2, 李Li", "Li") == [(0, 2), (14, 16), (20, 22)]
    assert index("J.\u00a0Doe J.  Doe JX Doe", "J. Doe") == [(0, 6), (7, 14)]


def test_index_and_mask_print_places_as_saved_on_windows(page, capsys):
    write(page, TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert annotate("index", page, "Doe J") == annotate("mask", page) == 0
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[:2] for line in lines[-4:-2]] == [["0", "5"], ["38", "43"]]
    assert lines[-2:] == [
        "ANNOTATED, ANNOTATED and Doe JM wrote it.",
        "Ask ANNOTATED or Jane Doe in Doe Hall. 王小明教授",
    ]


def test_validate_lists_every_problem(page, capsys):
    assert annotate("validate", page.parent) == 0
    entries = [
        {"text": "Doe J", "index": [[1, 6]], "form": "Begin_Last_Full End_First_Initial"},
        {"text": "Roe K", "index": [[7, 12]]},
        {"text": "Roe K", "index": [[7, 12]], "form": "End_Last_Full Begin_First_Initial"},
        {"text": "Roe", "index": [[7, 10]], "form": "Begin_Last_Full"},
    ]
    write(page.with_suffix(".json"), json.dumps({"names": entries}))
    write(page.with_name("b.json"), "{}")
    assert annotate("validate", page.parent) == 1
    printed = capsys.readouterr().out
    for problem in ("indexed at 1-6", "'form' is missing", "does not run Begin", "overlaps", "b.txt: no such file"):
        assert problem in printed
    assert "2 pages, 5 problems" in printed


def test_compare_lists_disagreements_with_kappa(page, tmp_path, capsys):
    other = shutil.copytree(page.parent, tmp_path / "second") / "a.txt"
    assert annotate("compare", page, other) == 0
    assert "1.000 for names, 1.000 for forms" in capsys.readouterr().out
    annotate("group-label", other, "Roe K", "--form", "first last_initial")
    assert annotate("compare", page.parent, other.parent) == 0
    printed = capsys.readouterr().out
    assert "Roe/Last K/First(i)  Roe/First K/Last(i)" in printed
    # Four of six words agree, and chance gives 12 in 36.
    assert "1 disagreement\nCohen's kappa: 1.000 for names, 0.500 for forms" in printed


def test_kappa_is_agreement_beyond_chance():
    assert kappa(Counter({(0, 0): 20, (0, 1): 5, (1, 0): 10, (1, 1): 15})) == pytest.approx(0.4)
    assert kappa(Counter({(0, 0): 9})) is None


def test_pre_label_keeps_corrections_and_tells_pages_of_one_name_apart(tmp_path):
    first, second = (
        write(tmp_path / folder / "index.html", f"<p>Professor {name} teaches physics.")
        for folder, name in (("a", "Maria Okafor"), ("b", "Peter Novak"))
    )
    out = tmp_path / "labelled"
    assert annotate("pre-label", first, "--out", out) == 0
    assert names(out / "index") == [("Maria Okafor", "Okafor")]
    annotate("unlabel", out / "index", "Maria Okafor")
    assert annotate("pre-label", first, second, "--out", out) == 0
    assert sorted(map(names, out.glob("*.json"))) == [[], [("Peter Novak", "Novak")]]
