"""TOML files -> checked dataclasses, for recipes and pipeline settings."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from namerec_core.errors import UsageError

T = TypeVar("T")

_PACKAGE = Path(__file__).parents[1]


def project_folder(name: str) -> Path:
    """`conf/` or `schemas/`: inside the package once installed, beside it in a checkout."""
    return _PACKAGE / name if (_PACKAGE / name).is_dir() else _PACKAGE.parent / name


def read_text(path: Path) -> str:
    """A file that a user wrote, with or without a byte order mark."""
    from w3lib.encoding import html_to_unicode

    try:
        return html_to_unicode("charset=utf-8", path.read_bytes())[1]
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(read_text(path).splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from error


def checked(kind: type[T], values: dict[str, Any], *, source: object) -> T:
    try:
        return TypeAdapter(kind).validate_python(values)
    except ValidationError as error:
        problem = error.errors()[0]
        key = ".".join(map(str, problem["loc"])) or "as a whole"
        is_unknown = problem["type"] in ("unexpected_keyword_argument", "extra_forbidden")
        raise UsageError(f"{source}: {key}: {'unknown key' if is_unknown else problem['msg']}") from error
