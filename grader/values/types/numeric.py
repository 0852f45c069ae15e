"""Numbers and arrays. They are compared by value, whichever of these types holds them."""

from __future__ import annotations

import numbers
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from numpy import asarray, bool_, complexfloating, dtype, floating, ndarray

from grader.values.arrays import as_array
from grader.values.diagnosis import number_text
from grader.values.entry import (
    Difference,
    Numbers,
    Unsendable,
    ValueType,
    is_library_class,
    shortened,
)

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker

_TIME_UNITS = ("Y", "M", "W", "D", "h", "m", "s", "ms", "us", "ns")
_CODES = (*"?bhilqBHILQefdgFDG", *(f"{kind}8[{unit}]" for kind in "mM" for unit in _TIME_UNITS))
DTYPES = {dtype(code).str: dtype(code) for code in _CODES}
DTYPE_CODES = {kind: code for code, kind in DTYPES.items()}  # `dtype.str` is slow.
MAX_INT_BYTES = 2**16
_MAX_DECIMAL_DIGITS = 4000
_SHOWN_NUMBERS = 48
_SHOWN_BITS = 300


class _Numeric(ValueType):
    def numbers(self, value: Any) -> Numbers | None:
        array = as_array(value)
        return None if array is None else Numbers(array)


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
        if type(returned) is not int or comparer.tolerance.is_loose:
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

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if type(returned) is not type(expected) or returned != expected:
            yield from super().compare(returned, expected, comparer, path)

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


class Fractions(_Numeric):
    """An exact answer must be exactly right. A float is held to the usual tolerance."""

    classes: tuple[type, ...] = (Fraction,)
    tag = 14

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, *packer.items([value.numerator, value.denominator])]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        top, bottom = (unpacker.value(part) for part in parts)
        if type(top) is not int or type(bottom) is not int:
            raise ValueError("a bad fraction")
        unpacker.spend(top.bit_length() * bottom.bit_length() >> 24)  # To find their gcd.
        return Fraction(top, bottom)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        if comparer.tolerance.is_loose or not (_is_exact(returned) and _is_exact(expected)):
            yield from super().compare(returned, expected, comparer, path)
            return
        # A Decimal that came from a division may differ in the last of its 28 digits.
        has_decimal = Decimal in (type(returned), type(expected))
        allowed = abs(Fraction(expected)) / 10**25 if has_decimal else 0
        if abs(Fraction(returned) - Fraction(expected)) > allowed:
            yield Difference(path, returned, expected)

    def show(self, value: Any, writer: Writer) -> str:
        return f"Fraction({writer.show(value.numerator)}, {writer.show(value.denominator)})"

    def digest(self, value: Any, digester: Digester) -> bytes:
        if self.numbers(value) is None:  # It is too large for a float.
            return digester.items(value.as_integer_ratio())
        return super().digest(value, digester)


class Decimals(Fractions):
    classes = (Decimal,)
    tag = 15

    def pack(self, value: Any, packer: Packer) -> Any:
        return [self.tag, "NaN" if value.is_nan() else str(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        (text,) = parts
        value = Decimal(text) if type(text) is str and len(text) <= _MAX_DECIMAL_DIGITS else None
        if value is None or value.is_snan() or abs(value.adjusted()) > _MAX_DECIMAL_DIGITS:
            raise ValueError("a bad decimal")
        return value

    def show(self, value: Any, writer: Writer) -> str:
        return shortened(repr(value))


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
    """An array of anything but numbers and times arrives as a list."""

    tag = 6

    def claims(self, cls: type) -> bool:
        # Another library's subclass, such as astropy's quantity, means more than its numbers.
        return issubclass(cls, ndarray) and cls.__module__.startswith(("numpy", "grader."))

    def pack(self, value: Any, packer: Packer) -> Any:
        if type(value) is not ndarray:
            is_masked = hasattr(value, "mask") and value.mask.any()
            value = asarray(value.astype(float).filled(float("nan")) if is_masked else value)
        if value.dtype in DTYPE_CODES:
            return [self.tag, *packer.array(value)]
        return packer.tree(value.tolist())

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        array = unpacker.array(*parts)
        if array.dtype.kind in "mM" and not unpacker.live:
            unpacker.spend(array.size // 100)
            return as_python_times(array)
        return array

    def show(self, value: Any, writer: Writer) -> str:
        is_empty_matrix = value.ndim > 1 and value.size == 0
        if value.size > _SHOWN_NUMBERS or is_empty_matrix:
            return f"<array of shape {value.shape}>"
        if value.dtype.char in "ef" and writer.digits is None:
            value = value.astype(str).astype(float)  # The fewest digits that give it back.
        return writer.show(as_python_times(value) if value.dtype.kind in "mM" else value.tolist())


class SparseMatrices(ValueType):
    """They arrive as arrays."""

    def claims(self, cls: type) -> bool:
        return is_library_class(cls, "scipy.sparse", "spmatrix", "sparray")

    def pack(self, value: Any, packer: Packer) -> Any:
        return packer.tree(value.toarray())


def as_python_times(array: ndarray) -> Any:
    """Datetimes or timedeltas, in nested lists. NaT becomes None."""
    unit = "D" if array.dtype.str.endswith("M8[D]") else "us"
    return array.astype(f"{array.dtype.kind}8[{unit}]").tolist()


def _is_exact(value: Any) -> bool:
    return type(value) in (int, Fraction) or (type(value) is Decimal and value.is_finite())
