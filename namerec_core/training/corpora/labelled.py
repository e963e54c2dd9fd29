from pathlib import Path

from namerec_core.errors import UsageError
from namerec_core.names.labelling import LabelledText
from namerec_core.training.corpora.characters import as_labelled_text, has_character_columns, read_character_columns
from namerec_core.training.corpora.citations import read_tagged_citations
from namerec_core.training.corpora.files import is_collection, read_files
from namerec_core.training.corpora.pages import read_labelled_pages
from namerec_core.training.corpora.prose import read_prose


def read_labelled(path: Path) -> list[LabelledText]:
    """FinegrainedName pages in a folder or a tar archive, or one file of CoNLL columns or UMass citations."""
    if is_collection(path):
        return read_labelled_pages(path)
    if has_character_columns(path):
        return [as_labelled_text(sentence) for sentence in read_character_columns(path)]
    [(_, content)] = read_files(path)
    try:
        texts = read_tagged_citations(path) if b"<person>" in content else read_prose(path)
    except (IndexError, UnicodeDecodeError):
        texts = []
    if not any(text.names for text in texts):
        raise UsageError(f"{path}: no labelled names; give FinegrainedName pages, or CoNLL columns in UTF-8")
    return texts
