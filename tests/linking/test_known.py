import pyarrow as pa
import pytest
from openpyxl import Workbook
from pyarrow import parquet

from namerec_core.errors import UsageError
from namerec_core.linking.known import Known, read_known
from namerec_core.storage.spreadsheets import read_rows
from tests.support.crawls import write

ORCID = "0000-0002-1825-0097"
CLEAN = f"id,name,homepage,orcid\n007,Jane Müller,example.edu/~jm,{ORCID}\n"
JANE = Known("007", "Jane Müller", "example.edu/~jm", ORCID)


def known(tmp_path, content, **options):
    return read_known(write(tmp_path / "known.csv", content), **options)


def workbook(tmp_path, **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["A"]:
            cell.number_format = "000"
    book.save(tmp_path / "known.xlsx")
    return tmp_path / "known.xlsx"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "Our staff;;\r\n\r\nID;Full Name;Website;ORCID iD;Room\r\n;;;\r\n"
        "007;Jane Müller;example.edu/~jm;0000000218250097;4\r\n",
        f"orcid\tname\tid\thomepage\n{ORCID}\tJane  Müller \t007\texample.edu/~jm\n".encode("utf-16"),
        "\ufeffsep=,\n" + CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN + CLEAN,
        "No.,Staff ID,Surname,Given name(s),Home page,ORCID\n1,007,Müller,Jane,example.edu/~jm,218250097\n",
        f"Employee #,Name,Surname,URL,orcid\n007,Jane,Müller,example.edu/~jm,https://orcid.org/{ORCID}\n",
        f"id,Staff ID,name,Surname,homepage,orcid\n007,8,Jane Müller,Müller,example.edu/~jm,{ORCID}\n",
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_reads_like_a_clean_one(tmp_path, content):
    assert known(tmp_path, content) == [JANE]


@pytest.mark.parametrize(
    ("parts", "name"),
    [
        ("Ana,María,López", "Ana María López"),
        ("Ana,,García López", "García López, Ana"),
        ("Ana,n/a,López", "Ana López"),
        ("伟,,王", "王伟"),
        (",,Sukarno", "Sukarno"),
    ],
)
def test_the_parts_of_a_name_are_joined_so_that_the_surname_stays_known(tmp_path, parts, name):
    assert known(tmp_path, f"id,First name,Middle name,Last name\n1,{parts}") == [Known("1", name)]


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    staff = [["Our staff"], [], ["ID", "Name", "Website", "ORCID"], [7, *JANE[1:4], "a note"], [1234.0, "Rob Roe"]]
    file = workbook(tmp_path, Notes=[["Made in May"]], Staff=staff)
    assert read_known(file) == [JANE, Known("1234", "Rob Roe")]
    assert list(read_rows(file, ["name"])) == [(4, {"name": "Jane Müller"}), (5, {"name": "Rob Roe"})]


def test_of_two_lists_in_a_workbook_the_user_chooses(tmp_path):
    file = workbook(tmp_path, Now=[["id", "name"], ["a", "Jane Doe"]], Left=[["id", "name"], ["b", "Rob Roe"]])
    with pytest.raises(UsageError, match="the sheets 'Now' and 'Left' could be meant; choose with --sheet"):
        read_known(file)
    with pytest.raises(UsageError, match=r"no sheet is called 'All'; it has .*'Now', 'Left'"):
        read_known(file, sheet="All")
    assert read_known(file, sheet="left") == [Known("b", "Rob Roe")]


def test_parquet_is_read_with_numbers_nulls_and_lists(tmp_path):
    columns = {"id": [7.0], "name": ["Jane Doe"], "orcid": [float("nan")], "affiliations": [["MIT", "Aston"]]}
    parquet.write_table(pa.table(columns), tmp_path / "known.parquet")
    assert read_known(tmp_path / "known.parquet") == [Known("7", "Jane Doe", affiliation="MIT; Aston")]


def test_the_user_may_name_the_columns(tmp_path):
    content = "Staff ID,Person ID,Name,Wer\n1,2,Physics,Jane Doe"
    assert known(tmp_path, content, columns={"id": "person id", "name": "Wer"}) == [Known("2", "Jane Doe")]
    with pytest.raises(UsageError, match=r"no header row .*'Nr'"):
        known(tmp_path, content, columns={"id": "Nr"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("who,what\n1,2", "no header row with the columns id, name; say which they are with --id-column"),
        ("Staff ID,Person ID,name\n1,2,Jo Doe", "'Staff ID' and 'Person ID' could be the id; choose with --id-column"),
        ("id,name\n1,Doe, Jane", "line 2: more cells"),
        ("id,name\n1,\n", "line 2: name is empty"),
        ("id,name\n1,Jane Doe\n1,Rob Roe", "line 3: the id 1 is there twice"),
        ("id,name\n1.23457E+11,Jane Doe", "line 2: the id 1.23457E.11 was rounded"),
        ("id,name\n1,Дмитрий Иванов\n".encode("cp1251"), "not UTF-8"),
        (b"PK\3\4 cut short", "damaged, or no Excel workbook"),
        (b"PAR1 cut short", "a damaged Parquet file"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        known(tmp_path, content)


@pytest.mark.parametrize(
    ("column", "value"),
    [
        *(("orcid", value) for value in ("n/a", "0000-0002-1825-0098", "2.18E+11")),
        *(("homepage", value) for value in ("n/a", "n.a.", "jane@example.edu", "see the wiki", "http://[x")),
        *(("affiliation", value) for value in ("-", "#N/A", "Unknown")),
    ],
)
def test_a_bad_optional_value_is_named_and_left_out(tmp_path, column, value):
    named = []
    assert known(tmp_path, f"id,name,{column}\n1,Wei Wang,{value}", on_bad_value=named.append) == [
        Known("1", "Wei Wang")
    ]
    assert [("line 2" in problem, value in problem) for problem in named] == [(True, True)]


@pytest.mark.parametrize("later", ["Rob Roe", '"Roe, Rob"'])
@pytest.mark.parametrize("n_rows", [1000, 30_000])
def test_a_quote_that_is_not_closed_is_refused_with_its_line(tmp_path, later, n_rows):
    rows = ["id,name", "1,Ann Abel", "2,Bob Bell", '3,"Doe, Jane', *(f"{n},{later}" for n in range(4, n_rows))]
    with pytest.raises(UsageError, match="line 4: a quotation mark is not closed"):
        known(tmp_path, "\n".join(rows))


def test_a_quoted_cell_may_hold_a_line_break(tmp_path):
    first, second = known(tmp_path, 'id;name;affiliation\n1;Jane Doe;"Physics,\nAston"\n2;"Rob" Roe;\n')
    assert (first.affiliation, second.name) == ("Physics, Aston", "Rob Roe")
