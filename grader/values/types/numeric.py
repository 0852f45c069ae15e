"""Numbers and arrays. They are compared by value, whichever of these types holds them."""

from __future__ import annotations

import numbers
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from numpy import asarray, bool_, complexfloating, dtype, floating, ndarray

from grader.values.arrays import as_array
from grader.values.diagnosis import diagnose_numbers, number_text
from grader.values.entry import Difference, Unsendable, ValueType

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

DTYPES = {dtype(code).str: dtype(code) for code in "?bhilqBHILQefdgFDG"}
DTYPE_CODES = {kind: code for code, kind in DTYPES.items()}  # `dtype.str` is slow.
MAX_INT_BYTES = 2**16
_SHOWN_NUMBERS = 48
_SHOWN_BITS = 300


class _Numeric(ValueType):
    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if (array := as_array(expected)) is None:
            return super().compare(returned, expected, comparer, path)
        return comparer.numbers(returned, array, path)

    def digest(self, value: Any, digester: Digester) -> bytes:
        if (array := as_array(value)) is None:
            return super().digest(value, digester)
        return digester.numbers(array)


class Truths(_Numeric):
    classes = (bool, bool_)

    def pack(self, value: Any, packer: Packer) -> Any:
        return bool(value)


class Integers(_Numeric):
    classes = (numbers.Integral,)
    tag = 4  # Only for those that MessagePack cannot hold.

    def pack(self, value: Any, packer: Packer) -> Any:
        whole = int(value)
        if whole.bit_length() < 64:
            return whole
        size = whole.bit_length() // 8 + 1
        if size > MAX_INT_BYTES:
            raise Unsendable("the integer is too large")
        return [self.tag, whole.to_bytes(size, signed=True)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        (digits,) = parts
        if type(digits) is not bytes or len(digits) > MAX_INT_BYTES:
            raise ValueError("a bad integer")
        return int.from_bytes(digits, signed=True)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if type(returned) is not int or type(expected) is not int:
            yield from super().compare(returned, expected, comparer, path)
        elif returned != expected:  # An array would round large ones.
            yield Difference(path, returned, expected)

    def show(self, value: Any, writer: Writer) -> str:
        bits = int(value).bit_length()
        return f"<integer of {bits} bits>" if bits > _SHOWN_BITS else str(value)

    def digest(self, value: Any, digester: Digester) -> bytes:
        if as_array(value) is None:  # It is too large for a float.
            return hex(value).encode()
        return super().digest(value, digester)


class Floats(_Numeric):
    classes: tuple[type, ...] = (float,)

    def pack(self, value: Any, packer: Packer) -> Any:
        return float(value)

    def show(self, value: Any, writer: Writer) -> str:
        return number_text(value, writer.digits)


class NumpyFloats(Floats):
    """They keep their dtype."""

    classes = (floating, complexfloating)
    tag = 7

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.array(asarray(value))]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return unpacker.array(parts[0])[()]


class OtherNumbers(_Numeric):
    """They arrive as a complex number, or as a float if they are real."""

    classes = (numbers.Number,)
    tag = 5

    def pack(self, value: Any, packer: Packer) -> Any:
        wide = complex(value)
        return [self.tag, wide.real, wide.imag] if wide.imag else wide.real

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        real, imaginary = parts
        return complex(float(real), float(imaginary))


class Arrays(_Numeric):
    """An array of anything but numbers arrives as a list."""

    classes = (ndarray,)
    tag = 6

    def pack(self, value: Any, packer: Packer) -> Any:
        array = asarray(value)
        if array.dtype in DTYPE_CODES:
            return [self.tag, *packer.array(array)]
        return packer.tree(array.tolist())

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return unpacker.array(*parts)

    def diagnose(self, difference: Difference, secret: bool) -> str:
        return diagnose_numbers(difference, secret)

    def show(self, value: Any, writer: Writer) -> str:
        is_empty_matrix = value.ndim > 1 and value.size == 0
        if value.size > _SHOWN_NUMBERS or is_empty_matrix:
            return f"<array of shape {value.shape}>"
        return writer.show(value.tolist())


class ArrayLikes(ValueType):
    """Sparse matrices, and whatever else offers itself to NumPy. They arrive as arrays."""

    def claims(self, cls: type) -> bool:
        return hasattr(cls, "toarray") or hasattr(cls, "__array__")

    def pack(self, value: Any, packer: Packer) -> Any:
        return packer.tree(value.toarray() if hasattr(type(value), "toarray") else asarray(value))
