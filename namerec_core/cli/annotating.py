import sys
from argparse import Namespace
from pathlib import Path

from namerec_core.annotation import checking, editing
from namerec_core.annotation.files import PageFiles, labelled_pages, store_new
from namerec_core.cli.printing import inert, plural, print_table, with_parts
from namerec_core.cli.tagging import tagged_files
from namerec_core.errors import UsageError
from namerec_core.names.labelling import LabelledText
from namerec_core.names.matching import differences
from namerec_core.names.name import Name, context


def pre_label(arguments: Namespace) -> int:
    n_done = 0
    for file in tagged_files(arguments):
        files, is_new = store_new(file.page, arguments.out, Path(file.source).stem.strip("-") or "page")
        outcome = plural(len(file.names), "name") if is_new else "is there already, and was kept"
        print(inert(f"{files.label_file}: {outcome}"))
        n_done += 1
    return int(n_done < len(arguments.files))


def index(arguments: Namespace) -> None:
    page = PageFiles.at(arguments.page).read()
    forms = {(name.start_char, name.end_char): name.form for name in page.names}
    places = editing.index(page.text, arguments.name)
    rows = ((*place, forms.get(place), context(page.text, Name("", *place, ()), 30)) for place in places)
    print_table(("start", "end", "form", "context"), rows)


def group_label(arguments: Namespace) -> None:
    files = PageFiles.at(arguments.page)
    print(f"{files.label_file}: {plural(editing.group_label(files, arguments.names, arguments.form), 'name')} labelled")


def unlabel(arguments: Namespace) -> None:
    files = PageFiles.at(arguments.page)
    print(f"{files.label_file}: {plural(editing.unlabel(files, arguments.names, arguments.at), 'label')} removed")


def mask(arguments: Namespace) -> None:
    for line in editing.mask(PageFiles.at(arguments.page).read()).split("\n"):
        print(inert(line))


def validate(arguments: Namespace) -> int:
    pages = [files for path in arguments.paths for files in labelled_pages(path)]
    problems = [f"{files.label_file}: {problem}" for files in pages for problem in checking.problems(files)]
    print(*map(inert, problems), f"{plural(len(pages), 'page')}, {plural(len(problems), 'problem')}", sep="\n")
    return int(bool(problems))


def compare(arguments: Namespace) -> None:
    pairs = _paired(arguments.first, arguments.second)
    rows = [
        (page, one.name.start_char, with_parts(one.first), with_parts(one.second), context(a.text, one.name, 20))
        for page, (a, b) in pairs.items()
        for one in differences(a.text, a.names, b.names)
    ]
    if rows:
        print_table(("page", "start", "first", "second", "context"), rows)
        print()
    names, forms = ("undefined" if x is None else f"{x:.3f}" for x in checking.agreement([*pairs.values()]))
    print(f"{plural(len(pairs), 'page')}, {plural(len(rows), 'disagreement')}")
    print(f"Cohen's kappa: {names} for names, {forms} for forms")


def _paired(first: Path, second: Path) -> dict[str, tuple[LabelledText, LabelledText]]:
    ours, theirs = (
        {
            str(files.folder.relative_to(path) / files.id) if path.is_dir() else files.id: files
            for files in labelled_pages(path)
        }
        for path in (first, second)
    )
    if not (first.is_dir() or second.is_dir()):
        theirs = dict(zip(ours, theirs.values(), strict=True))
    if not (shared := sorted(ours.keys() & theirs.keys())):
        raise UsageError(f"{first} and {second} have no page of the same name")
    if n_alone := len(ours.keys() ^ theirs.keys()):
        print(f"namerec: left out {plural(n_alone, 'page')} that only one side has", file=sys.stderr)
    pairs = {page: (ours[page].read(), theirs[page].read()) for page in shared}
    for page, (a, b) in pairs.items():
        if a.text != b.text:
            raise UsageError(f"{ours[page].text_file} and {theirs[page].text_file} are not the same text")
    return pairs
