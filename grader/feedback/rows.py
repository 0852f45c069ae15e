"""Arranges the differences of tables and texts in the same rows for every view."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from grader.details import TableDiff

DIFF_SIGNS = {"both": " ", "returned": "+", "expected": "-"}
DIFF_LEGEND = "+ only yours, - only expected"


class TableLine(NamedTuple):
    side: Literal["yours", "expected", "missing"]
    label: str
    cells: list[tuple[str, bool]]  # Each with whether it differs from the other side's.


def table_lines(table: TableDiff) -> Iterator[TableLine]:
    """Each of the student's rows, with the expected one under it."""
    for row in table.rows:
        if row.returned is not None:
            yield TableLine("yours", row.label, _compared(row.returned, row.expected))
        if row.expected is not None:
            side: Literal["missing", "expected"] = "missing" if row.returned is None else "expected"
            yield TableLine(side, row.label, _compared(row.expected, row.returned))


def more_rows(table: TableDiff) -> str:
    if table.more_rows == 1:
        return "1 more row differs."
    return f"{table.more_rows:,} more rows differ."


def _compared(cells: Sequence[str], others: Sequence[str] | None) -> list[tuple[str, bool]]:
    return [(cell, cell != other) for cell, other in zip(cells, others or cells, strict=False)]
