"""Reads anything that can stand for a formula: text, SymPy, numbers and collections of these."""

import numbers
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.formulas.errors import FormulaError
from grader.formulas.forms import bound_names, free_symbols
from grader.formulas.functions import DOUBLE_ERROR
from grader.formulas.names import CONSTANTS, Vocabulary, function_head
from grader.formulas.products import TOO_DEEP
from grader.formulas.spelling import respell
from grader.formulas.tokens import tokenize
from grader.values.expressions import (
    MAX_DEPTH,
    MAX_NODES,
    OVERSIZED,
    Expression,
    apply,
    double,
    from_sympy,
    number,
    symbol,
    within_limits,
)

_MAX_TEXT = 10_000


def read(value: Any, symbols: Iterable[str] | None = None) -> Expression:
    """The formula as a tree. The names in `symbols` win over every built-in meaning."""
    return _Reader(map(str, symbols or ()), _lone_letters([value])).read(value)


def read_pair(
    answer: Any, reference: Any, declared: Collection[str]
) -> tuple[Expression, Expression]:
    """Reads both, so that the reference's symbols can be told apart in the answer's text."""
    letters = _lone_letters([answer, reference])
    if not declared and isinstance(reference, str) and not isinstance(answer, str):
        # With nothing declared, only the answer's symbols can say that `lr` is one name.
        names = free_symbols(read(answer)) - CONSTANTS.keys()
        declared = {name for name in names if not function_head(name)}
    expected = _Reader(declared, letters).read(reference)
    return _Reader({*declared, *free_symbols(expected)}, letters).read(answer), expected


def _lone_letters(values: Iterable[Any]) -> set[str]:
    texts = (value[:_MAX_TEXT] for value in values if isinstance(value, str))
    pattern = r"(?<![A-Za-z_\\])(?:[A-Za-z](?![A-Za-z_(])|[A-Za-eijk-z](?=\())"
    return {letter for text in texts for letter in re.findall(pattern, text)}


class _Reader:
    """Reads one formula, within one allowance of size."""

    def __init__(self, declared: Iterable[str], letters: Iterable[str]) -> None:
        self._vocabulary = Vocabulary(declared, letters)
        self._items_left, self._text_left = MAX_NODES, _MAX_TEXT

    def read(self, value: Any) -> Expression:
        expression = self._read(value, 0)
        if not within_limits(expression):
            raise FormulaError(TOO_DEEP)
        return self._with_declared_names(expression, frozenset())

    def _read(self, value: Any, depth: int) -> Expression:
        self._items_left -= 1
        if depth > MAX_DEPTH or self._items_left < 0:
            raise FormulaError(TOO_DEEP)
        if isinstance(value, Expression):
            return value
        if isinstance(value, str):
            return self._parse(value)
        if hasattr(value, "free_symbols"):
            return from_sympy(value)
        if hasattr(value, "tolist"):
            return self._read(_from_numpy(value), depth + 1)
        if isinstance(value, list | tuple | set | frozenset):
            items = [self._read(item, depth + 1) for item in value]
            if isinstance(value, list | tuple):
                return apply("Tuple", *items)
            return apply("FiniteSet", *sorted(items, key=_sorting_key))
        return _from_number(value)

    def _parse(self, text: str) -> Expression:
        from grader.formulas.grammar import parse  # Loads Lark.

        self._text_left -= len(text)
        if self._text_left < 0:
            raise FormulaError(f"The formula is longer than {_MAX_TEXT:,} characters.")
        tokens = tokenize(respell(" ".join(text.split())), self._vocabulary)
        if not tokens:
            raise FormulaError("The formula is empty.")
        parsed = parse(tokens)
        if not within_limits(parsed):
            raise FormulaError(TOO_DEEP)
        return _both_signs(self._with_constants(parsed, frozenset()))

    def _with_constants(self, node: Expression, bound: frozenset[str]) -> Expression:
        """Gives `e`, `i` and `pi` their usual meanings, unless they are declared or bound."""
        if node.head == "Symbol":
            if node.value in bound or node.value in self._vocabulary.declared:
                return node
            stem, _, index = node.value.partition("_")
            if index in bound:
                return apply("Indexed", symbol(stem), symbol(index))
            return Expression(CONSTANTS[node.value]) if node.value in CONSTANTS else node
        inner = bound | bound_names(node)
        args = tuple([self._with_constants(arg, inner) for arg in node.args])
        if node.head == "Pow" and len(args) == 2 and args[0].head == "E":
            return apply("exp", args[1])
        return Expression(node.head, args, node.value)

    def _with_declared_names(self, node: Expression, bound: frozenset[str]) -> Expression:
        """SymPy's `s_{i}` is a declared `s_i`. So is `s[i]`, unless `i` runs over a sum."""
        if node.head == "Symbol" and node.value not in bound:
            return symbol(self._vocabulary.symbol(node.value) or node.value)
        if not node.args:
            return node
        if node.head == "Indexed" and all(
            arg.head in ("Symbol", "Number") and arg.value not in bound for arg in node.args
        ):
            name = "_".join(map(str, node.args))
            return symbol(self._vocabulary.symbol(name) or name)
        inner = bound | bound_names(node)
        args = tuple([self._with_declared_names(arg, inner) for arg in node.args])
        return Expression(node.head, args, node.value)


def _sorting_key(item: Expression) -> str:
    return str(item if within_limits(item) else OVERSIZED)


def _from_numpy(value: Any) -> Any:
    if getattr(value, "size", 0) > MAX_NODES:
        raise FormulaError(TOO_DEEP)
    if getattr(value, "dtype", None) in ("float16", "float32"):  # It means the digits it shows.
        value = value.astype(str).astype(float)
    plain = value.tolist()
    return complex(value) if type(plain) is type(value) else plain  # A long double stays one.


def _from_number(value: Any) -> Expression:
    if isinstance(value, bool):
        return Expression("true" if value else "false")
    if isinstance(value, numbers.Rational):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real | Decimal):
        return double(float(value))
    if isinstance(value, numbers.Complex):
        # A part this much smaller than the other is rounding, as in cmath.exp(1j * pi).
        parts = (float(value.real), float(value.imag))
        noise = max(map(abs, parts)) * DOUBLE_ERROR
        real, imaginary = (double(0.0 if abs(part) < noise else part) for part in parts)
        if imaginary.value == 0:
            return real
        return apply("Add", real, apply("Mul", imaginary, Expression("I")))
    raise FormulaError(
        f"A value of type {type(value).__name__} is not a formula. "
        "Give a SymPy expression, a number or text."
    )


def _both_signs(expression: Expression) -> Expression:
    """A formula with `±` is the set of its two readings."""
    if not any(node.head == "±" for node in expression.walk()):
        return expression

    def reading(node: Expression, sign: int) -> Expression:
        if node.head == "±":
            return number(sign)
        return Expression(node.head, tuple([reading(arg, sign) for arg in node.args]), node.value)

    members = expression.args if expression.head == "FiniteSet" else (expression,)
    return apply("FiniteSet", *(reading(member, sign) for member in members for sign in (1, -1)))
