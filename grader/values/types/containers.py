"""Lists, tuples, sets and dicts, whose items may be of any type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, MappingView
from typing import TYPE_CHECKING, Any

from numpy import floating, ndarray

from grader.values.arrays import ArrayHolder, as_array
from grader.values.entry import (
    Difference,
    Numbers,
    Unsendable,
    ValueType,
    counted,
    shortened,
    written,
)

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

MAX_KEYS = 10_000  # Other than strings: numbers can be made to collide, which is quadratic.


_REAL = (int, float, bool)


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
        if (numbers := self.numbers(expected)) is not None:
            yield from comparer.numbers(returned, numbers, path)
            return
        items = _as_sequence(returned)
        if items is None or len(items) != len(expected):
            has = "does not" if items is None else f"has {len(items)}"
            fault = f"should have {counted(len(expected), 'item')}, but {has}."
            yield Difference(path, returned, expected, fault=fault)
            return
        for item, (step, wanted) in zip(items, self.parts(expected) or (), strict=True):
            yield from comparer.compare(item, wanted, path + step)

    def numbers(self, value: Any) -> Numbers | None:
        array = as_array(value) if _is_one_array(value) else None
        return None if array is None else Numbers(array)

    def parts(self, value: Any) -> Iterable[tuple[str, Any]] | None:
        if self.numbers(value) is not None:
            return None
        return ((f"[{index}]", item) for index, item in enumerate(value))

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
        return f"({writer.items(value)},)" if len(value) == 1 else f"({writer.items(value)})"


class Iterators(ValueType):
    """They are run to their end, and arrive as lists."""

    classes = (Iterator, range, MappingView)

    def pack(self, value: Any, packer: Packer) -> Any:
        if packer.only_looking and isinstance(value, Iterator):
            raise Unsendable("reading an iterator would use it up")
        return [Lists.tag, *packer.items(value)]


class Sets(ValueType):
    """A list or an array of the same members, in any order, will do for a set."""

    classes = (set, frozenset)
    tag = 2

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return set(map(_hashable, _keyed_items(parts, unpacker, are_pairs=False)))

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if not _same_members(returned, expected, comparer, path):
            yield Difference(path, returned, expected)

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        return (("", member) for member in value)

    def ignores_order(self, value: Any, ordered: bool) -> bool:
        return True

    def show(self, value: Any, writer: Writer) -> str:
        return "{" + writer.items(sorted(value, key=written)) + "}" if value else "set()"

    def digest(self, value: Any, digester: Digester) -> bytes:
        return digester.of(sorted(value, key=written))


class Dicts(ValueType):
    classes = (Mapping,)
    tag = 3

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items(value.items())]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        pairs = _keyed_items(parts, unpacker, are_pairs=True)
        if any(type(pair) is not tuple for pair in pairs):
            raise ValueError("a dict must hold pairs")
        return {_hashable(key): item for key, item in pairs}

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if not isinstance(returned, Mapping) or returned.keys() != expected.keys():
            fault = _key_fault(returned, expected)
            yield Difference(path, returned, expected, fault=fault)
        else:
            for key, item in expected.items():
                yield from comparer.compare(returned[key], item, f"{path}[{written(key)}]")

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        # Equal keys must sort alike, though 1 and 1.0 are written differently.
        keys = sorted(value, key=lambda key: (0, key) if type(key) in _REAL else (1, written(key)))
        return ((f"[{written(key)}]", value[key]) for key in keys)

    def show(self, value: Any, writer: Writer) -> str:
        items = ((f"{writer.show(key)}: ", item) for key, item in value.items())
        return "{" + writer.labelled(items) + "}"

    def digest(self, value: Any, digester: Digester) -> bytes:
        return digester.items(sorted(value.items(), key=lambda item: written(item[0])))


def _hashable(key: Any) -> Any:
    """A frozenset arrives as a set."""
    return frozenset(key) if type(key) is set else key


def _key_fault(returned: Any, expected: Mapping[Any, Any]) -> str:
    if not isinstance(returned, Mapping):
        return "should be a dict."
    for key in expected:
        if key not in returned:
            return f"lacks the key {shortened(written(key))}."
    extra = next(key for key in returned if key not in expected)
    return f"should not have the key {shortened(written(extra))}."


def _as_sequence(value: Any) -> Any:
    if isinstance(value, ArrayHolder):
        value = value.to_array()
    if isinstance(value, ndarray):
        return value if value.ndim else None
    return value if isinstance(value, list | tuple) else None


def _is_one_array(items: list[Any] | tuple[Any, ...]) -> bool:
    """A list of one kind of number is an array. The floats of a tuple each have their own scale."""
    kinds = {type(item) for item in items}
    if kinds == {list}:
        return all(map(_is_one_array, items))
    if kinds == {int}:
        return all(abs(item) < 2**53 for item in items)
    if kinds <= {bool}:
        return True
    return isinstance(items, list) and all(issubclass(kind, float | floating) for kind in kinds)


def _same_members(returned: Any, expected: set[Any], comparer: Comparer, path: str) -> bool:
    if isinstance(returned, ArrayHolder):
        returned = returned.to_array()
    if isinstance(returned, ndarray):
        returned = returned.tolist()
    if not isinstance(returned, set | frozenset | list | tuple) or len(returned) != len(expected):
        return False
    try:
        members = [tuple(item) if isinstance(item, list) else item for item in returned]
        if len(members) <= MAX_KEYS and set(members) == expected:
            return True
        order = comparer.tolerance.compared_form
        return comparer.agree(sorted(members, key=order), sorted(expected, key=order), path)
    except (TypeError, ValueError, ArithmeticError):  # The members have no order.
        return False


def _keyed_items(parts: list[Any], unpacker: Unpacker, *, are_pairs: bool) -> list[Any]:
    items = [unpacker.value(part) for part in parts]
    keys = (item[0] for item in items) if are_pairs else items
    if sum(type(key) is not str for key in keys) > MAX_KEYS:
        raise ValueError(f"more than {MAX_KEYS:,} keys that are not strings")
    return items
