"""Person names from academic web pages.

These names are the Python interface; the modules behind them may change. They are imported
on first use, because torch and Spark take seconds to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from namerec_core.analysis.family_tree import family_tree
    from namerec_core.analysis.marking import mark_names
    from namerec_core.analysis.query import open_tables
    from namerec_core.inference.recognizer import Recognizer
    from namerec_core.names.name import Name
    from namerec_core.pipeline.extract.recognition import extract_names

__all__ = ["Name", "Recognizer", "extract_names", "family_tree", "mark_names", "open_tables"]

_MODULES = {
    "Name": "names.name",
    "Recognizer": "inference.recognizer",
    "extract_names": "pipeline.extract.recognition",
    "family_tree": "analysis.family_tree",
    "mark_names": "analysis.marking",
    "open_tables": "analysis.query",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
