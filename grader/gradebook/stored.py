"""Writes and reads the JSON in the gradebook's columns, each with the number of its format.

The names of a stored struct's fields are part of the format, so renaming one needs a migration.
"""

import functools
import sqlite3
from typing import Any, Generic, TypeVar

import msgspec

from grader.gradebook.schema import FORMAT

Value = TypeVar("Value")


class _Stored(msgspec.Struct, Generic[Value]):
    format: int
    value: Value


def encode(value: object) -> str:
    return msgspec.json.encode(_Stored(FORMAT, value)).decode()


def decode(text: str, kind: type[Value]) -> Value:
    try:
        stored: _Stored[Value] = _decoder(kind).decode(text)  # type: ignore[arg-type]
    except msgspec.DecodeError as error:
        raise sqlite3.DataError(f"a record is damaged ({error})") from None
    if stored.format != FORMAT:
        raise sqlite3.DataError(f"a record has the format {stored.format}, not {FORMAT}")
    return stored.value


@functools.cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(_Stored[kind])
