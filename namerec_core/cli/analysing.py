from argparse import Namespace

import duckdb

from namerec_core.analysis.query import fetched, open_tables
from namerec_core.analysis.tables import Tables
from namerec_core.cli.results import print_rows
from namerec_core.errors import UsageError


def query(arguments: Namespace) -> None:
    with open_tables(arguments.tables) as tables:
        try:
            if not tables.extract_statements(arguments.sql):
                raise UsageError("the query is empty; try 'SHOW TABLES'")
            columns = [column[0] for column in tables.execute(arguments.sql).description]
            print_rows(columns, fetched(tables), arguments.format)
        except duckdb.Error as error:
            has_no_table = isinstance(error, duckdb.CatalogException) and "Table with name" in str(error)
            hint = f"\nThe tables are {', '.join(Tables(arguments.tables).names)}" if has_no_table else ""
            raise UsageError(f"{error}{hint}") from error


def report(arguments: Namespace) -> None:
    from namerec_core.analysis.report.gathering import Limits
    from namerec_core.analysis.report.page import report

    if arguments.full_pages < 1:
        raise UsageError(f"--full-pages is {arguments.full_pages}; give 1 or more")
    page = report(arguments.tables, Limits(full_pages=arguments.full_pages))
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    arguments.out.write_text(page, "utf-8", "replace")
    print(f"report: wrote {arguments.out}")
