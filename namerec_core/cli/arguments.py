from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from namerec_core.pipeline.settings import Settings, load_settings

_SETTINGS = {field.name: field for field in fields(Settings)}
_MODEL = ("model", "device", "precision", "token_budget", "batch_tokens")
_LIMITS = ("max_page_bytes", "max_tags", "max_nesting")
_INGEST = ("base_url", *_LIMITS, "split_mb", "ingest_slice_mb", "max_reject_rate")
_EXTRACT = (*_MODEL, "extract_slice_mb", "max_reject_rate")
_GRAPH = ("corrections",)


class _PrintVersion(Action):
    """argparse's own needs the version beforehand, and looking it up would slow every command."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"namerec {version('namerec')}")
        parser.exit()


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(prog="namerec", description="Turn crawled academic web pages into tables of person names.")
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = partial(_add_command, commands)

    run = command("stages:run", "ingest a crawl, extract its names and build the graph", _EXTRACT + _INGEST + _GRAPH)
    run.add_argument("--no-graph", action="store_true", help="stop after extract")
    for sub in (run, command("stages:ingest", "read a crawl into the table of pages", _INGEST)):
        sub.add_argument("inputs", nargs="*", metavar="INPUT", help="a folder, file or glob, local or by URI")
        sub.add_argument("--out", dest="tables", required=True, metavar="TABLES", help="the folder of the tables")
        sub.add_argument("--list", type=Path, metavar="FILE", help="more inputs, one a line")

    sub = command("stages:extract", "find the names and citations on pages that are new or have changed", _EXTRACT)
    sub.add_argument("tables", metavar="TABLES")

    sub = command("stages:graph", "find owners, people, works and collaborations", _GRAPH)
    sub.add_argument("tables", metavar="TABLES")

    sub = command("linking:link", "store your list of known people and match it with the people found, without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("known", type=Path, metavar="LIST", help="CSV, .xlsx or Parquet, with an id and a name a row")
    sub.add_argument("--sheet", metavar="NAME", help="where a workbook has several lists")
    columns = sub.add_argument_group("columns, where the header does not tell")
    for role in ("id", "name", "first-name", "middle-name", "last-name", "homepage", "orcid", "affiliation"):
        columns.add_argument(f"--{role}-column", metavar="HEADING")

    sub = command("analysing:query", "run SQL on the tables, without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("sql", metavar="SQL", help="in DuckDB's dialect; try 'SHOW TABLES' or 'DESCRIBE mentions'")
    sub.add_argument("--format", default="table", type=str.lower, choices=("table", "csv", "json"))

    sub = command("analysing:report", "write one HTML file in which to check and correct a crawl, without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("--out", required=True, type=Path, metavar="FILE")
    sub.add_argument("--full-pages", type=int, default=20_000, metavar="N", help="for so many people (default: 20000)")

    sub = command("changes:changes", "list the people, works and facts that came, went, merged or split; without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("--since", metavar="RUN_OR_DATE", help="after that run, or from then on (default: the last run's)")
    sub.add_argument("--format", default="table", type=str.lower, choices=("table", "csv", "json"))

    sub = command("exporting:export", "write the graph, or a table, for other tools; without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument(
        "--format", required=True, type=str.lower, choices=("graphml", "neo4j", "jsonld", "csv", "parquet")
    )
    sub.add_argument("--out", required=True, type=Path, metavar="PATH", help="a file; for neo4j, a folder")
    sub.add_argument("--table", metavar="TABLE", help="for csv and parquet (default: people)")
    only = sub.add_argument_group("filters").add_argument
    only("--min-confidence", type=float, metavar="P", help="only people, works, facts and links at least this sure")
    only("--from-year", type=int, metavar="YEAR", help="only works of this year or later, and the edges that they give")
    only("--to-year", type=int, metavar="YEAR", help="only works of this year or earlier")
    only("--site", dest="sites", action="append", default=[], metavar="SITE", help="only this site or host; repeatable")
    only("--linked", action="store_true", help="only the people linked to your list, and their works")
    only("--no-isolated", action="store_true", help="leave out the people and works that have no edge")

    sub = command("stages:forget", "erase pages from the tables and their history, and keep them out of later runs")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("urls", nargs="*", metavar="URL")
    sub.add_argument("--list", type=Path, metavar="FILE", help="more URLs, one a line")

    sub = command("stages:compact", "join the tables' small files and delete those no longer needed")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("--keep-hours", type=int, default=168, metavar="N", help="of table history (default: 168)")

    sub = command("doctoring:doctor", "check Java, Spark, Delta, the jars, the device and the output path", _MODEL)
    sub.add_argument("tables", nargs="?", default="tables", metavar="TABLES", help="where to write (default: tables)")

    sub = command("tagging:tag", "print the names in HTML or text files, without Spark", _MODEL + _LIMITS)
    sub.add_argument("files", nargs="+", metavar="FILE", help="a file, or - for standard input")
    output = sub.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print one line of JSON a file")
    sub.add_argument("--all", action="store_true", help="with --json, add each file's citations")
    output.add_argument("--html", type=Path, metavar="OUT", help="write the text with its names marked")

    _add_annotate(commands)

    sub = command("modelling:train", "train a model and write its bundle", ["device"])
    sub.add_argument("recipe", metavar="RECIPE", help="a TOML file, or the name of one in conf/recipes")
    sub.add_argument("--data", type=Path, default=Path(), metavar="FOLDER", help="where the recipe's paths start")
    sub.add_argument("--out", type=Path, metavar="FOLDER", help="for the bundle (default: trained/RECIPE)")

    sub = command("modelling:evaluate", "score a model on labelled pages", _MODEL)
    sub.add_argument("data", type=Path, metavar="DATA", help="FinegrainedName pages, or a file of CoNLL columns")
    sub.add_argument("--hops", type=int, metavar="N", help="run an IsBERT model with this many hops")
    sub.add_argument("--errors", type=int, default=10, metavar="N", help="list this many in context (default: 10)")
    sub.add_argument("--against", metavar="MODEL", help="compare with this model, by McNemar's test")

    return parser.parse_args(argv)


def settings_from(arguments: Namespace) -> Settings:
    flags = {name: value for name, value in vars(arguments).items() if name in _SETTINGS}
    return load_settings(arguments.config, flags)


def _add_annotate(commands: Any) -> None:
    summary = "label your own pages, to train on or to evaluate with"
    tools = commands.add_parser("annotate", help=summary, description=summary)
    tool = partial(_add_command, tools.add_subparsers(title="tools", metavar="TOOL", required=True))

    def page_tool(handler: str, summary: str) -> ArgumentParser:
        sub = tool(handler, summary)
        sub.add_argument("page", type=Path, metavar="PAGE", help="its .txt or its .json")
        return sub

    sub = tool("annotating:pre_label", "write each file's text and the model's names, to correct", _MODEL + _LIMITS)
    sub.add_argument("files", nargs="+", metavar="FILE", help="HTML or text")
    sub.add_argument("--out", required=True, type=Path, metavar="FOLDER", help="labels that are there are kept")

    page_tool("annotating:mask", "print the text with ANNOTATED for each name, to find those missed")
    page_tool("annotating:index", "print where a name stands").add_argument("name", metavar="NAME")

    sub = page_tool("annotating:group_label", "give names one form, wherever they stand")
    sub.add_argument("names", nargs="+", metavar="NAME")
    sub.add_argument("--form", required=True, help="'Begin_Last_Full End_First_Initial', or 'last first_initial'")

    sub = page_tool("annotating:unlabel", "remove the labels of what is no name")
    sub.add_argument("names", nargs="+", metavar="NAME")
    sub.add_argument("--at", type=int, metavar="START", help="only at this place")

    sub = tool("annotating:validate", "check labels against their texts and the scheme")
    sub.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a page, or a folder of them")

    sub = tool("annotating:compare", "list where two sets of labels disagree, with Cohen's kappa")
    for side in ("first", "second"):
        sub.add_argument(side, type=Path, metavar=side.upper(), help="a page, or a folder of them")


def _add_command(commands: Any, handler: str, summary: str, settings: Sequence[str] = ()) -> ArgumentParser:
    """`handler` is a module of this package and a function in it, whose name the command has."""
    name = handler.split(":")[1].replace("_", "-")
    sub: ArgumentParser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    sub.set_defaults(handler=handler, config=None)
    if settings:
        _add_settings(sub, settings)
    if handler.startswith(("stages", "linking")):
        sub.add_argument("--verbose", action="store_true", help="show Spark's log, and tracebacks")
    return sub


def _add_settings(parser: ArgumentParser, names: Iterable[str]) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--config", type=Path, metavar="FILE", help="settings in TOML, like conf/pipeline.toml")
    for name in dict.fromkeys(names):
        field = _SETTINGS[name]
        group.add_argument(
            f"--{name.replace('_', '-')}",
            default=SUPPRESS,
            metavar=name.split("_")[-1].upper() if field.type is str else "N",
            help=f"{field.metadata['description']} (default: {'none' if field.default == '' else field.default})",
        )
