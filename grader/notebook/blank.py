"""The rule for an answer that was left blank, as source and as the value that it runs to.

A blank is `...` or `None`; a function that holds only a docstring, `pass`, `...` or
`raise NotImplementedError`; or a class whose public methods are all such functions.
"""

import ast
import dis
import types
from collections.abc import Mapping
from typing import TypeVar

from grader.notebook.source import bound_names, parse_cell

BLANK_ERROR = "NotImplementedError"

Method = TypeVar("Method")


def is_blank_statement(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        methods = _public({p.name: p for p in node.body if isinstance(p, ast.FunctionDef)})
        return bool(methods) and all(map(is_blank_statement, methods))
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return all(map(_does_nothing, node.body))
    return isinstance(node, ast.Assign | ast.AnnAssign) and _is_gap(node.value)


def is_blank_value(value: object) -> bool:
    if isinstance(value, type):
        methods = _public(
            {n: m for n, m in vars(value).items() if isinstance(m, types.FunctionType)}
        )
        return bool(methods) and all(map(is_blank_value, methods))
    if isinstance(value, types.FunctionType):
        return _is_blank_code(value.__code__)
    return value is ... or value is None


def has_gap(function: ast.FunctionDef) -> bool:
    """Whether some of a function is still to be written, though the rest may be there."""
    for node in ast.walk(function):
        if isinstance(node, ast.Raise) and _does_nothing(node):
            return True
        value = getattr(node, "value", None) if isinstance(node, ast.stmt) else None
        if isinstance(value, ast.Constant) and value.value is ...:
            return True
    return False


def answered_names(source: str) -> set[str]:
    """The names that a cell defines or assigns as something other than a blank."""
    tree = parse_cell(source)
    bound = bound_names(tree) if tree else {}
    return {name for name, node in bound.items() if not is_blank_statement(node)}


def squeezed(source: str) -> str:
    """For comparing a cell with the one handed out: editors change white space unasked."""
    return "".join(source.split())


def _public(methods: Mapping[str, Method]) -> list[Method]:
    """A stub often comes with its `__init__` written. With no public method, all of them count."""
    public = [method for name, method in methods.items() if not name.startswith("_")]
    return public or list(methods.values())


def _is_gap(value: ast.expr | None) -> bool:
    return value is None or (isinstance(value, ast.Constant) and value.value in (..., None))


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Return(value=value):
            return _is_gap(value)
        case ast.Raise(exc=ast.Name(id=name) | ast.Call(func=ast.Name(id=name))):
            return name == BLANK_ERROR
    return False


def _is_blank_code(code: types.CodeType) -> bool:
    if code.co_names not in ((), (BLANK_ERROR,)):
        return False
    steps = [s for s in dis.get_instructions(code) if s.opname not in ("RESUME", "NOP")]
    if code.co_names:  # It must raise on every path.
        return not any(step.opname.startswith("RETURN_") for step in steps)
    first, *rest = steps
    loads_gap = first.opcode in dis.hasconst and first.argval in (..., None)
    return loads_gap and all(step.opname == "RETURN_VALUE" for step in rest)
