import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import tee
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tqdm import tqdm

from namerec_core.cli.arguments import settings_from
from namerec_core.cli.printing import NAME_COLUMNS, plural, print_table
from namerec_core.crawl.readers import read_page_file
from namerec_core.document.document import Document
from namerec_core.document.limits import Limits, UnreadableError
from namerec_core.document.parsing import parse_page
from namerec_core.errors import NamerecError, UsageError
from namerec_core.inference.bundles import find_bundles
from namerec_core.names.labelling import LabelledText
from namerec_core.names.name import Name, context
from namerec_core.storage.files import absolute, is_remote, open_file, printable, stat
from namerec_core.storage.schemas import Row


class TaggedFile(NamedTuple):
    source: str
    document: Document
    names: list[Name]
    title_names: Sequence[Name] = ()

    @property
    def page(self) -> LabelledText:
        return LabelledText(self.document.text, self.names)


def tag(arguments: Namespace) -> int:
    if arguments.all and not arguments.json:
        raise UsageError("--all: goes with --json")
    if arguments.html:
        n_tagged = _write_html(arguments)
    else:
        n_tagged = 0
        for file in tagged_files(arguments, with_titles=arguments.all):
            if arguments.json:
                _print_json(file, with_facts=arguments.all)
            else:
                _print_names(file.source, file.page)
            n_tagged += 1
    return int(n_tagged < len(arguments.files))


def tagged_files(arguments: Namespace, *, with_titles: bool = False) -> Iterator[TaggedFile]:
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

    recognizer = Recognizer(bundles, settings.device, **settings.inference_options)
    files, for_texts, for_titles = tee(_documents(arguments.files, settings.limits), 3)
    found = recognizer.attempt((one.text for _, one in for_texts), (one.title or "" for _, one in for_titles))
    for (source, document), recognition in zip(files, found, strict=True):
        try:
            names = recognition.names_or_raise(source)
        except NamerecError as error:
            print(f"namerec: {error}", file=sys.stderr)
        else:
            in_title = recognizer.title_names([document.title], [names])[0] if with_titles and document.title else []
            yield TaggedFile(printable(source), document, names, in_title)


def _documents(sources: list[str], limits: Limits) -> Iterator[tuple[str, Document]]:
    # On a terminal, the names themselves show the progress.
    for source in tqdm(sources, unit="file", delay=2, leave=False, disable=sys.stdout.isatty() or None):
        try:
            with _open(source) as file:
                yield source, parse_page(*read_page_file(source, file, limits), limits)[0]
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
    if pages := [(file.source, file.page) for file in tagged_files(arguments)]:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(marked_document(pages), "utf-8", "replace")
        print(f"tag: wrote {out}, with {plural(sum(len(page.names) for _, page in pages), 'name')}")
    return len(pages)


def _print_json(file: TaggedFile, *, with_facts: bool) -> None:
    names = [name.as_dict() | {"context": context(file.document.text, name)} for name in file.names]
    line = {"source": file.source, "names": names} | (_facts(file) if with_facts else {})
    print(json.dumps(line, ensure_ascii=False))


def _facts(file: TaggedFile) -> dict[str, list[Row]]:
    """Career facts are those of the people whom the text names."""
    from namerec_core.facts.careers.fact import fact_with_names
    from namerec_core.facts.careers.finding import careers_on
    from namerec_core.facts.citations.citation import citation_row
    from namerec_core.facts.finding import find_facts  # its patterns take a while to compile
    from namerec_core.facts.page import NamedPage

    page = NamedPage.of(file.source, file.document, file.names, file.title_names)
    facts = find_facts(file.source, page)
    return {
        "citations": [citation_row(citation, lambda mention: mention.text) for citation in facts.citations],
        "facts": [fact_with_names(fact) for fact in careers_on(page, facts) if fact.names_its_people],
    }


def _print_names(source: str, page: LabelledText) -> None:
    print(f"{source}: {plural(len(page.names), 'name')}")
    if page.names:
        print_table(NAME_COLUMNS, ([getattr(name, column) for column in NAME_COLUMNS] for name in page.names))
        print()
