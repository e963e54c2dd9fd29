import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import NAME_COLUMNS, plural, print_table
from namerec_core.crawl.readers import read_page_file
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page
from namerec_core.document.urls import printable
from namerec_core.errors import NamerecError, UsageError
from namerec_core.inference.bundles import find_bundles
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import context
from namerec_core.storage.files import absolute, is_remote, open_file, stat


def tag(arguments: Namespace) -> int:
    if arguments.html:
        n_tagged = _write_html(arguments)
    else:
        n_tagged = 0
        for source, page in tagged_files(arguments):
            (_print_json if arguments.json else _print_names)(source, page)
            n_tagged += 1
    return int(n_tagged < len(arguments.files))


def tagged_files(arguments: Namespace) -> Iterator[tuple[str, LabelledText]]:
    """A file that cannot be read is reported, and the others are still tagged."""
    settings = settings_from(arguments)
    bundles = find_bundles(settings.model)
    for source in arguments.files:
        entry = stat(absolute(source))
        if source != "-" and (entry is None or entry.is_folder):
            raise UsageError(
                f"{source}: {'a folder; name its files, or use `namerec run`' if entry else 'no such file'}"
            )

    from namerec_core.inference.recognizer import Recognizer

    recognizer = Recognizer(bundles, settings.device, **settings.reading)
    pages, for_model = tee(_texts(arguments.files, settings.limits))
    for (source, text), reading in zip(pages, recognizer.read(text for _, text in for_model), strict=True):
        try:
            names = reading.names_or_raise(source)
        except NamerecError as error:
            print(f"namerec: {error}", file=sys.stderr)
        else:
            yield printable(source), LabelledText(text, names)


def _texts(sources: list[str], limits: Limits) -> Iterator[tuple[str, str]]:
    # On a terminal, the names themselves show the progress.
    for source in tqdm(sources, unit="file", delay=2, leave=False, disable=sys.stdout.isatty() or None):
        try:
            with _open(source) as file:
                yield source, parse_page(*read_page_file(source, file, limits), limits).text
        except UnreadableError as error:
            print(f"namerec: {source}: {error.detail}", file=sys.stderr)
        except OSError as error:
            print(f"namerec: {source}: {error.strerror or error}", file=sys.stderr)


def _open(source: str) -> BinaryIO:
    if source == "-":
        return sys.stdin.buffer
    return open_file(source) if is_remote(source) else Path(absolute(source)).open("rb")


def _write_html(arguments: Namespace) -> int:
    from namerec_core.analysis.marking import marked_document

    out: Path = arguments.html
    if out.resolve() in (Path(source).resolve() for source in arguments.files):
        raise UsageError(f"{out}: is an input, and --html would overwrite it")
    if pages := list(tagged_files(arguments)):
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(marked_document(pages), "utf-8", "replace")
        print(f"tag: wrote {out}, with {plural(sum(len(page.names) for _, page in pages), 'name')}")
    return len(pages)


def _print_json(source: str, page: LabelledText) -> None:
    rows = [name.as_dict() | {"context": context(page.text, name)} for name in page.names]
    print(json.dumps({"source": source, "names": rows}, ensure_ascii=False))


def _print_names(source: str, page: LabelledText) -> None:
    print(f"{source}: {plural(len(page.names), 'name')}")
    if page.names:
        print_table(NAME_COLUMNS, ([getattr(name, column) for column in NAME_COLUMNS] for name in page.names))
        print()
