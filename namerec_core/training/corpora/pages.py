"""Pages in the FinegrainedName format."""

from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.names.finegrained import parse_annotation
from namerec_core.names.labelling import LabelledText
from namerec_core.training.corpora.files import read_files


def read_labelled_pages(path: Path) -> list[LabelledText]:
    """Every `<id>.txt` that has an `<id>.json` beside it, in a folder or a tar archive."""
    files = dict(read_files(path, ".txt", ".json"))
    pages = []
    for name in sorted(name for name in files if name.endswith(".json")):
        text_name = name.removesuffix(".json") + ".txt"
        if text_name not in files:
            raise UsageError(f"{name}: its text, {Path(text_name).name}, is missing")
        try:
            pages.append(parse_annotation(_text(files[text_name]), files[name]))
        except ValueError as error:
            raise UsageError(f"{name}: {error}") from error
    if not pages:
        raise UsageError(f"{path}: no labelled pages; each needs an <id>.txt and an <id>.json")
    return pages


def read_page_texts(path: Path) -> list[str]:
    return [_text(content) for _, content in sorted(read_files(path, ".txt"))]


def _text(content: bytes) -> str:
    """Offsets count a line end as one character, however an editor has saved it since."""
    return content.decode("utf-8-sig").replace("\r\n", "\n")
