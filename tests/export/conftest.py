import pytest

from namerec_core.cli.main import main
from tests.support.small_graph import small_graph


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return small_graph(tmp_path_factory.mktemp("small"))


@pytest.fixture
def export_small(small, tmp_path_factory):
    def exported(kind, *flags, tables=small, status=0):
        out = tmp_path_factory.mktemp("export") / "out"
        assert main(["export", str(tables), "--format", kind, "--out", str(out), *flags]) == status
        assert out.exists() == (status == 0)
        return out

    return exported
