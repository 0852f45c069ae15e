"""Cuts an assertion into a test, which the judge can run, and the operands of that test.

`assert abs(f(x) - 3.14) < tol` becomes the test `abs(_0 - 3.14) < _1`, with the operands `f(x)`,
which is observed beside the answer, and `tol`, which is expected from the solution's run.
"""

import ast
import contextlib
import copy
import re
import unittest
from dataclasses import dataclass

from grader.judge.snippets.dependence import COMPARING_METHODS, Dependence, Level
from grader.runtime.student.snippets import RECORDER

_COMPARING = re.compile(
    r"(numpy|jax\.numpy|torch|c?math)\.(allclose|isclose|array_equal|array_equiv|equal|eq)"
    r"|pytest\.approx"
)
_REDUCING_METHODS = ("all", "any", "max", "min", "sum", "mean", "abs", "item", "norm")
_REDUCING = re.compile(
    r"builtins\.(abs|all|any|max|min|sum|round|float|bool)"
    r"|(numpy|jax\.numpy|torch|math)(\.linalg)?"
    r"\.(abs|absolute|fabs|all|any|max|amax|min|sum|mean|sqrt|square|round|norm)"
)
_TESTING_HELPER = re.compile(r"(numpy|pandas|polars|torch)(\.\w+)*\._?testing(\.\w+)*\.assert_\w+")
# These run code of their own, so their operands are not values to compare.
_RUNS_CODE = re.compile(r"raises|warn|logs", re.IGNORECASE)
_MESSAGES = ("msg", "err_msg")
_ARITHMETIC = (ast.Sub, ast.Div, ast.Pow, ast.BitAnd, ast.BitOr)


@dataclass(frozen=True)
class Operand:
    expression: ast.expr
    expected: bool  # Whether it is worked out beside the solution alone.
    guarded: bool  # Whether `and` or `or` may skip it, so that it is allowed to raise.


@dataclass(frozen=True)
class Assertion:
    test: str  # An expression in `_0`, `_1`, ... and `library(name)`.
    operands: tuple[Operand, ...]
    message: str = ""  # The author's own, where it is plain text.


def assertions_in(
    node: ast.stmt, dependence: Dependence, is_uncaught: bool = False
) -> list[Assertion] | None:
    """None if the statement asserts nothing that can be cut up.

    Where an exception `is_uncaught`, `if wrong: raise ValueError` is an assertion as well.
    """
    match node:
        case ast.Assert(test=test, msg=message):
            pass
        case ast.If(test=wrong, body=[ast.Raise(exc=ast.expr() as error)], orelse=[]):
            kind = dependence.origin(getattr(error, "func", error))
            if kind != "builtins.AssertionError" and not is_uncaught:
                return None
            test, message = ast.UnaryOp(ast.Not(), wrong), next(iter(_arguments(error)), None)
        case ast.Expr(value=ast.Call() as call) if helper := _helper(call, dependence):
            return None if _RUNS_CODE.search(helper) else [_of_helper(helper, call, dependence)]
        case _:
            return None
    return [_Cutter(dependence).assertion(part, message) for part in _conjuncts(test)]


def checks_for_itself(node: ast.stmt, dependence: Dependence) -> bool:
    """Whether the statement raises unless some code did what it should, as `assert_raises` does."""
    if isinstance(node, ast.With):
        calls = [item.context_expr for item in node.items]
    else:
        calls = [node.value] if isinstance(node, ast.Expr) else []
    names = [ast.unparse(c.func).rpartition(".")[2] for c in calls if isinstance(c, ast.Call)]
    return any(name.startswith("assert") or name in ("raises", "warns") for name in names)


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        return [part for value in test.values for part in _conjuncts(value)]
    return [test]


def _arguments(node: ast.expr) -> list[ast.expr]:
    return node.args if isinstance(node, ast.Call) else []


def _helper(call: ast.Call, dependence: Dependence) -> str:
    """The full name of the testing function that is called, or ""."""
    origin = dependence.origin(call.func)
    if origin.startswith("nose.") or _TESTING_HELPER.fullmatch(origin):
        return origin
    method = getattr(call.func, "attr", "")
    is_unittest = method.startswith("assert") and hasattr(unittest.TestCase, method)
    return f"unittest.TestCase.{method}" if is_unittest else ""


def _of_helper(helper: str, call: ast.Call, dependence: Dependence) -> Assertion:
    cutter = _Cutter(dependence)
    message = next((each.value for each in call.keywords if each.arg in _MESSAGES), None)
    name = helper.rpartition(".")[2].replace("_", "").lower()
    if name in ("asserttrue", "ok", "assert", "assertfalse") and call.args:
        test = ast.UnaryOp(ast.Not(), call.args[0]) if name == "assertfalse" else call.args[0]
        return cutter.assertion(test, next(iter(call.args[1:]), message))
    plain = ast.Call(call.func, call.args, [k for k in call.keywords if k.arg not in _MESSAGES])
    if name in ("assertequal", "assertequals", "eq") and not _TESTING_HELPER.fullmatch(helper):
        plain.args, message = call.args[:2], next(iter(call.args[2:]), message)
    # A helper raises if the assertion fails, and otherwise returns None.
    test = ast.Compare(cutter.call(helper, plain), [ast.Is()], [ast.Constant(None)])
    return cutter.finished(test, message)


