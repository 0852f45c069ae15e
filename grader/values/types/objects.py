"""None, the parts of NumPy that serve as arguments, and everything that is not data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy
from numpy import bool_, dtype, number
from numpy.random import PCG64, Generator, default_rng

from grader.values.entry import ValueType, is_library_class, shortened
from grader.values.types.numeric import DTYPES

if TYPE_CHECKING:
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker


class Nothing(ValueType):
    classes = (type(None),)


class Objects(ValueType):
    """Whatever no other entry claims. It stays where it is, and crosses as a handle."""

    classes: tuple[type, ...] = (object,)
    tag = 12

    def pack(self, value: Any, packer: Packer) -> Any:
        return packer.handle(value)

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return unpacker.handles.borrow(parts)

    def unfit(self, value: Any) -> str:
        return (
            f"{shortened(repr(value))} is not a type of value that can be compared. "
            "Compare what it does or holds, with a snippet or `through=`"
        )

    def show(self, value: Any, writer: Writer) -> str:
        name = getattr(value, "__name__", None) if callable(value) else None
        if not isinstance(name, str):
            return super().show(value, writer)
        # A function is shown by its name, since its repr holds an address.
        for prefix, home in (("np.", numpy), ("np.linalg.", numpy.linalg)):
            if vars(home).get(name) is value:
                return prefix + name
        return name


class CopiedObjects(ValueType):
    """What `Packer.both` makes: a handle for code to use, and a copy for comparing."""

    tag = 13

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        handle, size, copy = parts
        if not unpacker.live:
            return unpacker.value(copy)
        unpacker.skip(size)
        return unpacker.handles.borrow(handle)


class Classes(Objects):
    """NumPy's number types, such as `np.float16`, cross as themselves, and others as handles."""

    classes = (type,)
    tag = 9

    def pack(self, value: Any, packer: Packer) -> Any:
        if issubclass(value, number | bool_):
            return [self.tag, dtype(value).str]
        return packer.handle(value)

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return DTYPES[parts[0]].type

    def unfit(self, value: Any) -> str:
        return ""


class Dtypes(ValueType):
    """A dtype that no array of ours has, such as pandas' `category`, is compared by its name."""

    tag = 8

    def claims(self, cls: type) -> bool:
        return (
            issubclass(cls, dtype)
            or is_library_class(cls, "pandas.api.extensions", "ExtensionDtype")
            or is_library_class(cls, "polars", "DataType")
        )

    def pack(self, value: Any, packer: Packer) -> Any:
        if isinstance(value, dtype) and value.str in DTYPES:
            return [self.tag, value.str]
        return packer.both(value, lambda: str(value))

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return DTYPES[parts[0]]


class Generators(ValueType):
    """NumPy's default random generator crosses as its state."""

    classes = (Generator,)
    tag = 10

    def pack(self, value: Any, packer: Packer) -> Any:
        if type(value.bit_generator) is not PCG64:
            return packer.handle(value)
        return [self.tag, packer.tree(packer.handles.generator(value).bit_generator.state)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        state = unpacker.value(parts[0])
        generator = default_rng(int(state["state"]["state"]))  # `spawn` draws on the seed.
        generator.bit_generator.state = state
        return generator

    def show(self, value: Any, writer: Writer) -> str:
        return "<random generator>"
