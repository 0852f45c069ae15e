"""Values with named fields, and other objects that are data too."""

from __future__ import annotations

import dataclasses
import sys
from collections import deque, namedtuple
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from inspect import isfunction
from pathlib import PurePath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from grader.values.entry import Difference, Numbers, ValueType, shortened
from grader.values.types.containers import Tuples

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

_MAX_FIELDS = 200
_CLASS_COST = 20  # For each field of a class that is made, in `Unpacker.spend`'s units.


@dataclasses.dataclass(frozen=True)
class Record:
    """An instance of a dataclass, an enum's member or a namespace, for comparing."""

    name: str
    fields: tuple[tuple[str, Any], ...]

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{name}={value!r}' for name, value in self.fields)})"


class Records(ValueType):
    """Two are equal if their classes have one name and their fields agree.

    Code that uses one gets a handle, since its methods may change it. Only an author's dataclass
    with no methods is copied, so that it can be an argument.
    """

    tag = 19

    def claims(self, cls: type) -> bool:
        return dataclasses.is_dataclass(cls) or issubclass(cls, Enum | SimpleNamespace)

    def record(self, value: Any) -> Record:
        if isinstance(value, Record):
            return value
        if isinstance(value, Enum):
            fields: dict[str, Any] = {"name": value.name}
        elif isinstance(value, SimpleNamespace):
            fields = vars(value)
        else:
            names = [field.name for field in dataclasses.fields(value) if field.compare]
            fields = {name: getattr(value, name, None) for name in names}
        return Record(type(value).__name__, tuple(fields.items()))

    def pack(self, value: Any, packer: Packer) -> Any:
        def copy() -> list[Any]:
            record = self.record(value)
            names = [name for name, _ in record.fields]
            return [self.tag, record.name, names, *packer.items(dict(record.fields).values())]

        return copy() if _is_only_data(type(value)) else packer.both(value, copy)

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        name, names, values = _named_parts(parts, unpacker)
        fields = dict(zip(names, values, strict=True))
        if not unpacker.live:
            return Record(name, tuple(fields.items()))
        cls = _notebooks_class(name)
        if not dataclasses.is_dataclass(cls) or {f.name for f in dataclasses.fields(cls)} != {
            *names
        }:
            cls = _made_class(dataclasses.make_dataclass, name, names, unpacker)
        return cls(**fields)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        is_alike = isinstance(returned, Record) and returned.name == expected.name
        fields = dict(returned.fields) if is_alike else {}
        if not is_alike or fields.keys() != dict(expected.fields).keys():
            yield _other_fields(path, returned, expected, expected.name, dict(expected.fields))
            return
        for name, value in expected.fields:
            yield from comparer.compare(fields[name], value, f"{path}.{name}")

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        return ((f".{name}", dict(value.fields)[name]) for name in sorted(dict(value.fields)))

    def show(self, value: Any, writer: Writer) -> str:
        return f"{value.name}({writer.labelled((f'{n}=', item) for n, item in value.fields)})"

    def digest(self, value: Any, digester: Digester) -> bytes:
        return digester.items([value.name, dict(value.fields)])


class NamedTuples(Tuples):
    """A plain tuple will do for one, as in Python. Two named ones are matched by their names."""

    tag = 20

    def claims(self, cls: type) -> bool:
        # The names in a library's result, such as `np.linalg.qr`'s, are no part of the task.
        return issubclass(cls, tuple) and hasattr(cls, "_fields") and "." not in cls.__module__

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, type(value).__name__, list(value._fields), *packer.items(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        name, names, values = _named_parts(parts, unpacker)
        cls: Any = _notebooks_class(name) if unpacker.live else None
        if getattr(cls, "_fields", None) != names:
            cls = _made_class(_named_tuple, name, names, unpacker)
        return tuple.__new__(cls, values)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if not self.claims(type(returned)):
            yield from super().compare(returned, expected, comparer, path)
        elif set(returned._fields) != set(expected._fields):
            yield _other_fields(path, returned, expected, type(expected).__name__, expected._fields)
        else:
            for name, value in zip(expected._fields, expected, strict=True):
                item = returned[returned._fields.index(name)]
                yield from comparer.compare(item, value, f"{path}.{name}")

    def numbers(self, value: Any) -> Numbers | None:
        return None

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        return ((f".{name}", item) for name, item in zip(value._fields, value, strict=True))

    def ignores_order(self, value: Any, ordered: bool) -> bool:
        return True

    def show(self, value: Any, writer: Writer) -> str:
        fields = ((f"{name}=", item) for name, item in zip(value._fields, value, strict=True))
        return f"{type(value).__name__}({writer.labelled(fields)})"


class Deques(ValueType):
    """A deque is compared as a list."""

    classes = (deque,)

    def pack(self, value: Any, packer: Packer) -> Any:
        return packer.both(value, lambda: packer.tree(list(value)))


class Paths(ValueType):
    """A path is compared as its text."""

    classes = (PurePath,)

    def pack(self, value: Any, packer: Packer) -> Any:
        return packer.both(value, lambda: packer.tree(value.as_posix()))


def _is_only_data(cls: type) -> bool:
    if cls is Record:
        return True
    if cls.__module__ == "__main__" or not dataclasses.is_dataclass(cls):
        return False  # A notebook's object must stay the same object when it is passed back.
    members = [(name, item) for base in cls.__mro__ for name, item in vars(base).items()]
    return not any(
        (isfunction(item) or isinstance(item, property))
        and (name == "__call__" or not name.startswith("_"))
        for name, item in members
    )


def _named_parts(parts: list[Any], unpacker: Unpacker) -> tuple[str, tuple[str, ...], list[Any]]:
    name, names, *values = parts
    is_text = all(type(text) is str for text in [name, *names])
    if not is_text or len(names) != len(values) or len(names) > _MAX_FIELDS:
        raise ValueError("bad fields")
    return shortened(name), tuple(names), [unpacker.value(value) for value in values]


def _notebooks_class(name: str) -> Any:
    return vars(sys.modules["__main__"]).get(name)


def _made_class(make: Any, name: str, names: tuple[str, ...], unpacker: Unpacker) -> Any:
    """Both makers refuse a name that is not an identifier."""
    made = _cached_class.cache_info().misses
    cls = _cached_class(make, name, names)
    if _cached_class.cache_info().misses > made:
        unpacker.spend(_CLASS_COST * (1 + len(names)))
    return cls


@lru_cache(maxsize=256)
def _cached_class(make: Any, name: str, names: tuple[str, ...]) -> Any:
    return make(name, names)


def _named_tuple(name: str, names: tuple[str, ...]) -> Any:
    return namedtuple(name, names, rename=True, module="__main__")


def _other_fields(
    path: str, returned: Any, expected: Any, name: str, fields: Iterable[str]
) -> Difference:
    fault = f"should be a {name}, with the fields {', '.join(fields)}."
    return Difference(path, returned, expected, fault=fault, secret_fault=f"should be a {name}.")
