"""Turns values into bounded plain data, and back.

A packed value is the length of a tree, the tree in MessagePack, and the bytes of its arrays.
In the tree, a list is `[tag, ...]` and anything else stands for itself. Whatever is not in the
table of types stays where it is and crosses as a handle.
"""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Protocol

import msgspec
from numpy import ndarray
from numpy.random import Generator

from grader.values import expressions
from grader.values.entry import Unsendable as Unsendable
from grader.values.table import BY_TAG, entry_for
from grader.values.types.numeric import DTYPE_CODES, DTYPES
from grader.values.types.objects import CopiedObjects, Objects
from grader.values.types.symbolic import is_symbolic as is_symbolic

MAX_DEPTH = 32
MAX_ITEMS = 10**7  # Along one axis, even of an empty array.
TREE_SHARE = 8  # A tree swells when it is decoded, so it gets this fraction of the size limit.

_STAND_FOR_THEMSELVES = frozenset({float, int, bool, str, bytes, type(None)})
_BAD_DATA = (
    *(ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RuntimeError),
    *(ImportError, OSError, msgspec.MsgspecError),
)
_LIBRARY_OBJECTS = 100_000  # Each takes about 20 microseconds to rebuild.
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


def unpack(data: bytes, handles: Handles, limit: int, *, live: bool = True) -> Any:
    """Rebuilds a value from untrusted bytes, or raises Unsendable.

    A live value is for code to use: a table is a DataFrame, and pandas is imported for it.
    Otherwise the value is for comparing, and a table is a record of plain data.
    """
    if not within(data, limit):
        raise Unsendable("the value is too large")
    end = 4 + int.from_bytes(data[:4])
    try:
        return Unpacker(handles, data, end, live).whole(_decode(data[4:end]))
    except _BAD_DATA as error:
        raise Unsendable(f"not a value: {error}") from None


def within(data: bytes, limit: int) -> bool:
    return int.from_bytes(data[:4]) <= limit // TREE_SHARE


def as_records(value: Any) -> Any:
    """The value as the judge would hold it for comparing. Other objects stay as they are."""
    if type(value) in (float, int, str):
        return value
    handles = _SameProcess()
    return unpack(pack(value, handles, 2**32), handles, 2**32, live=False)


class _SameProcess:
    def __init__(self) -> None:
        self._lent: list[object] = []

    def lend(self, value: object) -> list[Any]:
        self._lent.append(value)
        return [len(self._lent) - 1]

    def borrow(self, handle: list[Any]) -> object:
        return self._lent[handle[0]]

    def generator(self, value: Generator) -> Generator:
        return value

    def formula(self, expression: expressions.Expression) -> object:
        return expression


class Packer:
    """Packs one value. The table's entries call it for their parts."""

    def __init__(self, handles: Handles, limit: int) -> None:
        self.handles = handles
        self.blobs: list[bytes] = []
        self.only_looking = False  # Packing must then leave the value as it is.
        self._limit = self._room = limit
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
            raise Unsendable(f"the value is too large: it passes {self._limit / 2**20:.3g} MB")
        self.blobs.append(array.tobytes())
        return [DTYPE_CODES[array.dtype], *array.shape]

    def handle(self, value: object) -> list[Any]:
        return [Objects.tag, *self.handles.lend(value)]

    def both(self, value: object, copy: Callable[[], Any]) -> Any:
        """An object that is data too: it is used through a handle, and compared by a copy.

        `copy` returns the copy's tree. Where there can be none, as of a ring of nodes, the object
        is only a handle.
        """
        if self.only_looking:
            return copy()
        blobs, room, depth = len(self.blobs), self._room, self._depth
        self.only_looking = True
        try:
            tree = copy()
        except Unsendable:
            del self.blobs[blobs:]
            self._room, self._depth = room, depth
            return self.handle(value)
        finally:
            self.only_looking = False
        size = sum(map(len, self.blobs[blobs:]))
        return [CopiedObjects.tag, self.handles.lend(value), size, tree]


class Unpacker:
    """Unpacks one value. The table's entries call it for their parts."""

    def __init__(self, handles: Handles, data: bytes, offset: int, live: bool) -> None:
        self.handles = handles
        self.live = live
        self._objects_left = _LIBRARY_OBJECTS
        self._data = data
        self._offset = offset
        self._depth = 0

    def whole(self, tree: Any) -> Any:
        value = self.value(tree)
        # An entry that left one of its arrays unread would shift the numbers of all the others.
        if self._offset != len(self._data):
            raise ValueError("some of its bytes belong to no array")
        return value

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

    def record(self, tree: Any) -> Any:
        """A part that stays plain data, even in a live value."""
        live, self.live = self.live, False
        value = self.value(tree)
        self.live = live
        return value

    def array(self, code: str, *shape: int) -> ndarray:
        for length in shape:
            if type(length) is not int or not 0 <= length <= max(MAX_ITEMS, len(self._data)):
                raise ValueError("a bad shape")
        if len(shape) > MAX_DEPTH or math.prod(filter(None, shape)) > MAX_ITEMS * 100:
            raise ValueError("a bad shape")
        array = ndarray(shape, DTYPES[code], self._data, self._offset).copy()
        self._offset += array.nbytes
        return array

    def skip(self, size: int) -> None:
        """Passes over the arrays of a tree that is not unpacked."""
        if type(size) is not int or size < 0:
            raise ValueError("a bad size")
        self._offset += size

    def spend(self, objects: int) -> None:
        """Bounds the work on objects that cost far more to rebuild than to send."""
        self._objects_left -= objects
        if self._objects_left < 0:
            raise ValueError("it holds too many tables, quantities or classes")
