"""Walks through the parts of a value, down to its arrays and its other leaves."""

from collections.abc import Iterator
from typing import Any

from grader.values.arrays import largest_in
from grader.values.entry import Numbers, ValueType
from grader.values.table import type_of


def walk(value: Any, path: str = "") -> Iterator[tuple[str, ValueType, Any]]:
    """The value and all its parts, each with its path and its type. An array is one part."""
    entry = type_of(value)
    value = entry.record(value)
    yield path, entry, value
    for step, part in entry.parts(value) or ():
        yield from walk(part, path + step)


def arrays_in(value: Any) -> Iterator[tuple[str, Numbers]]:
    for path, entry, part in walk(value):
        if (numbers := entry.numbers(part)) is not None:
            yield path, numbers


def largest(value: Any) -> float:
    """The largest finite magnitude anywhere in the value."""
    return max((largest_in(numbers.array) for _, numbers in arrays_in(value)), default=0.0)


def size(value: Any) -> int:
    """How many numbers and other leaves it holds."""
    total = 0
    for _, entry, part in walk(value):
        if (numbers := entry.numbers(part)) is not None:
            total += numbers.array.size
        elif entry.parts(part) is None:
            total += 1
    return total


def rules(value: Any) -> list[str]:
    """What the student's notebook says of the types in this value of the solution's."""
    found: dict[str, str] = {}
    for path, entry, part in walk(value):
        # A figure's own rule stands for the tables inside it.
        if (rule := entry.rule(part)) and not path.startswith(tuple(found)):
            found[path] = rule
    return list(dict.fromkeys(found.values()))


def unfit(value: Any) -> str:
    """Why an answer cannot be compared with this value of the solution's, or "" if it can."""
    return next(filter(None, (entry.unfit(part) for _, entry, part in walk(value))), "")
