"""None, the parts of NumPy that serve as arguments, and everything that is not data."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy
from numpy import bool_, dtype, number
from numpy.random import PCG64, Generator, default_rng

from grader.values.entry import ValueType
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

    def show(self, value: Any, writer: Writer) -> str:
        name = getattr(value, "__name__", None) if callable(value) else None
        if not isinstance(name, str):
            return super().show(value, writer)
        # A function is shown by its name, since its repr holds an address.
        for prefix, home in (("np.", numpy), ("np.linalg.", numpy.linalg)):
            if vars(home).get(name) is value:
                return prefix + name
        return name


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


class Dtypes(ValueType):
    classes = (dtype,)
    tag = 8

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, value.str] if value.str in DTYPES else packer.handle(value)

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
