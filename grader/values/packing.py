"""Turns values into bounded plain data, and back.

A packed value is the length of a tree, the tree in MessagePack, and the bytes of its arrays.
In the tree, a list is `[tag, ...]` and anything else stands for itself. Whatever is not data
stays where it is and crosses as a handle.

NumPy's names are imported one by one, here and in the student process, so that a slip such as
`np.random = ...` in a notebook does not reach them.
"""

import math
import numbers
import sys
from collections.abc import Iterator, Mapping, MappingView
from itertools import islice
from typing import Any, Protocol

import msgspec
from numpy import asarray, bool_, complexfloating, dtype, floating, integer, ndarray, number
from numpy.random import PCG64, Generator, default_rng

from grader.values import expressions

LIST, TUPLE, SET, DICT, BIG, COMPLEX, ARRAY, SCALAR, DTYPE, TYPE, RNG, FORMULA, HANDLE = range(13)

MAX_DEPTH = 32
MAX_ITEMS = 10**7  # Along one axis, even of an empty array.
MAX_KEYS = 10_000  # Colliding keys make a set or a dict quadratic.
MAX_INT_BYTES = 2**16
TREE_SHARE = 8  # A tree swells when it is decoded, so it gets this fraction of the size limit.

_DTYPES = {dtype(code).str: dtype(code) for code in "?bhilqBHILQefdgFDG"}
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder().decode


class Unsendable(ValueError):
    """The value is too large or too deep to cross, or what arrived is not a value."""


class Handles(Protocol):
    """One side's treatment of what is not plain data."""

    def lend(self, value: object) -> list[Any]: ...
    def borrow(self, handle: list[Any]) -> object: ...
    def generator(self, value: Generator) -> Generator: ...
    def formula(self, expression: expressions.Expression) -> object: ...


def pack(value: object, handles: Handles, limit: int) -> bytes:
    packer = _Packer(handles, limit)
    tree = _encode(packer.tree(value, MAX_DEPTH))
    if len(tree) > limit // TREE_SHARE:
        raise Unsendable("the value is too large")
    return b"".join([len(tree).to_bytes(4), tree, *packer.blobs])


def unpack(data: bytes, handles: Handles, limit: int) -> Any:
    """Rebuilds a value from untrusted bytes, or raises Unsendable."""
    if not within(data, limit):
        raise Unsendable("the value is too large")
    end = 4 + int.from_bytes(data[:4])
    try:
        return _Unpacker(handles, data, end).value(_decode(data[4:end]), MAX_DEPTH)
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise Unsendable(f"not a value: {error}") from None
    except msgspec.DecodeError as error:
        raise Unsendable(f"not a value: {error}") from None


def within(data: bytes, limit: int) -> bool:
    return int.from_bytes(data[:4]) <= limit // TREE_SHARE


def is_symbolic(value: object) -> bool:
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase)


