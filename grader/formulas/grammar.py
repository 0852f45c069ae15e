"""The grammar of typed formulas, and the expression that each of its rules builds."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

import lark

from grader.formulas.errors import FormulaError
from grader.formulas.products import (
    Factor,
    called,
    divided,
    multiplied,
    negated,
    operand,
    product,
    raised,
)
from grader.formulas.tokens import Token
from grader.values.expressions import Expression, apply, double, number, symbol

_GRAMMAR = r"""
start: items
items: either (COMMA either)* COMMA?
?either: both (_OR both)*
?both: negation (_AND negation)*
?negation: relation | _NOT negation -> negation
?relation: sum (RELATION sum)*
sum: SIGN* row (SIGN+ row)*
row: _factor+ (TIMES SIGN* _factor+)*

_factor: power | function | repeat | derivative
function: FUNCTION [_BELOW atom] [POWER index]
repeat: REPEAT _BELOW atom POWER index
derivative: DERIVATIVE
index: SIGN* atom
?power: postfix | postfix POWER SIGN* power
?postfix: atom | postfix POSTFIX

?atom: NUMBER -> number
    | NAME -> name
    | IMAGINARY -> imaginary
    | ROUND [items] _END_ROUND -> round
    | SQUARE [items] _END_SQUARE -> square
    | CURLY [items] _END_CURLY -> curly
    | SET [items] _END_SET -> set
    | FENCE sum END_FENCE -> fence
    | CALL ROUND items _END_ROUND -> call
    | CALL CURLY items _END_CURLY -> call
    | FRACTION atom atom -> fraction
    | BINOMIAL atom atom -> binomial
    | ROOT atom -> square_root
    | NTH_ROOT atom atom -> root
    | INTEGRAL [_BELOW index POWER index] sum DIFFERENTIAL -> integral
    | BEGIN cells (_ROW cells)* _END -> environment
cells: either (_CELL either)*

%declare NUMBER NAME IMAGINARY CALL FUNCTION REPEAT DERIVATIVE INTEGRAL DIFFERENTIAL
%declare FRACTION BINOMIAL ROOT NTH_ROOT
%declare SIGN TIMES POWER POSTFIX RELATION COMMA _AND _OR _NOT _BELOW
%declare ROUND SQUARE CURLY SET FENCE BEGIN _ROW _CELL
%declare _END_ROUND _END_SQUARE _END_CURLY _END_SET END_FENCE _END
"""

_RELATIONS = {"<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge", "=": "Eq", "==": "Eq", "!=": "Ne"}
_FENCES = {"⌊⌋": "floor", "⌈⌉": "ceiling", "⟦⟧": "Abs"}
_POSTFIXES = {"!": "factorial", "!!": "factorial2", ".T": "Transpose"}
_MAX_DIGITS = 4000


def parse(tokens: list[Token]) -> Expression:
    """Names are all symbols as yet, and `±` is a factor with that head."""
    try:
        expression: Expression = _parser().parse(tokens)  # type: ignore[assignment]
    except lark.UnexpectedToken as error:
        if error.token.type == "$END":
            raise FormulaError("The formula ends too soon: something is missing.") from None
        raise FormulaError(f"The formula has {error.token.value.text!r} out of place.") from None
    return expression


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer=_Tokens, transformer=_Builder())


class _Tokens(lark.lexer.Lexer):
    """Hands Lark the tokens, each as the value of one of its own."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[lark.Token]:  # type: ignore[override]
        for token in tokens:
            wrapped = lark.Token(token.kind, token.text)
            wrapped.value = token
            yield wrapped


def _literal(text: str) -> Expression:
    mantissa, _, power = text.lower().partition("e")
    if len(mantissa) > _MAX_DIGITS or len(power) > 9:
        raise FormulaError(f"The number {text[:12]}... is too long.")
    if text.isdigit():
        return number(int(text))
    if abs(Decimal(text).adjusted()) < 300:
        return double(float(text))
    return multiplied([number(Fraction(mantissa)), raised(number(10), number(int(power or 0)))])


def _signed(signs: list[Any], value: Expression) -> Expression:
    for sign in signs:
        if sign in ("±", "∓"):
            value = multiplied([Expression("±"), value])
        if sign in ("-", "∓"):
            value = negated(value)
    return value


def _listed(items: tuple[tuple[Expression, ...], bool] | None, head: str) -> Expression:
    """Brackets make a list only if they are empty or hold a comma."""
    if items is None:
        return Expression(head)
    values, has_comma = items
    return Expression(head, values) if has_comma else values[0]


