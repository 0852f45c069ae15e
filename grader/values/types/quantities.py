"""Pint's quantities. Any unit of the right dimension will do."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import msgspec
from numpy import asarray, errstate, ndarray

from grader.values.arrays import ArrayHolder, as_array
from grader.values.entry import Difference, Numbers, ValueType, is_library_class, shortened

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.describe import Writer
    from grader.values.packing import Packer, Unpacker


class Unit(msgspec.Struct, frozen=True, array_like=True):
    text: str
    powers: dict[str, float]  # By the name of each unit in it.
    dimensions: dict[str, float]
    # A magnitude in base units is `magnitude * factor + offset`.
    factor: float
    offset: float


@dataclass(frozen=True, eq=False)
class Quantity(ArrayHolder):
    magnitude: ndarray
    unit: Unit

    def to_array(self) -> ndarray:
        """Only a quantity with no dimension will do for plain numbers."""
        return asarray(None) if self.unit.dimensions else self.converted(_NO_UNIT)

    def converted(self, unit: Unit) -> ndarray:
        if (self.unit.factor, self.unit.offset) == (unit.factor, unit.offset):
            return self.magnitude
        with errstate(all="ignore"):
            in_base_units = self.magnitude * self.unit.factor + self.unit.offset
            return asarray((in_base_units - unit.offset) / unit.factor)


_NO_UNIT = Unit("", {}, {}, 1.0, 0.0)


class Quantities(ValueType):
    tag = 23

    def claims(self, cls: type) -> bool:
        return cls is Quantity or is_library_class(cls, "pint", "Quantity", "Unit")

    def record(self, value: Any) -> Quantity:
        if isinstance(value, Quantity):
            return value
        if is_library_class(type(value), "pint", "Unit"):
            value = 1 * value
        zero, one = (
            type(value)(size, value.units).to_base_units().magnitude for size in (0.0, 1.0)
        )
        unit = Unit(
            text=f"{value.units:~C}",
            powers={name: float(power) for name, power in value.unit_items()},
            dimensions={name: float(power) for name, power in value.dimensionality.items()},
            factor=float(one - zero),
            offset=float(zero),
        )
        magnitude = asarray(value.magnitude)
        return Quantity(
            magnitude if magnitude.dtype.kind in "iufc" else magnitude.astype(float), unit
        )

    def pack(self, value: Any, packer: Packer) -> Any:
        quantity = self.record(value)
        return [self.tag, quantity.unit, packer.array(quantity.magnitude)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        unit, magnitude = msgspec.convert(parts[0], Unit), unpacker.array(*parts[1])
        if magnitude.dtype.kind not in "iufc" or not unit.factor:
            raise ValueError("a bad quantity")
        if not unpacker.live:
            return Quantity(magnitude, unit)
        unpacker.spend(1 + len(unit.powers))
        registry = _registry()
        # Pint evaluates the text of a unit, so it is given only names that it knows.
        powers = {
            registry.get_name(name[:100]): int(power) if power.is_integer() else power
            for name, power in unit.powers.items()
        }
        if any(not abs(power) < 100 for power in powers.values()):
            raise ValueError("a bad power of a unit")
        units = registry.UnitsContainer(powers)
        return registry.Quantity(magnitude if magnitude.ndim else magnitude.item(), units)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        quantity = _as_quantity(returned)
        if quantity is None or quantity.unit.dimensions != expected.unit.dimensions:
            has_unit = quantity is not None and quantity.unit.dimensions
            fault = "has the wrong dimension." if has_unit else "should be a quantity with a unit."
            yield Difference(path, returned, expected, fault=fault, secret_fault=fault)
        else:
            yield from comparer.numbers(
                quantity.converted(expected.unit), self.numbers(expected), path
            )

    def numbers(self, value: Any) -> Numbers:
        # 3 km is a measurement, so its 3 is not exact as a count would be.
        magnitude = value.magnitude * 1.0
        return Numbers(asarray(magnitude), None, value.unit.factor, value.unit.offset)

    def rule(self, value: Any) -> str:
        return "A quantity may be in any unit of the right dimension."

    def show(self, value: Any, writer: Writer) -> str:
        magnitude = writer.show(value.magnitude).removesuffix(".")
        return f"{magnitude} {shortened(value.unit.text, 40)}".rstrip()

    def digest(self, value: Any, digester: Digester) -> bytes:
        dimensions = str(sorted(value.unit.dimensions.items())).encode()
        return dimensions + digester.alone(value.converted(_NO_UNIT))


def _as_quantity(value: Any) -> Quantity | None:
    if isinstance(value, Quantity):
        return value
    if isinstance(value, list | tuple) and value and all(type(v) is Quantity for v in value):
        unit = value[0].unit
        if any(item.unit.dimensions != unit.dimensions for item in value):
            return None
        array = as_array([item.converted(unit) for item in value])
        return None if array is None else Quantity(array, unit)
    array = as_array(value)
    return None if array is None else Quantity(array, _NO_UNIT)


def _registry() -> Any:
    """The notebook's own, if it has made one, since quantities of two registries do not mix."""
    pint = importlib.import_module("pint")
    names = vars(sys.modules["__main__"]).values()
    own = [value for value in names if issubclass(type(value), pint.UnitRegistry)]
    return own[-1] if own else pint.get_application_registry().get()
