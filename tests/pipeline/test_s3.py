"""Inputs and tables on a real S3 server (SeaweedFS), on loopback."""

import json
import shutil
import threading
import time

import pytest
from pyarrow import fs

from namerec_core.errors import NamerecError
from namerec_core.storage.files import write_small
from namerec_core.storage.lock import locked
from tests.support.crawls import write
from tests.support.processes import BIN, background, call, free_port, wait_until
from tests.support.tables import names_by_url, rows

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    assert shutil.which("weed"), "these tests need SeaweedFS; .ci/run shows how to install it"
    folder = tmp_path_factory.mktemp("s3")
    ports = {
        f"{server}.port{kind}": free_port() for server in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
    }
    user = {"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test"}], "actions": ["Admin"]}
    options = ports | {
        "dir": folder,
        "ip": "127.0.0.1",
        "ip.bind": "127.0.0.1",
        "s3.config": write(folder / "users.json", json.dumps({"identities": [user]})),
        "master.volumeSizeLimitMB": 16,
        "volume.max": 100,
        "master.telemetry": "false",
        "s3.port.iceberg": 0,
    }
    endpoint, log = f"http://127.0.0.1:{ports['s3.port']}", folder / "log"
    flags = [f"-{name}={value}" for name, value in options.items()]
    with pytest.MonkeyPatch.context() as patch, background("weed", "server", "-s3", *flags, log=log) as server:
        patch.setenv("AWS_ENDPOINT_URL", endpoint)
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        patch.setenv("AWS_REGION", "us-east-1")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        wait_until(lambda: "Start Seaweed S3 API Server" in log.read_text(), server, log)
        store = fs.S3FileSystem(endpoint_override=endpoint, region="us-east-1", allow_bucket_creation=True)
        store.create_dir("bucket")
        # The first write makes the server add volumes. For some 15 seconds it then stalls a lease's renewals.
        write_small("s3://bucket/first", "write")
        wait_until(lambda: "Registered Volume 2" in log.read_text(), server, log)
        yield store


def test_a_crawl_on_s3_gives_tables_on_s3_with_the_local_runs_names(s3, clean_run, tmp_path):
    for file in filter(lambda path: path.is_file(), clean_run.crawl.rglob("*")):
        with s3.open_output_stream(f"bucket/crawl/{file.relative_to(clean_run.crawl)}", compression=None) as upload:
            upload.write(file.read_bytes())
    inputs = ["s3://bucket/crawl/example.edu", "s3://bucket/crawl/*.warc.gz"]
    command = [BIN / "namerec", "run", *inputs, "--out", "s3://bucket/tables", "--split-mb", "0.001"]
    call(*command, "--model", clean_run.bundle)
    call(BIN / "namerec", "link", "s3://bucket/tables", write(tmp_path / "known.csv", "id,name\n1,Anna Keller"))

    for file in s3.get_file_info(fs.FileSelector("bucket/tables", recursive=True)):
        if file.is_file:
            write(tmp_path / file.path, s3.open_input_file(file.path).read())
    tables = tmp_path / "bucket/tables"
    found = names_by_url(tables)
    assert found.pop("https://example.edu/0.txt")  # the upload is newer than its 404
    assert found == names_by_url(clean_run.tables)
    assert [reject["source"] for reject in rows(tables, "rejects")] == ["s3://bucket/crawl/example.edu/bad.html"]
    assert [link["external_id"] for link in rows(tables, "person_links")] == ["1"]


def test_a_lease_is_refused_while_its_holder_lives_and_free_at_once_after(s3):
    with locked("s3://bucket/a", 0.2), pytest.raises(NamerecError, match="another run is writing"):
        locked("s3://bucket/a", 0.2).__enter__()
    assert s3.get_file_info("bucket/a/_lock").type == fs.FileType.NotFound


def test_the_lease_of_a_dead_run_is_taken_over_and_a_lost_one_stops_the_writes(s3):
    write_small("s3://bucket/b/_lock", "process 1 on a host that died\n")
    with locked("s3://bucket/b", 0.1) as lock:
        lock.check()
        lost = threading.Event()
        lock.on_loss = lost.set
        for _ in range(2):  # a renewal in flight may overwrite the first
            write_small("s3://bucket/b/_lock", "process 2 on another host\n")
            time.sleep(0.05)
        with pytest.raises(NamerecError, match="process 2 on another host"):
            lock.check()
        assert lock.was_taken_over
        assert lost.wait(60)
