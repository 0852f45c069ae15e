"""Formulas, which cross as expressions. `grader.formulas` decides whether two are equal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from grader.values import expressions
from grader.values.entry import ValueType, is_library_class

if TYPE_CHECKING:
    from grader.values.packing import Packer, Unpacker


def is_symbolic(value: object) -> bool:
    return is_library_class(type(value), "sympy", "Basic", "MatrixBase")


class Formulas(ValueType):
    tag = 11

    def claims(self, cls: type) -> bool:
        if is_library_class(cls, "sympy", "Lambda"):  # It is a function.
            return False
        return cls is expressions.Expression or is_library_class(
            cls, "sympy", "Basic", "MatrixBase"
        )

    def pack(self, value: Any, packer: Packer) -> Any:
        if not isinstance(value, expressions.Expression):
            value = expressions.from_sympy(value)
        return [self.tag, expressions.to_plain(value)]

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        return unpacker.handles.formula(expressions.from_plain(parts[0]))
