"""Accuracy and calibration in other languages: python -m benchmarks.world DATA [--model MODEL]."""

import re
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from namerec_core.cli.printing import print_table
from namerec_core.evaluation.metrics import calibration, tally_pages
from namerec_core.inference.recognizer import Recognizer
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name
from namerec_core.names.scripts import CYRILLIC, HAN, HANGUL, KANA
from namerec_core.training.corpora.pages import named_pages
from namerec_core.training.corpora.world_prose import read_world_prose

# The languages of the pages, and the letters of the names that count.
_GROUPS = {
    "all": ("ja ko ru uk de fr es pt", "."),
    "Japanese script": ("ja", f"[{HAN}{KANA}]"),
    "Korean script": ("ko", f"[{HANGUL}]"),
    "Cyrillic": ("ru uk", f"[{CYRILLIC}]"),
    "de, fr, es, pt": ("de fr es pt", "."),
    **{language: (language, ".") for language in ("de", "fr", "es", "pt")},
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="auto")
    arguments = parser.parse_args()
    recognizer = Recognizer.load(arguments.model, precision="float32")

    pages = named_pages(arguments.data / "world-pages/dev.tar.gz")
    answers = list(zip(pages, recognizer.recognize(page.text for _, page in pages), strict=True))
    rows = []
    for group, (languages, letters) in _GROUPS.items():
        chosen = [(page, found) for (name, page), found in answers if name.partition("-")[0] in languages.split()]
        texts = [LabelledText(page.text, _with(letters, page.names)) for page, _ in chosen]
        rows.append(_row(f"pages: {group}", texts, [_with(letters, found) for _, found in chosen]))
    for corpus, texts in read_world_prose(arguments.data / "world-ner", held_out=True).items():
        rows.append(_row(f"prose: {corpus}", texts, recognizer.recognize(text.text for text in texts)))
    print_table(("data", "names", "name F1", "with parts", "calibration error"), rows)


def _with(letters: str, names: Sequence[Name]) -> list[Name]:
    return [name for name in names if re.search(letters, name.text)]


def _row(title: str, texts: Sequence[LabelledText], found: Sequence[Sequence[Name]]) -> tuple[object, ...]:
    tallies = tally_pages(texts, found)
    with_parts = tallies["parts"].f1 if "parts" in tallies else ""
    return title, tallies["name"].expected, tallies["name"].f1, with_parts, f"{calibration(texts, found).error:.3f}"


if __name__ == "__main__":
    main()
