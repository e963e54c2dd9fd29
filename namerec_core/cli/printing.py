from collections.abc import Iterable, Sequence

NAME_COLUMNS = ("text", "first_name", "middle_name", "last_name", "confidence")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _cell(value: object) -> str:
    """Crawled text must not reach a terminal as control codes."""
    text = f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)
    return "".join(character if character.isprintable() else " " for character in text)
