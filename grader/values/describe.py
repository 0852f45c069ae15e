"""Puts values, and the way that two of them differ, into a student's words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.details import Detail, Message, Mismatch, TableDiff
from grader.values.diagnosis import diagnose_numbers
from grader.values.entry import Difference
from grader.values.table import type_of

_SHOWN_ITEMS = 96


def show(value: Any, digits: int | None = 6) -> str:
    """A short rendering. With `digits=None` it is exact, so that it can be pasted back."""
    return Writer(digits).show(value)


def diagnose(difference: Difference, *, secret: bool = False) -> str:
    """One sentence on what is off, or "". With `secret`, it gives away no expected number."""
    if difference.returned is None and not difference.name:
        advice = "" if secret else " Is a `return` missing?"
        return f"{difference.subject} is None.{advice}"
    if fault := difference.secret_fault if secret else difference.fault:
        return f"{difference.subject} {fault}"
    return diagnose_numbers(difference, secret) if type(difference.expected) is np.ndarray else ""


def outline(value: Any) -> str:
    return type_of(value).outline(value)


def own_rows_of(difference: Difference) -> TableDiff | None:
    """The student's rows that are wrong, without the expected ones."""
    if difference.rows is None:
        return None
    own = [replace(row, expected=None) for row in difference.rows.rows if row.returned]
    return replace(difference.rows, rows=tuple(own)) if own else None


def contrast(
    returned: Any, expected: Any, difference: Difference, label: str = "returned"
) -> list[Detail]:
    """Two values side by side, or the rows in which they differ, and what is off."""
    sentence = diagnose(difference)
    remarks = [Message(sentence)] if sentence else []
    if difference.rows:
        return [*remarks, difference.rows]
    if difference.name:  # A figure has no text to put side by side.
        return [*remarks]
    if isinstance(returned, dict) and difference.path:  # Only the entry that is off.
        keys = [key for key in expected if difference.path.startswith(f"[{key!r}]")]
        returned, expected = ({key: side[key] for key in keys} for side in (returned, expected))
    return [Mismatch(show(returned), show(expected), label), *remarks]


class Writer:
    """Shows one value, within one allowance of items. The table's entries call it for parts."""

    def __init__(self, digits: int | None) -> None:
        self.digits = digits
        self._items_left = _SHOWN_ITEMS

    def show(self, value: Any) -> str:
        entry = type_of(value)
        return entry.show(entry.record(value), self)

    def items(self, items: Iterable[Any]) -> str:
        return self.labelled(("", item) for item in items)

    def labelled(self, items: Iterable[tuple[str, Any]]) -> str:
        """Each item after its label, with commas between, for as long as the allowance lasts."""
        parts = []
        for label, item in items:
            if self._items_left < 0:
                parts.append("...")
                break
            self._items_left -= 1
            parts.append(label + self.show(item))
        return ", ".join(parts)
