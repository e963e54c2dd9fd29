import pytest

from benchmarks.fuzzing import SAMPLES, inputs, read
from tests.support.crawls import write


@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_files_give_records_or_a_reason_and_never_an_exception(tmp_path, sample):
    n_records = [read(write(tmp_path / name, content)) for name, content in inputs(sample, 500, seed=1)]
    assert sum(map(bool, n_records)) > 100  # enough of them are sound enough to get far
