"""HDFS for pyarrow, whose own client needs libhdfs and would start a JVM in each Python worker."""

from typing import Any

from hdfs_native import FileStatus
from hdfs_native.fsspec import HdfsFileSystem
from pyarrow import fs


class _Client(HdfsFileSystem):
    def mv(self, path1: str, path2: str, **options: Any) -> None:
        """A rename that replaces the old file in one step, as on a disk."""
        super().mv(path1, path2, overwrite=True, **options)

    def _convert_file_status(self, file_status: FileStatus) -> dict[str, Any]:
        return super()._convert_file_status(file_status) | {"mtime": file_status.modification_time / 1000}


def hdfs(root: str) -> fs.FileSystem:
    """`hdfs://` without a host is the file system that HADOOP_CONF_DIR names."""
    host, _, port = root.removeprefix("hdfs://").partition(":")
    return fs.PyFileSystem(fs.FSSpecHandler(_Client(host, int(port) if port else None, skip_instance_cache=True)))