class _Packer:
    def __init__(self, handles: Handles, room: int) -> None:
        self.handles = handles
        self.room = room
        self.blobs: list[bytes] = []

    def tree(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is float or kind is bool or value is None:
            return value
        if kind is ndarray and value.dtype.str in _DTYPES:
            return self._array(ARRAY, value)
        if kind is int:
            return value if value.bit_length() < 64 else _big(value)
        if depth == 0:
            raise Unsendable(f"the value is nested more than {MAX_DEPTH} deep")
        if isinstance(value, list | tuple):
            return [TUPLE if isinstance(value, tuple) else LIST, *self._items(value, depth)]
        if isinstance(value, floating | complexfloating):
            return self._array(SCALAR, asarray(value))
        if isinstance(value, integer | bool_):
            return self.tree(value.item(), depth)
        return self._rarer(value, depth)

    def _rarer(self, value: Any, depth: int) -> Any:
        if isinstance(value, str):
            return str.encode(value, errors="replace").decode()
        if isinstance(value, bytes):
            return bytes(value)
        if is_symbolic(value) and not isinstance(value, sys.modules["sympy"].Lambda):
            value = expressions.from_sympy(value)
        if isinstance(value, expressions.Expression):
            return [FORMULA, expressions.to_plain(value)]
        if isinstance(value, numbers.Number):
            return self._number(value, depth)
        if isinstance(value, dtype) and value.str in _DTYPES:
            return [DTYPE, value.str]
        if isinstance(value, type) and issubclass(value, number | bool_):
            return [TYPE, dtype(value).str]
        if isinstance(value, Generator) and type(value.bit_generator) is PCG64:
            return [RNG, self.tree(self.handles.generator(value).bit_generator.state, depth - 1)]
        if isinstance(value, set | frozenset):
            return [SET, *self._items(value, depth)]
        if isinstance(value, Mapping):
            return [DICT, *self._items(value.items(), depth)]
        if isinstance(value, Iterator | range | MappingView):
            return [LIST, *self._items(value, depth)]
        if hasattr(type(value), "toarray"):  # A sparse matrix.
            return self.tree(value.toarray(), depth - 1)
        if hasattr(type(value), "__array__"):
            array = asarray(value)
            if array.dtype.str in _DTYPES:
                return self._array(ARRAY, array)
            return self.tree(array.tolist(), depth - 1)
        return [HANDLE, *self.handles.lend(value)]

    def _number(self, value: Any, depth: int) -> Any:
        if isinstance(value, numbers.Integral):
            return self.tree(int(value), depth - 1)
        wide = complex(value)
        return [COMPLEX, wide.real, wide.imag] if wide.imag else wide.real

    def _items(self, items: Any, depth: int) -> list[Any]:
        # No item packs into less than a byte, so this many are sure to be refused.
        most = self.room // TREE_SHARE + 1
        return [self.tree(item, depth - 1) for item in islice(items, most)]

    def _array(self, tag: int, array: ndarray) -> list[Any]:
        self.room -= array.nbytes
        if self.room < 0:
            raise Unsendable("the value is too large")
        self.blobs.append(array.tobytes())
        return [tag, array.dtype.str, *array.shape]


def _big(whole: int) -> list[Any]:
    size = whole.bit_length() // 8 + 1
    if size > MAX_INT_BYTES:
        raise Unsendable("the integer is too large")
    return [BIG, whole.to_bytes(size, signed=True)]


class _Unpacker:
    def __init__(self, handles: Handles, data: bytes, offset: int) -> None:
        self.handles = handles
        self.data = data
        self.offset = offset

    def value(self, tree: Any, depth: int) -> Any:
        if type(tree) is not list:
            if tree is None or type(tree) in (float, int, bool, str, bytes):
                return tree
            raise ValueError("an unknown type")
        tag, *parts = tree
        if tag == ARRAY:
            return self._array(*parts)
        if depth == 0:
            raise ValueError("nested too deep")
        if tag in (LIST, TUPLE):
            items = [self.value(part, depth - 1) for part in parts]
            return items if tag == LIST else tuple(items)
        if tag in (SET, DICT):
            if len(parts) > MAX_KEYS:
                raise ValueError(f"more than {MAX_KEYS} keys")
            items = [self.value(part, depth - 1) for part in parts]
            return set(items) if tag == SET else dict(tuple(pair[:3]) for pair in items)
        return self._rarer(tag, parts, depth)

    def _rarer(self, tag: Any, parts: list[Any], depth: int) -> Any:
        if tag == SCALAR:
            return self._array(parts[0])[()]
        if tag == BIG and type(parts[0]) is bytes and len(parts[0]) <= MAX_INT_BYTES:
            return int.from_bytes(parts[0], signed=True)
        if tag == COMPLEX:
            return complex(float(parts[0]), float(parts[1]))
        if tag in (DTYPE, TYPE):
            return _DTYPES[parts[0]] if tag == DTYPE else _DTYPES[parts[0]].type
        if tag == RNG:
            state = self.value(parts[0], depth - 1)
            generator = default_rng(int(state["state"]["state"]))  # `spawn` draws on the seed.
            generator.bit_generator.state = state
            return generator
        if tag == FORMULA:
            return self.handles.formula(expressions.from_plain(parts[0]))
        if tag == HANDLE:
            return self.handles.borrow(parts)
        raise ValueError("an unknown tag")

    def _array(self, code: str, *shape: int) -> ndarray:
        for length in shape:
            if type(length) is not int or not 0 <= length <= MAX_ITEMS:
                raise ValueError("a bad shape")
        if len(shape) > MAX_DEPTH or math.prod(filter(None, shape)) > MAX_ITEMS * 100:
            raise ValueError("a bad shape")
        array = ndarray(shape, _DTYPES[code], self.data, self.offset).copy()
        self.offset += array.nbytes
        return array
