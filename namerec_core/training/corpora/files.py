import gzip
import tarfile
from collections.abc import Iterator
from pathlib import Path

from namerec_core.errors import UsageError


def is_collection(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and tarfile.is_tarfile(path))


def read_files(path: Path, *suffixes: str) -> Iterator[tuple[str, bytes]]:
    """Names and contents, from a folder, a tar archive, or one file that may be gzipped."""
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.name.endswith(suffixes):
                yield str(file), file.read_bytes()
    elif not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    elif tarfile.is_tarfile(path):
        with tarfile.open(path) as archive:
            for member in archive:
                if member.name.endswith(suffixes) and (content := archive.extractfile(member)):
                    yield f"{path}/{member.name}", content.read()
    else:
        yield str(path), gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