def _atom(token: Any, value: Expression, kind: str) -> Factor:
    return Factor(value, kind, token.value.is_spaced)


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, Any]):
    """One method for each rule. Sums and above are expressions; the rules below are factors."""

    def start(self, items: Any) -> Expression:
        return _listed(items, "Tuple")

    def items(self, *parts: Any) -> tuple[tuple[Expression, ...], bool]:
        return parts[::2], len(parts) > 1

    def either(self, *parts: Expression) -> Expression:
        return apply("Or", *parts)

    def both(self, *parts: Expression) -> Expression:
        return apply("And", *parts)

    def negation(self, part: Expression) -> Expression:
        return apply("Not", part)

    def relation(self, *parts: Any) -> Expression:
        links = [
            apply(_RELATIONS[parts[i]], parts[i - 1], parts[i + 1]) for i in range(1, len(parts), 2)
        ]
        return links[0] if len(links) == 1 else apply("And", *links)

    def sum(self, *parts: Any) -> Expression:
        terms: list[Expression] = []
        signs: list[str] = []
        for part in parts:
            if isinstance(part, str):
                signs.append(part)
                continue
            if signs == ["-"] and not terms:  # As in Python, `-a // b` divides -a.
                part, signs = [Factor(Expression("-"), "minus"), *part], []
            terms.append(_signed(signs, product(part)))
            signs = []
        return terms[0] if len(terms) == 1 else apply("Add", *map(operand, terms))

    def row(self, *parts: Any) -> list[Factor]:
        factors = []
        for part in parts:
            if isinstance(part, Factor):
                factors.append(part)
            elif part in ("±", "∓"):
                raise FormulaError(f"Put brackets round the factor that begins with {part}.")
            elif part != "+":
                factors.append(Factor(Expression(str(part)), "minus" if part == "-" else "sign"))
        return factors

    def function(self, name: Any, base: Factor | None, _: Any, power: Factor | None) -> Factor:
        if base is not None and name != "log":
            raise FormulaError(f"{name} takes no subscript.")
        head = Expression(str(name), (base.whole,) if base else ())
        return Factor(head, "function", name.value.is_spaced, power)

    def repeat(self, sign: Any, start: Factor, _: Any, end: Factor) -> Factor:
        if start.value.head != "Eq" or len(start.value.args) != 2:
            raise FormulaError(f"Write the limits as in {sign}_{{k=1}}^{{n}}.")
        limits = apply("Tuple", *start.value.args, end.whole)
        return _atom(sign, apply("Sum" if sign == "\\sum" else "Product", limits), "repeat")

    def derivative(self, token: Any) -> Factor:
        by = apply("Tuple", symbol(token[1:]), number(int(token[0])))
        return _atom(token, apply("Derivative", by), "derivative")

    def index(self, *parts: Any) -> Factor:
        return Factor(_signed(list(parts[:-1]), parts[-1].whole), parts[-1].kind)

    def power(self, base: Factor, mark: Any, *parts: Any) -> Factor:
        *signs, power = parts
        is_bare = power.kind in ("name", "number")
        exponent = Factor(_signed(signs, power.whole), power.kind)
        return base._replace(power=exponent, is_bare_power=is_bare)

    def postfix(self, factor: Factor, mark: Any) -> Factor:
        if mark == "°":
            value = multiplied([factor.whole, divided(Expression("pi"), number(180))])
        else:
            value = apply(_POSTFIXES[mark], factor.whole)
        return Factor(value, "call", factor.is_spaced)

    def number(self, token: Any) -> Factor:
        return _atom(token, _literal(str(token)), "number")

    def name(self, token: Any) -> Factor:
        return _atom(token, symbol(str(token)), "name")

    def imaginary(self, token: Any) -> Factor:
        return _atom(token, Expression("I"), "name")

    def round(self, token: Any, items: Any) -> Factor:
        return _atom(token, _listed(items, "Tuple"), "bracket")

    def square(self, token: Any, items: Any) -> Factor:
        values: tuple[Expression, ...] = items[0] if items else ()
        is_matrix = len(values) == 1 and values[0].head == "Matrix"  # \left[\begin{matrix}...
        return _atom(token, values[0] if is_matrix else Expression("Tuple", values), "bracket")

    def curly(self, token: Any, items: Any) -> Factor:
        return _atom(token, _listed(items, "FiniteSet"), "bracket")

    def set(self, token: Any, items: Any) -> Factor:
        return _atom(token, Expression("FiniteSet", items[0] if items else ()), "bracket")

    def fence(self, opening: Any, inside: Expression, closing: Any) -> Factor:
        if opening + closing not in _FENCES:
            raise FormulaError("The brackets of a floor, ceiling or absolute value do not match.")
        return _atom(opening, apply(_FENCES[opening + closing], inside), "call")

    def call(self, name: Any, _: Any, items: Any) -> Factor:
        return _atom(name, called(str(name), items[0]), "call")

    def fraction(self, token: Any, top: Factor, bottom: Factor) -> Factor:
        value = divided(top.whole, bottom.whole)
        is_numeric = top.value.head == bottom.value.head == "Number"
        is_proper = is_numeric and 0 < top.value.value < bottom.value.value
        return _atom(token, value, "fraction" if is_proper else "quotient")

    def binomial(self, token: Any, top: Factor, bottom: Factor) -> Factor:
        return _atom(token, apply("binomial", top.whole, bottom.whole), "call")

    def square_root(self, token: Any, inside: Factor) -> Factor:
        return _atom(token, called("sqrt", (inside.whole,)), "call")

    def root(self, token: Any, degree: Factor, inside: Factor) -> Factor:
        return _atom(token, called("root", (inside.whole, degree.whole)), "call")

    def integral(self, token: Any, low: Any, _: Any, high: Any, body: Any, by: Any) -> Factor:
        ends = () if low is None else (low.whole, high.whole)
        return _atom(token, apply("Integral", body, apply("Tuple", symbol(str(by)), *ends)), "call")

    def cells(self, *parts: Expression) -> Expression:
        return apply("Tuple", *parts)

    def environment(self, name: Any, *rows: Expression) -> Factor:
        if not name.endswith(("matrix", "array", "cases")) or len({len(r.args) for r in rows}) > 1:
            raise FormulaError(f"The {name} environment is unknown, or its rows differ in length.")
        value = apply("Piecewise" if name.endswith("cases") else "Matrix", *rows)
        return _atom(name, apply("Determinant", value) if name == "vmatrix" else value, "bracket")
