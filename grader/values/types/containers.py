"""Lists, tuples, sets and dicts, whose items may be of any type."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, MappingView
from typing import TYPE_CHECKING, Any

from numpy import floating, ndarray

from grader.values.arrays import as_array
from grader.values.entry import Difference, ValueType

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

MAX_KEYS = 10_000  # Colliding keys make a set or a dict quadratic.


class Lists(ValueType):
    """Lists, tuples and arrays are interchangeable."""

    classes: tuple[type, ...] = (list,)
    tag = 0

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return [unpacker.value(part) for part in parts]

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if _is_one_array(expected) and (array := as_array(expected)) is not None:
            yield from comparer.numbers(returned, array, path)
        elif not _is_sequence(returned) or len(returned) != len(expected):
            yield Difference(path, returned, expected)
        else:
            for index, item in enumerate(expected):
                yield from comparer.compare(returned[index], item, f"{path}[{index}]")

    def diagnose(self, difference: Difference, secret: bool) -> str:
        if secret:
            return ""
        returned, expected = difference.returned, difference.expected
        has = f"has {len(returned)}" if _is_sequence(returned) else "does not"
        return f"{difference.subject} should have {len(expected)} items, but {has}."

    def show(self, value: Any, writer: Writer) -> str:
        return f"[{writer.items(value)}]"

    def digest(self, value: Any, digester: Digester) -> bytes:
        array = as_array(value)
        return digester.items(value) if array is None else digester.numbers(array)


class Tuples(Lists):
    classes = (tuple,)
    tag = 1

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return tuple(super().unpack(parts, unpacker))

    def show(self, value: Any, writer: Writer) -> str:
        return f"({writer.items(value)})"


class Iterators(ValueType):
    """They are run to their end, and arrive as lists."""

    classes = (Iterator, range, MappingView)

    def pack(self, value: Any, packer: Packer) -> Any:
        return [Lists.tag, *packer.items(value)]


class Sets(ValueType):
    """A list or an array of the same members, in any order, will do for a set."""

    classes = (set, frozenset)
    tag = 2

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return set(_keyed_items(parts, unpacker))

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if not _same_members(returned, expected, comparer, path):
            yield Difference(path, returned, expected)

    def show(self, value: Any, writer: Writer) -> str:
        return "{" + writer.items(sorted(value, key=repr)) + "}"

    def digest(self, value: Any, digester: Digester) -> bytes:
        return digester.of(sorted(value, key=repr))


class Dicts(ValueType):
    classes = (Mapping,)
    tag = 3

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items(value.items())]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        pairs = _keyed_items(parts, unpacker)
        if any(type(pair) is not tuple for pair in pairs):
            raise ValueError("a dict must hold pairs")
        return dict(pairs)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if not isinstance(returned, Mapping) or returned.keys() != expected.keys():
            yield Difference(path, returned, expected)
        else:
            for key, item in expected.items():
                yield from comparer.compare(returned[key], item, f"{path}[{key!r}]")

    def show(self, value: Any, writer: Writer) -> str:
        items = ((f"{writer.show(key)}: ", item) for key, item in value.items())
        return "{" + writer.labelled(items) + "}"

    def digest(self, value: Any, digester: Digester) -> bytes:
        return digester.items(sorted(value.items(), key=lambda item: repr(item[0])))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, ndarray) and value.ndim > 0)


def _is_one_array(items: list[Any] | tuple[Any, ...]) -> bool:
    """A list of one kind of number is an array. A mixed tuple keeps its integers exact."""
    kinds = {type(item) for item in items}
    if kinds == {list}:
        return all(map(_is_one_array, items))
    if kinds == {int}:
        return all(abs(item) < 2**53 for item in items)
    return kinds == {bool} or all(issubclass(kind, float | floating) for kind in kinds)


def _same_members(returned: Any, expected: set[Any], comparer: Comparer, path: str) -> bool:
    if isinstance(returned, ndarray):
        returned = returned.tolist()
    if not isinstance(returned, set | frozenset | list | tuple) or len(returned) != len(expected):
        return False
    try:
        members = sorted(tuple(item) if isinstance(item, list) else item for item in returned)
        return comparer.agree(members, sorted(expected), path)
    except (TypeError, ValueError):  # The members have no order.
        return isinstance(returned, set | frozenset) and returned == expected


def _keyed_items(parts: list[Any], unpacker: Unpacker) -> list[Any]:
    if len(parts) > MAX_KEYS:
        raise ValueError(f"more than {MAX_KEYS} keys")
    return [unpacker.value(part) for part in parts]
