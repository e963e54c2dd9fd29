import io
import json

from namerec_core.cli.main import main
from tests.support.crawls import page_about, write


def printed_json(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_json_has_one_line_a_file_with_the_columns_of_mentions(tmp_path, capsys):
    files = [str(write(tmp_path / "a.html", page_about("Jane A. Doe"))), str(write(tmp_path / "b.txt", "No one here."))]
    assert main(["tag", "--json", *files]) == 0
    first, second = printed_json(capsys)
    [name] = first["names"]
    assert (first["source"], second) == (files[0], {"source": files[1], "names": []})
    assert (name["first_name"], name["middle_name"], name["last_name"], name["name_key"]) == (
        "Jane",
        "A.",
        "Doe",
        "doe j",
    )
    assert name["words"][1] == {"text": "A.", "position": "Inside", "part": "Middle", "size": "Initial"}
    assert "led by Dr. Jane A. Doe, who" in name["context"]


def test_standard_input_may_be_html(monkeypatch, capsys):
    html = "<html><script>Dr. John Roe</script>" + page_about("Jane Doe")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(html.encode())))
    assert main(["tag", "-"]) == 0
    summary, _, row, _ = capsys.readouterr().out.splitlines()
    assert (summary, row.split()[:4]) == ("-: 1 name", ["Jane", "Doe", "Jane", "Doe"])


def test_an_unreadable_file_is_reported_and_the_others_are_tagged(tmp_path, capsys):
    bad, good = write(tmp_path / "bad.html", "%PDF-1.7"), write(tmp_path / "good.html", page_about("Jane Doe"))
    assert main(["tag", str(bad), str(good)]) == 1
    output = capsys.readouterr()
    assert f"{bad}: binary data" in output.err
    assert f"{good}: 1 name" in output.out


def test_all_adds_the_career_facts_of_the_people_whom_the_text_names(tmp_path, capsys):
    biography = "<p>I am a Lecturer at the University of Leeds. I did my PhD under the supervision of Peter Novak."
    named = write(tmp_path / "a.html", f"<title>Maria Okafor</title><h1>Maria Okafor</h1>{biography}")
    assert main(["tag", "--json", "--all", str(named), str(write(tmp_path / "b.html", biography))]) == 0
    first, second = (line["facts"] for line in printed_json(capsys))
    assert {(x["kind"], x["person"], x["role"], x["organisation"], x["adviser"]) for x in first} >= {
        ("position", "Maria Okafor", "lecturer", "University of Leeds", None),
        ("advising", "Maria Okafor", None, None, "Peter Novak"),
    }
    assert second == []


def test_all_adds_the_citations_with_their_authors_as_text(tmp_path, capsys):
    entry = "Maria Okafor and Peter Novak. Heat flow in thin films. Nature 12(3), 1-9, 2020."
    file = write(tmp_path / "a.html", f"<h1>Papers</h1><p>{entry} <a href=https://doi.org/10.1000/Heat>link</a>")
    assert main(["tag", "--json", "--all", str(file)]) == 0
    [[citation]] = (line["citations"] for line in printed_json(capsys))
    assert 0.5 < citation.pop("confidence") <= 1
    assert citation == {
        "start_char": 8,
        "end_char": 13 + len(entry),
        "title": "Heat flow in thin films",
        "year": 2020,
        "venue": "Nature",
        "kind": "article",
        "group_authors": [],
        "doi": "10.1000/heat",
        "arxiv_id": None,
        "authors": ["Maria Okafor", "Peter Novak"],
        "editors": [],
        "authors_truncated": False,
        "implies_owner": False,
    }
