import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from namerec_core.names.name import Name

NAME_COLUMNS = ("text", "first_name", "middle_name", "last_name", "confidence")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip())


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_parts(name: "Name | None") -> str:
    """`Doe/Last J./First(i)`."""
    if name is None:
        return "-"
    return " ".join(f"{word.text}/{word.part}{'(i)' * (word.size == 'Initial')}" for word in name.words) or name.text


def inert(text: str) -> str:
    """Crawled text must not reach a terminal as control codes."""
    return "".join(character if character.isprintable() else " " for character in text)


def _cell(value: object) -> str:
    return inert(f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value))


def _width(text: str) -> int:
    """A Chinese character takes two columns of a terminal, and a combining accent none."""
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else not unicodedata.combining(one) for one in text)
