import gzip

from namerec_core.training.corpora.bibliographies import Person, read_anthology, read_bibtex, read_pubmed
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
