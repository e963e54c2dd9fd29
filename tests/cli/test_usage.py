"""Mistakes are reported in one line, before Spark starts."""

import re
import shutil
import sys
from importlib.metadata import version

import pytest

from namerec_core.cli.arguments import parse_arguments, settings_from
from namerec_core.cli.main import main
from namerec_core.pipeline.settings import Settings, load_settings
from namerec_core.storage.lock import locked
from tests.support.crawls import PROJECT, page_about, record, write
from tests.support.processes import call


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("namerec_core.pipeline.opening.start_spark", lambda *_, **__: pytest.fail("Spark was started"))
    write(tmp_path / "crawl/a.html", page_about("Jane Doe"))
    write(tmp_path / "no-pages/a.png", b"\x89PNG")
    write(tmp_path / "no-pages/a.warc", record("request", "http://example.edu/", b"GET /"))
    write(tmp_path / "typo.toml", "modle = 'cognn'")
    write(tmp_path / "future/_namerec.json", '{"format": 99}')
    return tmp_path


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("run nowhere --out t", 2, "nowhere: no such file or folder"),
        ("run no-pages --out t", 2, "no-pages: no pages here"),
        ("run crawl/*.warc --out t", 2, "no pages here"),
        ("run --out t", 2, "at least one INPUT"),
        ("run crawl --out typo.toml", 2, "is no folder"),
        ("run crawl --out t --model bert", 2, "bert: unknown model"),
        ("run crawl --out t --model crawl", 2, "not a model bundle"),
        ("run crawl --out t --device cuda:99", 2, "no such GPU"),
        ("run crawl --out t --max-reject-rate 5", 2, "max_reject_rate"),
        ("run crawl --out t --split-mb inf", 2, "split_mb"),
        ("run crawl --out t --device gpu", 2, "device"),
        ("run crawl --out t --config typo.toml", 2, "typo.toml: modle: unknown key"),
        ("run crawl --out t --config none.toml", 2, "none.toml: No such file"),
        ("extract crawl", 2, "no namerec tables here"),
        ("extract future", 1, "format 99 is newer"),
        ("tag nowhere.html", 2, "no such file"),
        ("tag crawl", 2, "a folder"),
        ("tag crawl/a.html --all", 2, "goes with --json"),
        ("train nothing", 2, "no such recipe"),
        ("evaluate crawl", 2, "no labelled pages"),
    ],
)
def test_a_mistake_gives_one_line_and_writes_nothing(folder, capsys, command, status, message):
    assert main(command.split()) == status
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (folder / "t").exists()


@pytest.mark.parametrize(
    ("module", "needless"), [("main", {"pydantic", "importlib.metadata"}), ("tagging", {"pyarrow", "warcio"})]
)
def test_help_and_tag_start_without_the_libraries_of_other_commands(module, needless):
    loaded = call(sys.executable, "-c", f"import sys, namerec_core.cli.{module}; print(*sys.modules)").stdout.split()
    assert needless.isdisjoint(loaded)


def test_the_version_is_the_installed_one():
    assert call(sys.executable, "-m", "namerec_core", "--version").stdout == f"namerec {version('namerec')}\n"


@pytest.mark.parametrize("own", ["_work/thesis.tex", "pages/index.html", "works", "_lock", "_graph"])
def test_a_folder_that_has_one_of_our_names_is_refused_before_anything_is_written(folder, capsys, own):
    write(folder / "mine" / own, "My own")
    before = set((folder / "mine").rglob("*"))
    assert main(["run", "crawl", "--out", "mine"]) == 2
    assert f"mine/{own.partition('/')[0]}: is not namerec's" in capsys.readouterr().err
    assert (set((folder / "mine").rglob("*")), (folder / "mine" / own).read_text()) == (before, "My own")


def test_older_tables_are_not_migrated_over_a_users_own_folder(folder, released, capsys):
    write(shutil.copytree(released / "tables", folder / "old") / "citations/mine.bib", "My own")
    assert main(["graph", "old"]) == 2
    assert "citations: is not namerec's" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("n_rejected", "n_new", "is_allowed"),
    [(1, 10, True), (1, 5, True), (9, 1000, True), (1, 4, False), (2, 8, False), (250, 1000, False), (60, 1000, False)],
)
def test_by_default_one_bad_page_among_ten_is_no_alarm_but_a_quarter_is(n_rejected, n_new, is_allowed):
    assert (n_rejected <= Settings().allowed_rejects(n_new)) == is_allowed


def test_a_second_run_on_the_same_tables_is_refused(folder, capsys):
    with locked(str(folder / "t")):
        assert main(["run", "crawl", "--out", "t"]) == 1
    assert "another run is writing these tables (process" in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_flags_override_a_settings_file_as_windows_saves_it(folder, encoding):
    write(folder / "my.toml", "# café\r\nmodel = 'cognn'\r\nmax_tags = 5\r\n".encode(encoding))
    settings = settings_from(parse_arguments(["run", "crawl", "--out", "t", "--config", "my.toml", "--max-tags", "7"]))
    assert settings == Settings(model="cognn", max_tags=7)


def test_the_settings_file_shows_every_setting_with_its_default(folder):
    shown = re.findall(r"(?m)^# (\w+ = .*)", (PROJECT / "conf/pipeline.toml").read_text())
    assert [line.split()[0] for line in shown] == list(vars(Settings()))
    assert load_settings(write(folder / "all.toml", "\n".join(shown)), {}) == Settings()
