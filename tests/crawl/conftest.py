import pytest

from namerec_core.crawl.file_urls import FileUrls
from namerec_core.crawl.listing import resolve_inputs, walk
from namerec_core.crawl.readers import read_split, splits_of
from namerec_core.document.limits import Limits


@pytest.fixture(scope="session")
def read():
    def records(*inputs, split_bytes=10**9, urls=None, exclude="", **limits):
        branches, limits = resolve_inputs(list(map(str, inputs))), Limits(**limits)
        urls = (urls or FileUrls()).including(branch.root for branch in branches)
        return [
            record
            for branch in branches
            for file in walk(branch, exclude=str(exclude))
            for split in splits_of(file.entry, urls.of(file.entry.location, file.root), split_bytes, limits)
            for record in read_split(split, limits)
        ]

    return records
