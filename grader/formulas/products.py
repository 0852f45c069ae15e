"""Reads a row of factors: products with no sign, functions with no brackets, and their traps."""

from fractions import Fraction
from typing import NamedTuple

from grader.formulas.errors import FormulaError, ambiguous
from grader.formulas.names import TRIGONOMETRIC
from grader.values.expressions import MAX_DEPTH, Expression, apply, number, symbol, within_limits

MINUS_ONE = number(-1)
TOO_DEEP = "The formula is too long or too deeply nested."


class Factor(NamedTuple):
    """A parsed piece, with what is needed of how it was written.

    `kind` is number, name, bracket, call, fraction or quotient for a value. A function, repeat or
    derivative still waits for its argument; a sign or a minus stands between factors.
    """

    value: Expression
    kind: str
    is_spaced: bool = False
    power: "Factor | None" = None
    is_bare_power: bool = False  # Its exponent has nothing to show where it ends.

    @property
    def whole(self) -> Expression:
        return self.value if self.power is None else raised(self.value, self.power.whole)


def operand(value: Expression) -> Expression:
    """In arithmetic, square or curly brackets round one value only group it."""
    is_group = (
        value.head in ("Tuple", "FiniteSet")
        and len(value.args) == 1
        and value.args[0].head != "Tuple"
    )
    return value.args[0] if is_group else value


def raised(base: Expression, power: Expression) -> Expression:
    return apply("Pow", operand(base), operand(power))


def negated(value: Expression) -> Expression:
    if value.head in ("Number", "Float"):
        return Expression(value.head, value=-value.value)
    return apply("Mul", MINUS_ONE, operand(value))


def multiplied(values: list[Expression]) -> Expression:
    return values[0] if len(values) == 1 else apply("Mul", *map(operand, values))


def divided(top: Expression, bottom: Expression) -> Expression:
    return multiplied([top, raised(bottom, MINUS_ONE)])


def called(head: str, args: tuple[Expression, ...]) -> Expression:
    """A function of its arguments, under the head that SymPy gives it."""
    match head, args:
        case "sqrt" | "cbrt", [x]:
            return raised(x, number(Fraction(1, 2 if head == "sqrt" else 3)))
        case "root", [x, degree]:
            return raised(x, raised(degree, MINUS_ONE))
        case "Rational", [top, bottom]:
            return divided(top, bottom)
        case "Rational" | "Integer" | "Float", [x]:
            return x
        case "Matrix", [rows] if rows.head == "Tuple":
            return apply(head, *(r if r.head == "Tuple" else apply("Tuple", r) for r in rows.args))
        case "Tuple" | "Max" | "Min", [items] if items.head in ("Tuple", "FiniteSet"):
            return apply(head, *items.args)
        case "Interval", [low, high]:
            return apply(head, low, high, Expression("false"), Expression("false"))
    return Expression(head, args)


def product(factors: list[Factor], depth: int = 0) -> Expression:
    """The value of factors and the signs between them, from left to right."""
    if depth > MAX_DEPTH:
        raise FormulaError(TOO_DEEP)
    values: list[Expression] = []
    position, sign = 0, "*"
    while position < len(factors):
        if factors[position].kind == "sign":
            sign = factors[position].value.head
            _check_fractional_power(*factors[position - 1 : position + 2])
            position += 1
        run, position = _run(factors, position, depth)
        if sign in ("/", "//", "%") and len(run) > 1:
            top, first, rest = map(_shown, (multiplied(values), run[0], multiplied(run[1:])))
            raise ambiguous(
                f"{top}{sign}{first} {rest}",
                f"({top}{sign}{first})*{rest}",
                f"{top}{sign}({first}*{rest})",
            )
        if sign == "/":
            values.append(raised(run[0], MINUS_ONE))
        elif sign == "//":
            values = [apply("floor", divided(multiplied(values), run[0]))]
        elif sign == "%":
            values = [apply("Mod", multiplied(values), run[0])]
        else:
            values += run
    return multiplied(values)


def _shown(value: Expression) -> str:
    if not within_limits(value):
        raise FormulaError(TOO_DEEP)
    return f"({value})" if value.head == "Add" else str(value)


def _run(factors: list[Factor], position: int, depth: int) -> tuple[list[Expression], int]:
    """The values that stand side by side from `position`, and where they end."""
    values: list[Expression] = []
    is_negative = False
    while position < len(factors) and factors[position].kind != "sign":
        factor = factors[position]
        if values:
            _check_neighbours(factors[position - 1], factor)
        position += 1
        if factor.kind == "minus":
            is_negative = not is_negative
        elif factor.kind in ("repeat", "derivative"):
            if position == len(factors) or factors[position].kind == "sign":
                raise FormulaError(f"Nothing follows the {factor.value.head} sign.")
            body = operand(product(factors[position:], depth + 1))
            values.append(apply(factor.value.head, body, *factor.value.args))
            position = len(factors)
        elif factor.kind == "function":
            value, position = _bare_call(factors, position, depth)
            values.append(value)
        else:
            values.append(factor.whole)
    return [negated(values[0]), *values[1:]] if is_negative else values, position


