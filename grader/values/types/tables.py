"""The frames and series of pandas and Polars. `grader.values.tables` does the work."""

from __future__ import annotations

import importlib
import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.values.entry import Difference, Unsendable, ValueType, is_library_class
from grader.values.tables import libraries, matching
from grader.values.tables.record import MAX_COLUMNS, MAX_ROWS, OBJECT, Column, Table, key_of

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

_SHOWN_CELLS = 48


class Tables(ValueType):
    tag = 24

    def claims(self, cls: type) -> bool:
        return (
            cls is Table
            or is_library_class(cls, "pandas", "DataFrame", "Series")
            or is_library_class(cls, "polars", "DataFrame", "Series", "LazyFrame")
        )

    def record(self, value: Any) -> Table:
        if isinstance(value, Table):
            return value
        is_pandas = is_library_class(type(value), "pandas", "DataFrame", "Series")
        return libraries.from_pandas(value) if is_pandas else libraries.from_polars(value)

    def pack(self, value: Any, packer: Packer) -> Any:
        table = self.record(value)
        if table.length > MAX_ROWS or len(table.columns) > MAX_COLUMNS:
            raise Unsendable(
                f"{table.outline} is too large: the limit is {MAX_ROWS:,} rows "
                f"and {MAX_COLUMNS:,} columns"
            )
        try:
            index = [_packed_column(level, packer) for level in table.index]
            columns = [_packed_column(column, packer) for column in table.columns]
        except Unsendable as error:
            raise Unsendable(f"{table.outline} cannot be sent: {error}") from None
        levels = packer.items(table.column_levels)
        return [self.tag, table.library, table.is_series, table.length, index, columns, levels]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        library, is_series, length, index, columns, levels = parts
        is_sized = type(length) is int and 0 <= length <= MAX_ROWS and len(columns) <= MAX_COLUMNS
        if library not in ("pandas", "polars") or not is_sized or (is_series and len(columns) != 1):
            raise ValueError("a bad table")
        # A table with no columns has sent nothing for its rows, so they are charged here.
        unpacker.spend(3 * (1 + len(index) + len(columns)) + (0 if columns else length // 100))
        table = Table(
            library,
            bool(is_series),
            length,
            tuple(_unpacked_column(level, length, unpacker) for level in index),
            tuple(_unpacked_column(column, length, unpacker) for column in columns),
            tuple(unpacker.value(level) for level in levels),
        )
        if not unpacker.live:
            return table
        if library == "pandas":
            return libraries.to_pandas(table)
        for column in table.columns:  # Polars makes a copy of a choice for each cell.
            places, keys = column.keyed
            unpacker.spend(int(np.array([*map(len, keys), 0])[places].sum()) // 5000)
        return libraries.to_polars(table)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if difference := matching.difference(returned, expected, comparer, path):
            yield difference

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        """Each column's numbers, and a few of its words."""
        for column in _in_order_of_name(value.columns):
            path = matching.column_path(value, column)
            if column.numbers is not None:
                yield path, column.numbers
            yield from ((path, word) for word in column.sample)

    def ignores_order(self, value: Any, ordered: bool) -> bool:
        return not ordered

    def outline(self, value: Any) -> str:
        return str(value.outline)

    def rule(self, value: Any) -> str:
        if value.is_series and value.library == "polars":
            return ""
        if value.index or value.is_series:
            return "A table is matched by its labels, so the index counts."
        return "A table's columns are matched by name."

    def unfit(self, value: Any) -> str:
        for column in (*value.index, *value.columns):
            if column.choices and any(OBJECT in key for key in column.keyed[1]):
                return f"the column {column.name!r} holds objects that cannot be compared"
        return ""

    def show(self, value: Any, writer: Writer) -> str:
        if value.length * (len(value.columns) + len(value.index)) > _SHOWN_CELLS:
            return f"<{value.outline.removeprefix('a ')}>"
        if value.is_series:
            text = f"Series({writer.show(value.columns[0].cells())}"
        else:
            columns = ((f"{writer.show(each.name)}: ", each.cells()) for each in value.columns)
            text = f"DataFrame({{{writer.labelled(columns)}}}"
        levels = [level.cells() for level in value.index]
        if levels:
            labels = levels[0] if len(levels) == 1 else list(zip(*levels, strict=True))
            text += f", index={writer.show(labels)}"
        return text + ")"

    def digest(self, value: Any, digester: Digester) -> bytes:
        columns = _in_order_of_name(value.columns)
        names = [] if value.is_series else [key_of(column.name) for column in columns]
        numbers = []
        codes = [np.arange(value.length) if digester.ordered else np.zeros(value.length, int)]
        if len(columns) == 1:
            columns += value.index or [Column(None, np.arange(value.length))]
        else:  # The numbers that filtering leaves on the rows are no part of a mistake.
            columns += [each for each in value.index if each.name or each.numbers is None]
        for column in columns:
            if column.numbers is not None:
                numbers.append(column.numbers)
            if column.time_kind:
                codes.append(column.microseconds)
            elif column.sample:
                places, keys = column.keyed
                codes.append(np.array([*(zlib.crc32(key.encode()) for key in keys), 0])[places])
        return digester.items(names) + digester.unordered(numbers, codes)


class PandasArrays(ValueType):
    """An Index, or what `unique()` returns. It is compared as a list."""

    tag = 25

    def claims(self, cls: type) -> bool:
        is_array = is_library_class(cls, "pandas.api.extensions", "ExtensionArray")
        return is_array or is_library_class(cls, "pandas", "Index")

    def pack(self, value: Any, packer: Packer) -> Any:
        is_index = is_library_class(type(value), "pandas", "Index")
        series = importlib.import_module("pandas").Series(
            value.to_flat_index() if is_index else value
        )
        return [self.tag, is_index, packer.tree(series)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        is_index, series = parts[0], unpacker.value(parts[1])
        if not unpacker.live:
            return series.columns[0].cells()
        return importlib.import_module("pandas").Index(series) if is_index else series.array

    def show(self, value: Any, writer: Writer) -> str:
        return writer.show(list(value[: _SHOWN_CELLS * 3]))


def _in_order_of_name(columns: tuple[Column, ...]) -> list[Column]:
    return sorted(columns, key=lambda column: key_of(column.name))


def _packed_column(column: Column, packer: Packer) -> list[Any]:
    name, values = packer.tree(column.name), packer.array(column.values)
    missing = None if column.missing is None else packer.array(column.missing)
    choices, text = column.choices, None
    if choices and all(type(choice) is str and "\0" not in choice for choice in choices):
        # Text goes with the arrays, which have far more room than the tree.
        encoded = "\0".join(choices).encode(errors="replace")
        choices, text = None, packer.array(np.frombuffer(encoded, np.uint8))
    listed = None if choices is None else packer.items(choices)
    return [name, values, missing, text, listed, column.zone, column.dtype]


def _unpacked_column(parts: list[Any], length: int, unpacker: Unpacker) -> Column:
    name, values, missing, text, choices, zone, dtype = parts
    name, values = unpacker.value(name), unpacker.array(*values)
    if missing is not None:
        missing = unpacker.array(*missing)
        if missing.shape != (length,) or missing.dtype != bool or values.dtype.kind not in "biuf":
            raise ValueError("a bad mask")
    if text is not None:
        choices = unpacker.array(*text).tobytes().decode().split("\0", MAX_ROWS)
    elif choices is not None:
        choices = [unpacker.value(choice) for choice in choices]
    if values.shape != (length,) or type(zone) is not str or type(dtype) is not str:
        raise ValueError("a bad column")
    if choices is not None:
        unpacker.spend(max(0, len(choices) - length) // 100)
        if values.dtype.kind != "i" or ((values < -1) | (values >= len(choices))).any():
            raise ValueError("a bad code")
    return Column(name, values, choices, missing, zone, dtype)
