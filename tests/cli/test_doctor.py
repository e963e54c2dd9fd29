from namerec_core.cli.main import main
from tests.support.crawls import write


def verdicts(printed):
    return {line.split()[1]: line.split()[0] for line in printed.splitlines() if not line.startswith(" ")}


def test_a_healthy_machine_passes_and_nothing_is_left_behind(spark, tmp_path, capsys):
    assert main(["doctor", str(tmp_path / "new/tables")]) == 0
    assert verdicts(capsys.readouterr().out) == dict.fromkeys("Java Spark Delta jars device output".split(), "ok")
    assert list(tmp_path.iterdir()) == []


def test_each_fault_is_named_with_its_remedy(spark, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    monkeypatch.setenv("SPARK_HOME", str(write(tmp_path / "jars/spark-core_2.12-3.3.0.jar", "").parents[1]))
    write(tmp_path / "tables/people/mine.txt", "")
    assert main(["doctor", str(tmp_path / "tables"), "--device", "cuda:99"]) == 1
    printed = capsys.readouterr().out
    assert [name for name, verdict in verdicts(printed).items() if verdict == "ok"] == ["Delta", "jars"]
    assert all(words in printed for words in ("JAVA_HOME", "spark-core_2.12-3.3.0", "--device cpu", "not namerec's"))
