"""A table as plain data, and the form in which its cells are compared."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from grader.values.arrays import ArrayHolder, as_array
from grader.values.entry import counted, written
from grader.values.types.numeric import as_python_times
from grader.values.types.records import Record
from grader.values.types.times import Span, count_key, time_key

MAX_ROWS = 1_000_000
MAX_COLUMNS = 10_000
_SAMPLE = 20

# Each cell has a key, which is a string. That of anything but text starts with this mark.
_NOT_TEXT = "\0"
NUMBER = f"{_NOT_TEXT}number"  # The key of every number, since numbers have a tolerance.
OBJECT = f"{_NOT_TEXT}object"


@dataclass(frozen=True, eq=False)
class Column:
    name: Any
    # Numbers or times. With `choices`, each cell's place among those, or -1 where it is missing.
    values: np.ndarray
    choices: list[Any] | None = None
    missing: np.ndarray | None = None  # For numbers that have their own mark for it.
    zone: str = ""  # The times are then in UTC.
    dtype: str = ""  # Such as "category", where the library needs it to rebuild the column.

    @classmethod
    def of(cls, name: Any, cells: Sequence[Any], dtype: str = "") -> "Column":
        """From Python's values, with None for a missing one."""
        places: dict[str, int] = {}
        if all(type(cell) is str or cell is None for cell in cells):
            codes = [-1 if cell is None else places.setdefault(cell, len(places)) for cell in cells]
            return cls(name, np.array(codes, np.int32), list(places), dtype=dtype)
        return cls(name, np.arange(len(cells), dtype=np.int32), list(cells), dtype=dtype)

    @property
    def time_kind(self) -> str:
        """Empty unless the column is an array of times."""
        if self.values.dtype.kind == "M":
            return "zoned" if self.zone else "naive"
        return "duration" if self.values.dtype.kind == "m" else ""

    @property
    def microseconds(self) -> np.ndarray:
        return self.values.astype(f"{self.values.dtype.kind}8[us]").view("i8")

    @cached_property
    def _is_text(self) -> bool:
        return self.choices is not None and set(map(type, self.choices)) <= {str}

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """NaN where a cell is not a number. None if no cell can be one."""
        if self.choices is not None:
            if self._is_text or not any(map(_is_number, self.choices)):
                return None
            numbers = as_array([c if _is_number(c) else np.nan for c in self.choices])
            if numbers is None or (self.values >= 0).all():
                return None if numbers is None else numbers[self.values]
            return np.where(self.values < 0, np.nan, numbers[self.values])
        if self.time_kind:
            return None
        if self.missing is None or not self.missing.any():
            return self.values
        return np.where(self.missing, np.nan, self.values)

    @cached_property
    def keyed(self) -> tuple[np.ndarray, list[str]]:
        """Each cell's place among the keys, or -1 where it is missing; and the keys."""
        if self.choices is not None and self._is_text:
            return self.values, self.choices
        if self.choices is not None:
            keys = [NUMBER if _is_number(each) else key_of(each) for each in self.choices]
            is_missing = np.array([*(_is_missing(each) for each in self.choices), True])
            return np.where(is_missing[self.values], -1, self.values), keys
        if self.numbers is not None:
            return np.where(np.isnan(self.numbers), -1, 0), [NUMBER]
        counts, places = np.unique(self.microseconds, return_inverse=True)
        return np.where(np.isnat(self.values), -1, places), self._time_keys(counts)

    def _time_keys(self, counts: np.ndarray) -> list[str]:
        return [_NOT_TEXT + count_key(self.time_kind, count) for count in counts.tolist()]

    @cached_property
    def sample(self) -> list[str]:
        """The first few keys in alphabetical order, leaving out numbers, capitals and padding."""
        if self.time_kind:
            counts = np.sort(self.microseconds[~np.isnat(self.values)])
            return self._time_keys(counts[np.diff(counts, prepend=counts[:1] - 1) != 0][:_SAMPLE])
        places, keys = self.keyed
        used = np.flatnonzero(np.bincount(places + 1)[1:]).tolist()
        return heapq.nsmallest(_SAMPLE, {keys[at].casefold().strip() for at in used} - {NUMBER})

    def cells(self, rows: Any = slice(None)) -> list[Any]:
        """As Python's values, with None for a missing one."""
        values = self.values[rows]
        if self.choices is not None:
            return [None if code < 0 else self.choices[code] for code in values.tolist()]
        cells: list[Any] = as_python_times(values) if self.time_kind else values.tolist()
        if self.missing is not None:
            return [None if gone else c for c, gone in zip(cells, self.missing[rows], strict=True)]
        return cells


@dataclass(frozen=True, eq=False)
class Table(ArrayHolder):
    library: str
    is_series: bool
    length: int
    index: tuple[Column, ...]  # Empty where the rows are simply numbered from 0.
    columns: tuple[Column, ...]
    column_levels: tuple[Any, ...] = ()  # The names of the levels of the columns' labels.

    @property
    def outline(self) -> str:
        rows = counted(self.length, "row")
        if self.is_series:
            return f"a Series of {rows}"
        return f"a DataFrame of {rows} and {counted(len(self.columns), 'column')}"

    def to_array(self) -> np.ndarray:
        if all(each.numbers is not None and not each.sample for each in self.columns):
            arrays = [each.numbers for each in self.columns]
        else:
            arrays = [np.fromiter(each.cells(), object, self.length) for each in self.columns]
        array = np.array(arrays).reshape(len(self.columns), self.length).T
        return array[:, 0] if self.is_series else array


def key_of(value: Any) -> str:
    """Equal for labels or cells that are the same, whichever types hold them."""
    if isinstance(value, str):
        return value
    if isinstance(value, np.ndarray):
        return key_of(value.tolist())
    if _is_missing(value):
        return _NOT_TEXT
    if isinstance(value, int):
        return _NOT_TEXT + (str(int(value)) if value.bit_length() < 1000 else hex(value))
    if _is_number(value) and (number := as_array(value)) is not None:
        return (
            key_of(int(number))
            if float(number).is_integer()
            else f"{_NOT_TEXT}{float(number):.10g}"
        )
    if isinstance(value, date | time | timedelta):
        return _NOT_TEXT + time_key(value)
    if isinstance(value, Span | Record | bytes | complex | np.dtype):
        return _NOT_TEXT + written(value, str)
    if isinstance(value, list | tuple | set | frozenset | dict):
        keys = [key_of(item) for item in (value.items() if isinstance(value, dict) else value)]
        in_order = keys if isinstance(value, list | tuple) else sorted(keys)
        # Each key follows its length, so that two lists cannot run together into one text.
        return _NOT_TEXT + "[" + "".join(f"{len(key)}:{key}" for key in in_order)
    return f"{OBJECT} {id(value)}"


def _is_number(value: Any) -> bool:
    return type(value) is not str and isinstance(value, Real | Decimal | np.bool_)


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float | np.floating) and bool(np.isnan(value)))
