import pytest

from namerec_core.crawl.listing import resolve_inputs, walk
from namerec_core.crawl.readers import read_split
from namerec_core.document.limits import Limits


@pytest.fixture(scope="session")
def read():
    def records(*inputs, split_bytes=10**9, base_url=None, exclude="", **limits):
        return [
            record
            for branch in resolve_inputs(list(map(str, inputs)))
            for split in walk(branch, exclude=str(exclude), base_url=base_url, split_bytes=split_bytes)
            for record in read_split(split, Limits(**limits))
        ]

    return records
