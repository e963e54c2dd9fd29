"""A page on disk: `<id>.txt`, and its labels in `<id>.json`."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from namerec_core.errors import UsageError
from namerec_core.names.finegrained import decode_text, format_annotation, parse_annotation
from namerec_core.names.labelling import LabelledText

_SUFFIXES = (".txt", ".json")


@dataclass(frozen=True, order=True)
class PageFiles:
    folder: Path
    id: str

    @classmethod
    def at(cls, path: Path) -> Self:
        """`path` is either of the two files, or what they have in common."""
        return cls(path.parent, path.stem if path.suffix in _SUFFIXES else path.name)

    @property
    def text_file(self) -> Path:
        return self.folder / f"{self.id}.txt"

    @property
    def label_file(self) -> Path:
        return self.folder / f"{self.id}.json"

    def text(self) -> str:
        if not self.text_file.is_file():
            raise UsageError(f"{self.text_file}: no such file; `namerec annotate pre-label` writes a page's text")
        try:
            return decode_text(self.text_file.read_bytes())
        except ValueError as error:
            raise UsageError(f"{self.text_file}: {error}") from error

    def labels(self) -> bytes:
        """A text without a file of labels has no names yet."""
        if self.label_file.exists():
            return self.label_file.read_bytes()
        return format_annotation(LabelledText("", []), filename=self.id).encode()

    def read(self) -> LabelledText:
        text = self.text()
        try:
            return parse_annotation(text, self.labels())
        except ValueError as error:
            raise UsageError(f"{self.label_file}: {error}") from error

    def write_labels(self, annotation: dict[str, Any]) -> None:
        unfinished = self.label_file.with_suffix(".partial")
        unfinished.write_text(json.dumps(annotation, ensure_ascii=False, indent=1) + "\n", "utf-8")
        unfinished.replace(self.label_file)


def labelled_pages(path: Path) -> list[PageFiles]:
    """Those of a folder, or the one that `path` names."""
    files = sorted(path.rglob("*.json")) if path.is_dir() else [PageFiles.at(path).label_file]
    if not (files and files[0].is_file()):
        raise UsageError(f"{path}: no labelled pages; each needs an <id>.txt and an <id>.json")
    return list(map(PageFiles.at, files))


def store_new(page: LabelledText, folder: Path, stem: str) -> tuple[PageFiles, bool]:
    """Where the page is, and whether it was written. Labels that are there may hold corrections, so they stay."""
    files, content = PageFiles(folder, stem), page.text.encode(errors="replace")
    is_taken = files.text() != page.text if files.text_file.exists() else files.label_file.exists()
    if is_taken:
        files = PageFiles(folder, f"{stem}-{hashlib.sha256(content).hexdigest()[:8]}")
    if files.label_file.exists():
        return files, False
    folder.mkdir(parents=True, exist_ok=True)
    if not files.text_file.exists():
        files.text_file.write_bytes(content)
    files.write_labels(json.loads(format_annotation(page, filename=files.id)))
    return files, True
