"""Turns values into bounded plain data, and back.

A packed value is the length of a tree, the tree in MessagePack, and the bytes of its arrays.
In the tree, a list is `[tag, ...]` and anything else stands for itself. Whatever is not in the
table of types stays where it is and crosses as a handle.
"""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any, Protocol

import msgspec
from numpy import ndarray
from numpy.random import Generator

from grader.values import expressions
from grader.values.entry import Unsendable as Unsendable
from grader.values.table import BY_TAG, entry_for
from grader.values.types.numeric import DTYPE_CODES, DTYPES
from grader.values.types.objects import Objects
from grader.values.types.symbolic import is_symbolic as is_symbolic

MAX_DEPTH = 32
MAX_ITEMS = 10**7  # Along one axis, even of an empty array.
TREE_SHARE = 8  # A tree swells when it is decoded, so it gets this fraction of the size limit.

_STAND_FOR_THEMSELVES = frozenset({float, int, bool, str, bytes, type(None)})
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode


class Handles(Protocol):
    """One side's treatment of what is not plain data."""

    def lend(self, value: object) -> list[Any]: ...
    def borrow(self, handle: list[Any]) -> object: ...
    def generator(self, value: Generator) -> Generator: ...
    def formula(self, expression: expressions.Expression) -> object: ...


def pack(value: object, handles: Handles, limit: int) -> bytes:
    packer = Packer(handles, limit)
    tree = _encode(packer.tree(value))
    if len(tree) > limit // TREE_SHARE:
        raise Unsendable("the value is too large")
    return b"".join([len(tree).to_bytes(4), tree, *packer.blobs])


def unpack(data: bytes, handles: Handles, limit: int) -> Any:
    """Rebuilds a value from untrusted bytes, or raises Unsendable."""
    if not within(data, limit):
        raise Unsendable("the value is too large")
    end = 4 + int.from_bytes(data[:4])
    try:
        return Unpacker(handles, data, end).value(_decode(data[4:end]))
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Unsendable(f"not a value: {error}") from None
    except msgspec.DecodeError as error:
        raise Unsendable(f"not a value: {error}") from None


def within(data: bytes, limit: int) -> bool:
    return int.from_bytes(data[:4]) <= limit // TREE_SHARE


class Packer:
    """Packs one value. The table's entries call it for their parts."""

    def __init__(self, handles: Handles, limit: int) -> None:
        self.handles = handles
        self.blobs: list[bytes] = []
        self._room = limit
        self._depth = 0

    def tree(self, value: Any) -> Any:
        cls: type = type(value)
        # Every call packs these, so they skip the table.
        if cls is float or value is None or (cls is int and value.bit_length() < 64):
            return value
        if self._depth > MAX_DEPTH:
            raise Unsendable(f"the value is nested more than {MAX_DEPTH} deep")
        self._depth += 1
        tree = entry_for(cls).pack(value, self)
        self._depth -= 1
        return tree

    def items(self, items: Iterable[Any]) -> list[Any]:
        # No item packs into less than a byte, so this many are sure to be refused.
        most = self._room // TREE_SHARE + 1
        return [self.tree(item) for item in islice(items, most)]

    def array(self, array: ndarray) -> list[Any]:
        """Stores the numbers after the tree, and returns the parts that `Unpacker.array` takes."""
        self._room -= array.nbytes
        if self._room < 0:
            raise Unsendable("the value is too large")
        self.blobs.append(array.tobytes())
        return [DTYPE_CODES[array.dtype], *array.shape]

    def handle(self, value: object) -> list[Any]:
        return [Objects.tag, *self.handles.lend(value)]


class Unpacker:
    """Unpacks one value. The table's entries call it for their parts."""

    def __init__(self, handles: Handles, data: bytes, offset: int) -> None:
        self.handles = handles
        self._data = data
        self._offset = offset
        self._depth = 0

    def value(self, tree: Any) -> Any:
        if type(tree) is not list:
            if type(tree) in _STAND_FOR_THEMSELVES:
                return tree
            raise ValueError("an unknown type")
        if self._depth > MAX_DEPTH:
            raise ValueError("nested too deep")
        self._depth += 1
        value = BY_TAG[tree[0]].unpack(tree[1:], self)
        self._depth -= 1
        return value

    def array(self, code: str, *shape: int) -> ndarray:
        for length in shape:
            if type(length) is not int or not 0 <= length <= MAX_ITEMS:
                raise ValueError("a bad shape")
        if len(shape) > MAX_DEPTH or math.prod(filter(None, shape)) > MAX_ITEMS * 100:
            raise ValueError("a bad shape")
        array = ndarray(shape, DTYPES[code], self._data, self._offset).copy()
        self._offset += array.nbytes
        return array
