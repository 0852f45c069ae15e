"""Packed values in the judge, where no student process stands behind their handles."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from grader.values import packing
from grader.values.compare import Difference, Tolerance, differences
from grader.values.expressions import Expression

if TYPE_CHECKING:
    from grader.formulas import Budget

LARGEST_VALUE = 2**28  # In bytes, of a value that the author's own code makes.


class Opaque:
    """A returned function or object, once its process has gone. It equals nothing."""

    def __init__(self, label: str) -> None:
        self.label = label

    def __repr__(self) -> str:
        return f"<{self.label}>"


class Evaluator:
    """Reads a formula with no symbols as its number, or its array of numbers.

    All that it reads shares one bound on work, so a long list of hard ones cannot stall the judge.
    """

    _budget: "Budget | None" = None

    def __call__(self, expression: Expression) -> object:
        from grader import formulas

        if formulas.free_symbols(expression):
            return expression
        if expression.head in ("Matrix", "Tuple"):
            return [self(part) for part in expression.args]
        self._budget = self._budget or formulas.Budget()
        try:
            return formulas.as_number(expression, self._budget)
        except formulas.FormulaError:
            return expression


class _NoHandles:
    def __init__(self, symbolic: bool) -> None:
        self._evaluate = None if symbolic else Evaluator()

    def lend(self, value: object) -> list[Any]:
        raise packing.Unsendable(f"a {type(value).__name__} is not plain data")

    def borrow(self, handle: list[Any]) -> object:
        return Opaque(str(handle[-1])[:60])

    def generator(self, value: np.random.Generator) -> np.random.Generator:
        return value

    def formula(self, expression: Expression) -> object:
        return self._evaluate(expression) if self._evaluate else expression


def unpacked(data: bytes, *, symbolic: bool = False, live: bool = False) -> Any:
    """The value in bytes that a peer has already accepted or made.

    A formula with no symbols becomes its number, unless `symbolic` is set. A table or a tensor is
    a record of plain data, unless `live` is set.
    """
    try:
        return packing.unpack(data, _NoHandles(symbolic), packing.TREE_SHARE * len(data), live=live)
    except packing.Unsendable as error:
        return Opaque(str(error)[:100])


def true_differences(returned: Any, expected: Any, tolerance: Tolerance) -> Iterator[Difference]:
    """Without those between two formulas that are equal, though written in different ways."""
    for difference in differences(returned, expected, tolerance):
        if isinstance(difference.expected, Expression):
            from grader import formulas

            with contextlib.suppress(formulas.FormulaError):
                if formulas.equivalent(difference.returned, difference.expected).equal is True:
                    continue
        yield difference


def packed(value: object) -> bytes:
    return packing.pack(value, _NoHandles(symbolic=True), LARGEST_VALUE)
