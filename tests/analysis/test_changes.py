import csv
import io
import json
import shutil
from datetime import UTC, datetime

import pytest
from deltalake import DeltaTable

from namerec_core.cli.main import main
from namerec_core.storage.pins import Pins, write_pins
from tests.support.made_tables import made_tables


def run_id(day):
    return f"202503{day:02}T020000Z-abc123"


def night(day, status="succeeded", stages=("ingest", "graph")):
    started = (datetime(2025, 3, day, 2, minute, tzinfo=UTC) for minute in range(9))
    return [{"run_id": run_id(day), "stage": stage, "status": status, "started_at": next(started)} for stage in stages]


def change(day, subject, kind, description, other_id=None):
    when = {"run_id": run_id(day), "changed_at": datetime(2025, 3, day, 2, 30, tzinfo=UTC)}
    return when | {"subject": subject, "change": kind, "id": "a", "other_id": other_id, "description": description}


RUNS = [*night(1), *night(14), *night(15, stages=["ingest"]), *night(20), *night(21, stages=["compact"])]
CHANGES = [
    change(20, "work", "came", "=Heat\x1b[2J"),
    change(20, "person", "came", "Wei Wang"),
    change(20, "person", "came", "Ana García"),
    change(20, "person", "merged", "P. Novak", "b"),
    change(14, "position", "went", "Reader at Leeds"),
    change(1, "person", "came", "Peter Novak"),
]
LAST = ["P. Novak", "Ana García", "Wei Wang", "=Heat\x1b[2J"]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    return made_tables(tmp_path_factory.mktemp("changes"), runs=RUNS[::-1], changes=CHANGES)


@pytest.fixture
def printed(capsys):
    def by_changes(tables, *flags, status=0):
        capsys.readouterr()
        assert main(["changes", str(tables), *flags]) == status
        return capsys.readouterr()

    return by_changes


@pytest.fixture
def listed(printed):
    return lambda *given: [row["description"] for row in json.loads(printed(*given, "--format", "json").out)]


def test_the_last_graph_runs_changes_are_listed_and_counted(tables, printed):
    header, merge, *others, summary = printed(tables).out.splitlines()
    assert header.split() == ["run_id", "changed_at", "subject", "change", "id", "other_id", "description"]
    assert merge.split() == [run_id(20), "2025-03-20", "02:30", "person", "merged", "a", "b", "P.", "Novak"]
    assert [line.split("  ")[-1].strip() for line in others] == ["Ana García", "Wei Wang", "=Heat [2J"]
    assert summary == f"changes: 1 person merged, 2 people came, 1 work came in run {run_id(20)}"


def test_csv_and_json_hold_nothing_but_the_rows(tables, printed):
    merge, *_, work = csv.DictReader(io.StringIO(printed(tables, "--format", "csv").out))
    assert merge == CHANGES[3] | {"changed_at": "2025-03-20T02:30:00+00:00"}
    assert work["description"].startswith("'=Heat")
    assert json.loads(printed(tables, "--format", "JSON").out)[0] == merge


def test_a_night_that_changed_nothing_says_so(tmp_path, printed):
    made_tables(tmp_path, runs=RUNS + night(22), changes=CHANGES)
    said = f"changes: nothing changed in run {run_id(22)}\n"
    assert printed(tmp_path) == (said, "")
    assert printed(tmp_path, "--format", "json") == ("[]\n", said)


@pytest.mark.parametrize(("day", "expected"), [(1, ["Reader at Leeds", *LAST]), (14, LAST), (15, LAST), (21, [])])
def test_since_a_run_means_after_it(tables, listed, day, expected):
    assert listed(tables, "--since", run_id(day)) == expected


@pytest.mark.parametrize(
    "date",
    [
        *("2025-03-14", "2025/03/14", "20250314", "14 March 2025", "March 14, 2025", "14.03.2025", "3/14/2025 02:30"),
        *("2025-03-14T02:30Z", "2025-03-14 04:30+02:00", "20250314T020000Z", "1741910400", "03/03/2025"),
    ],
)
def test_since_a_date_means_from_then_on(tables, listed, date):
    assert listed(tables, "--since", date) == ["Reader at Leeds", *LAST]


def test_the_time_of_day_counts_and_any_early_date_gives_all(tables, listed):
    assert listed(tables, "--since", "2025-03-14T02:31") == LAST
    assert len(listed(tables, "--since", "1970-01-01")) == len(CHANGES)


@pytest.mark.parametrize(
    ("since", "message"),
    [
        (run_id(2), f"no such run; the latest are {run_id(21)}, {run_id(20)}"),
        ("03/04/2025", "is ambiguous; write 2025-03-04 or 2025-04-03"),
        ("2999-01-01", "in the future"),
        *((text, "neither a run nor a date") for text in ("last week", "31/02/2025", "13/13/2025", "", "7")),
    ],
)
def test_a_wrong_since_is_explained(tables, printed, since, message):
    assert message in printed(tables, "--since", since, status=2).err


def test_what_a_dead_run_wrote_is_listed_with_the_run_that_finished_its_work(tmp_path, listed):
    made_tables(tmp_path, runs=[*night(1), *night(14), *night(20, "interrupted"), *night(22)], changes=CHANGES)
    assert listed(tmp_path) == LAST


def test_a_run_that_has_not_finished_is_named(tmp_path, printed):
    made_tables(tmp_path, runs=RUNS + night(22, "failed"), changes=CHANGES)
    out, err = printed(tmp_path)
    assert f"in run {run_id(20)}" in out
    assert f"run {run_id(22)} has not finished" in err


def test_a_command_that_still_hides_its_changes_is_named(tmp_path, printed):
    made_tables(tmp_path, runs=RUNS, changes=CHANGES[4:])
    write_pins(str(made_tables(tmp_path, changes=CHANGES)), Pins({"changes": 0}))
    out, err = printed(tmp_path)
    assert "Wei Wang" not in out
    assert f"run {run_id(20)} has not finished" in err


def test_no_history_is_needed(tables, tmp_path, listed):
    copy = made_tables(shutil.copytree(tables, tmp_path / "copy"), changes=CHANGES)
    assert DeltaTable(copy / "changes").vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert len(listed(copy, "--since", "2025")) == len(CHANGES)


@pytest.mark.parametrize("runs", [night(1, stages=["ingest"]), night(1) + night(2, stages=["migrate", "ingest"])])
def test_tables_without_a_recorded_graph_run_are_not_called_unchanged(tmp_path, printed, runs):
    assert "no graph run has recorded" in printed(made_tables(tmp_path, runs=runs, changes=[]), status=2).err


def test_tables_of_format_1_say_how_to_start_a_record(released, printed):
    assert "format 1 have no record of changes" in printed(released / "tables", status=2).err