def _check_fractional_power(left: Factor, sign: Factor, right: Factor) -> None:
    """Nobody raises to the power 1, so `x^1/2` may well be meant as a root."""
    if (
        left.power
        and left.is_bare_power
        and left.power.value in (number(1), MINUS_ONE)
        and sign.value.head == "/"
        and right.kind == "number"
    ):
        base, top, bottom = map(_shown, (left.value, left.power.value, right.whole))
        raise ambiguous(
            f"{base}^{top}/{bottom}", f"{base}^({top}/{bottom})", f"({base}^{top})/{bottom}"
        )


def _check_neighbours(left: Factor, right: Factor) -> None:
    is_plain_number = left.kind == "number" and left.power is None
    if is_plain_number and right.kind == "number":
        first, second = _shown(left.value), _shown(right.value)
        raise ambiguous(f"{first} {second}", f"{first}*{second}", "one number, with no space")
    if is_plain_number and right.kind == "fraction" and left.value.head == "Number":
        first, second = _shown(left.value), _shown(right.value)
        raise ambiguous(f"{first} {second}", f"{first} + {second}", f"{first}*{second}")
    if (
        left.power
        and left.is_bare_power
        and not right.is_spaced
        and right.kind in ("name", "number")
    ):
        has_constant_base = left.kind == "number" or left.value == symbol("e")
        # `x^2y` and `x^ny^m` are everyday products; `e^2x` and `x^ny` are not clear.
        is_unclear = has_constant_base if left.power.kind == "number" else right.power is None
        if is_unclear:
            base, power, rest = map(_shown, (left.value, left.power.whole, right.whole))
            raise ambiguous(
                f"{base}^{power}{rest}", f"{base}^({power}*{rest})", f"({base}^{power})*{rest}"
            )


def _bare_call(factors: list[Factor], position: int, depth: int) -> tuple[Expression, int]:
    """Applies the function before `position`: `sin 2x cos x` is sin(2x) cos(x)."""
    function = factors[position - 1]
    head = function.value.head
    if depth > MAX_DEPTH:
        raise FormulaError(TOO_DEEP)
    first = factors[position] if position < len(factors) else None
    if first is None or first.kind in ("sign", "minus", "repeat", "derivative"):
        raise FormulaError(f"{head} needs an argument. Write {head}(...).")
    if first.kind == "function":
        argument, end = _bare_call(factors, position + 1, depth + 1)
    elif first.kind in ("bracket", "call"):
        argument, end = first.whole, position + 1
        if first.kind == "bracket" and first.power:
            inner, outer = _shown(first.value), _shown(first.power.whole)
            raise ambiguous(
                f"The power after {head}", f"({head}({inner}))^{outer}", f"{head}({inner}^{outer})"
            )
    else:
        argument, end = _bare_argument(head, factors, position)
    power = function.power.whole if function.power else None
    if power is not None and power.head == "Number" and power.value == -1:
        if head not in TRIGONOMETRIC:
            raise ambiguous(f"{head}^-1", f"1/{head}(...)", "the inverse function")
        head, power = "a" + head, None
    value = called(head, (operand(argument), *function.value.args))
    return value if power is None else raised(value, power), end


def _bare_argument(head: str, factors: list[Factor], start: int) -> tuple[Expression, int]:
    end = start + 1
    while end < len(factors):
        last, factor = factors[end - 1], factors[end]
        divides = factor.kind == "sign" and factor.value.head == "/"
        if divides and head != "sqrt" and factors[end + 1].kind not in ("function", "call"):
            inside, rest = _shown(product(factors[start:end])), _shown(factors[end + 1].whole)
            raise ambiguous(
                f"{head} {inside}/{rest}", f"{head}({inside})/{rest}", f"{head}({inside}/{rest})"
            )
        if factor.kind not in ("name", "number", "bracket", "fraction", "quotient"):
            break
        # After a coefficient the argument goes on, as in `sin 2 pi x` and `cos omega t`.
        is_coefficient = last.kind != "name" or len(last.value.value or "") > 1
        goes_on = factor.kind == "name" and (is_coefficient or not factor.is_spaced)
        if head == "sqrt" or not goes_on or (factor.power and factor.value == symbol("e")):
            inside, rest = _shown(product(factors[start:end])), _shown(factor.whole)
            raise ambiguous(
                f"{head} {inside} {rest}", f"{head}({inside})*{rest}", f"{head}({inside}*{rest})"
            )
        end += 1
    return product(factors[start:end]), end
