import gzip
import json

from namerec_core.training.corpora.bibliographies import Person, read_anthology, read_bibtex, read_pubmed
from namerec_core.training.corpora.labelled import read_labelled
from namerec_core.training.corpora.pages import read_unlabelled_pages
from namerec_core.training.corpora.prose import read_prose
from tests.support.crawls import write


def test_prose_gets_its_spacing_back_and_keeps_only_people(tmp_path):
    rows = (
        "-DOCSTART- O\n\nJane I-PER\nDoe I-PER\n's O\nfriend O\n( O\nAl I-PER\nBo B-PER\n) O\nin O\nRome I-LOC\n. O\n"
    )
    [text] = read_prose(write(tmp_path / "a.conll.gz", gzip.compress(rows.encode())))
    assert text.text == "Jane Doe's friend (Al Bo) in Rome."
    assert [text.text[name.start_char : name.end_char] for name in text.names] == ["Jane Doe", "Al", "Bo"]


def test_bibtex_authors_are_decoded_and_unsplit_ones_left_out(tmp_path):
    entry = r"@book{a, author={M{\"u}ller, J.A. and Beek, Anna van and Ann Marie Roe},"
    entry += "title={{T}ea}, publisher={P}, year=1999}"
    [work] = read_bibtex(write(tmp_path / "a.bib", entry))
    assert (work.title, work.authors) == ("Tea", [Person(("J", "A"), ("Müller",)), Person(("Anna",), ("van", "Beek"))])


def test_pubmed_records_are_unwrapped(tmp_path):
    [work] = read_pubmed(write(tmp_path / "a.txt", "1: De Roe\nMR, Study Group. On tea. Lancet. 2024;1:2.\n\n"))
    assert (work.authors, work.venue) == ([Person(("M", "R"), ("De", "Roe"))], "Lancet")


def test_recent_anthology_papers_are_kept_out_of_training(tmp_path):
    volume = (
        "<volume><meta><year>{}</year><booktitle>B</booktitle></meta>"
        "<paper><title>T</title><author><first>Jane</first><last>Doe</last></author></paper></volume>"
    )
    works = read_anthology(
        write(tmp_path / "a.xml", f"<collection>{volume.format(2019)}{volume.format(2020)}</collection>")
    )
    assert [work.year for work in works] == ["2019"]


def test_tagged_citations_give_names_without_their_punctuation_or_suffix(tmp_path):
    line = (
        "<person> <person-first> K. </person-first> <person-last> Doe </person-last> <person-affix> II , "
        "</person-affix> </person> <person> <person-last> van Roe , </person-last> </person> <title> Tea . </title>"
    )
    [text] = read_labelled(write(tmp_path / "a.docs", line))
    assert (text.text, [name.text for name in text.names]) == ("K. Doe II, van Roe, Tea.", ["K. Doe", "van Roe"])


def test_unlabelled_pages_of_a_test_site_are_left_out(tmp_path):
    sources = [("a", "x", "test"), ("b", "x", "unlabelled"), ("c", "y", "unlabelled")]
    lines = (json.dumps(dict(zip(("id", "site", "split"), source, strict=True))) for source in sources)
    write(tmp_path / "sources.jsonl", "\n".join(lines))
    for name in "bc":
        write(tmp_path / f"pages/{name}.html", f"<p>Page {name}")
    assert read_unlabelled_pages(tmp_path / "pages", tmp_path / "train") == ["Page c"]

    mirrored = [{"page": f"{site}.org/index.html", "repo": site} for site in "xy"]
    write(tmp_path / "sites/sources.jsonl", "\n".join(map(json.dumps, mirrored)))
    for site in "xy":
        write(tmp_path / f"sites/dev/{site}.org/index.html", f"<p>Site {site}")
    assert read_unlabelled_pages(tmp_path / "sites/dev", tmp_path / "train") == ["Site y"]


def test_labelled_pages_keep_their_offsets_when_windows_saves_the_text(tmp_path):
    write(tmp_path / "a.txt", "Staff\r\nDoe".encode("utf-8-sig"))
    write(tmp_path / "a.json", json.dumps({"names": [{"form": "Begin_Last_Full", "index": [[6, 9]], "text": "Doe"}]}))
    assert [name.last_name for page in read_labelled(tmp_path) for name in page.names] == ["Doe"]
