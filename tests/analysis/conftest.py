import pytest

from tests.analysis.report_page import chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