class _Cutter:
    """Cuts one assertion."""

    def __init__(self, dependence: Dependence) -> None:
        self._dependence = dependence
        self._operands: list[tuple[ast.expr, bool]] = []
        self._guarded = False

    def assertion(self, test: ast.expr, message: ast.expr | None) -> Assertion:
        cut = self._cut(test)
        if ast.unparse(cut) in ("_0", "not _0"):  # Only its truth matters, whatever object it is.
            recorder = ast.Name(RECORDER, ast.Load())
            truth = ast.Call(
                ast.Attribute(recorder, "truth", ast.Load()), [self._operands[0][0]], []
            )
            self._operands[0] = truth, False
        return self.finished(cut, message)

    def finished(self, test: ast.expr, message: ast.expr | None) -> Assertion:
        levels = [self._dependence.operand_level(operand) for operand, _ in self._operands]
        operands = tuple(
            Operand(expression, expected=level < max(levels), guarded=guarded)
            for (expression, guarded), level in zip(self._operands, levels, strict=True)
        )
        said = message.value if isinstance(message, ast.Constant) else ""
        return Assertion(ast.unparse(test), operands, said if isinstance(said, str) else "")

    def call(self, function: str, call: ast.Call) -> ast.expr:
        found = ast.Call(ast.Name("library", ast.Load()), [ast.Constant(function)], [])
        return self._with_arguments(found, call)

    def _with_arguments(self, function: ast.expr, call: ast.Call) -> ast.expr:
        arguments = [self._cut(argument) for argument in call.args]
        keywords = [ast.keyword(each.arg, self._cut(each.value)) for each in call.keywords]
        return ast.Call(function, arguments, keywords)

    def _cut(self, node: ast.expr) -> ast.expr:
        if _is_literal(node):
            return node
        if isinstance(node, ast.Starred):
            return ast.Starred(self._cut(node.value), ast.Load())
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        if not is_negation and not self._compares(node):
            self._operands.append((node, self._guarded))
            return ast.Name(f"_{len(self._operands) - 1}", ast.Load())
        if isinstance(node, ast.Call):
            if origin := self._dependence.origin(node.func):
                return self.call(origin, node)
            assert isinstance(node.func, ast.Attribute)
            method = ast.Attribute(self._cut(node.func.value), node.func.attr, ast.Load())
            return self._with_arguments(method, node)
        if isinstance(node, ast.BoolOp):
            first, was_guarded = self._cut(node.values[0]), self._guarded
            self._guarded = True
            rest = [self._cut(value) for value in node.values[1:]]
            self._guarded = was_guarded
            return ast.BoolOp(node.op, [first, *rest])
        cut = copy.copy(node)
        for field, value in ast.iter_fields(node):
            if isinstance(value, ast.expr):
                setattr(cut, field, self._cut(value))
            elif field == "comparators":
                setattr(cut, field, [self._cut(item) for item in value])
        return cut

    def _compares(self, node: ast.expr) -> bool:
        """Whether the judge should work this out, since a value meets an expected one in it."""
        level = self._dependence.operand_level
        match node:
            case ast.Compare(ops=operators):
                return not any(isinstance(each, ast.Is | ast.IsNot) for each in operators)
            case ast.BoolOp():
                return True
            case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="values"):
                return self._compares(inner)
            case ast.BinOp(left=left, op=operator, right=right):
                if isinstance(operator, ast.Sub | ast.Add) and level(left) != level(right):
                    return True
                either = self._compares(left) or self._compares(right)
                return isinstance(operator, _ARITHMETIC) and either
            case ast.Subscript(value=table, slice=key):  # As in `expected[key]`.
                is_key = not any(isinstance(part, ast.Slice) for part in ast.walk(key))
                return is_key and level(table) <= Level.FIXED and level(key) == Level.ANSWER
            case ast.Call(func=function, args=arguments):
                if origin := self._dependence.origin(function):
                    reduces = _REDUCING.fullmatch(origin) and any(map(self._compares, arguments))
                    return bool(_COMPARING.fullmatch(origin) or reduces)
                if isinstance(function, ast.Attribute):
                    reduces = function.attr in _REDUCING_METHODS and self._compares(function.value)
                    return function.attr in COMPARING_METHODS or reduces
        return False


def _is_literal(node: ast.expr) -> bool:
    with contextlib.suppress(ValueError, TypeError, SyntaxError):
        ast.literal_eval(node)
        return True
    return False
