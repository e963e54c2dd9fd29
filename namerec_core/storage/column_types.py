"""Columns as SQL writes them, such as `id string, years array<int>`, for Delta, Spark and Arrow alike."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import pyarrow as pa
from deltalake import Schema

_FULL_NAMES = {"int": "integer", "bigint": "long"}


def described(columns: str) -> dict[str, Any]:
    """In the JSON form that Delta's log and Spark share."""
    return _struct(iter(re.findall(r"\w+|[>,]", f"{columns}>")))


@cache
def arrow_schema(columns: str) -> pa.Schema:
    return pa.schema(Schema.from_json(json.dumps(described(columns))).to_arrow())


def _struct(words: Iterator[str]) -> dict[str, Any]:
    fields = []
    for name in words:
        fields.append({"name": name, "type": _type(words), "nullable": True, "metadata": {}})
        if next(words) == ">":
            break
    return {"type": "struct", "fields": fields}


def _type(words: Iterator[str]) -> str | dict[str, Any]:
    def closed() -> str | dict[str, Any]:
        inner, _ = _type(words), next(words)
        return inner

    match name := next(words):
        case "struct":
            return _struct(words)
        case "array":
            return {"type": name, "elementType": closed(), "containsNull": True}
        case "map":
            return {"type": name, "keyType": closed(), "valueType": closed(), "valueContainsNull": True}
    return _FULL_NAMES.get(name, name)
