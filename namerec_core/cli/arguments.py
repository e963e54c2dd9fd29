from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from namerec_core.settings import Settings, load_settings

_MODEL = ("model", "device", "precision", "token_budget", "batch_tokens")
_LIMITS = ("max_page_bytes", "max_tags", "max_nesting")
_INGEST = ("base_url", *_LIMITS, "split_mb", "ingest_slice_mb", "max_reject_rate")
_EXTRACT = (*_MODEL, "extract_slice_mb", "max_reject_rate")
_GRAPH = ("corrections",)


def parse_arguments(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(prog="namerec", description="Turn crawled academic web pages into tables of person names.")
    parser.add_argument("--version", action="version", version=f"namerec {version('namerec')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(handler: str, summary: str, settings: Iterable[str] = ()) -> ArgumentParser:
        sub = commands.add_parser(handler.split(":")[1], help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(handler=handler, config=None)
        if settings:
            _add_settings(sub, settings)
        if handler.startswith("stages"):
            sub.add_argument("--verbose", action="store_true", help="show Spark's log, and tracebacks")
        return sub

    run = command("stages:run", "ingest a crawl, extract its names and build the graph", _EXTRACT + _INGEST + _GRAPH)
    run.add_argument("--no-graph", action="store_true", help="stop after extract")
    for sub in (run, command("stages:ingest", "read a crawl into the table of pages", _INGEST)):
        sub.add_argument("inputs", nargs="*", metavar="INPUT", help="a folder, file or glob, local or by URI")
        sub.add_argument("--out", dest="tables", required=True, metavar="TABLES", help="the folder of the tables")
        sub.add_argument("--list", type=Path, metavar="FILE", help="more inputs, one a line")

    sub = command("stages:extract", "find the names on pages that have not been read yet", _EXTRACT)
    sub.add_argument("tables", metavar="TABLES")

    sub = command("stages:graph", "find owners, people, works and collaborations", _GRAPH)
    sub.add_argument("tables", metavar="TABLES")

    sub = command("stages:link", "match your list of known people with the people found")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("known", type=Path, metavar="KNOWN.csv", help="id, name, and any of homepage, orcid, affiliation")

    sub = command("exporting:export", "write the graph, or a table, for other tools; without Spark")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument(
        "--format", required=True, type=str.lower, choices=("graphml", "neo4j", "jsonld", "csv", "parquet")
    )
    sub.add_argument("--out", required=True, type=Path, metavar="PATH", help="a file; for neo4j, a folder")
    sub.add_argument("--table", metavar="TABLE", help="for csv and parquet (default: people)")

    sub = command("stages:forget", "remove pages from the tables, and keep them out of later runs")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("urls", nargs="*", metavar="URL")
    sub.add_argument("--list", type=Path, metavar="FILE", help="more URLs, one a line")

    sub = command("stages:compact", "join the tables' small files and delete those no longer needed")
    sub.add_argument("tables", metavar="TABLES")
    sub.add_argument("--keep-hours", type=int, default=168, metavar="N", help="of table history (default: 168)")

    sub = command("tagging:tag", "print the names in HTML or text files, without Spark", _MODEL + _LIMITS)
    sub.add_argument("files", nargs="+", metavar="FILE", help="a file, or - for standard input")
    sub.add_argument("--json", action="store_true", help="print one line of JSON a file")

    sub = command("modelling:train", "train a model and write its bundle", ["device"])
    sub.add_argument("recipe", metavar="RECIPE", help="a TOML file, or the name of one in conf/recipes")
    sub.add_argument("--data", type=Path, default=Path(), metavar="FOLDER", help="where the recipe's paths start")
    sub.add_argument("--out", type=Path, metavar="FOLDER", help="for the bundle (default: trained/RECIPE)")

    sub = command("modelling:evaluate", "score a model on labelled pages", _MODEL)
    sub.add_argument("data", type=Path, metavar="DATA", help="FinegrainedName pages, or a file of CoNLL columns")
    sub.add_argument("--hops", type=int, metavar="N", help="run an IsBERT model with this many hops")

    return parser.parse_args(argv)


def settings_from(arguments: Namespace) -> Settings:
    flags = {name: value for name, value in vars(arguments).items() if name in Settings.model_fields}
    return load_settings(arguments.config, flags)


def _add_settings(parser: ArgumentParser, names: Iterable[str]) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--config", type=Path, metavar="FILE", help="settings in TOML, like conf/pipeline.toml")
    for name in dict.fromkeys(names):
        field = Settings.model_fields[name]
        group.add_argument(
            f"--{name.replace('_', '-')}",
            default=SUPPRESS,
            metavar=name.split("_")[-1].upper() if field.annotation is str else "N",
            help=f"{field.description} (default: {'none' if field.default == '' else field.default})",
        )
