"""A formula as a plain tree, and its passage from SymPy, across the wire and back to SymPy.

Heads carry SymPy's names. Three kinds of leaf hold a value: a `Symbol` its name, a `Number` an
exact fraction, and a `Float` a double. A `Matrix` holds one `Tuple` for each row.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import msgspec

MAX_NODES = 20_000
MAX_DEPTH = 100
MAX_NUMBER_BITS = 14_000  # Just inside the 4,300 digits that Python will print.
MAX_NAME_LENGTH = 100


class Expression(msgspec.Struct, frozen=True, cache_hash=True):
    """One node of a formula."""

    head: str
    args: tuple["Expression", ...] = ()
    value: Any = None

    def __str__(self) -> str:
        text = _written(self)
        return text if len(text) <= 300 else text[:297] + "..."

    def __repr__(self) -> str:
        return str(self)

    def walk(self) -> Iterator["Expression"]:
        """This node and all below it, parents first."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.args))


# Stands for a formula past the limits. Like any unknown head, it is judged "undecided".
OVERSIZED = Expression("Oversized")

_SYMPY_HEADS = {
    "Pi": "pi",
    "Exp1": "E",
    "ImaginaryUnit": "I",
    "Infinity": "oo",
    "ComplexInfinity": "zoo",
    "NaN": "nan",
    "BooleanTrue": "true",
    "BooleanFalse": "false",
    "Equality": "Eq",
    "Unequality": "Ne",
    "StrictLessThan": "Lt",
    "LessThan": "Le",
    "StrictGreaterThan": "Gt",
    "GreaterThan": "Ge",
    "ExprCondPair": "Tuple",
    "EmptySet": "FiniteSet",
    "MatAdd": "Add",
    "MatPow": "Pow",
}
_CONSTANTS = frozenset(
    {"pi", "E", "I", "oo", "zoo", "nan", "true", "false", "EulerGamma", "GoldenRatio", "Catalan"}
)
_RELATIONS = {"Eq": "==", "Ne": "!=", "Lt": "<", "Le": "<=", "Gt": ">", "Ge": ">="}
_OPERATORS = frozenset(
    {"Add", "Mul", "Pow", "Tuple", "FiniteSet", "Interval", "Union", "And", "Or", "Not", "Max"}
    | {"Min", "Sum", "Product", "Derivative", "Integral", "Subs", "Limit", "Indexed", *_RELATIONS}
)


def symbol(name: str) -> Expression:
    return Expression("Symbol", value=name)


def number(value: int | Fraction) -> Expression:
    return Expression("Number", value=Fraction(value))


def double(value: float) -> Expression:
    if math.isnan(value):
        return Expression("nan")
    if math.isinf(value):
        return Expression("oo") if value > 0 else apply("Mul", number(-1), Expression("oo"))
    return Expression("Float", value=float(value))


def apply(head: str, *args: Expression) -> Expression:
    return Expression(head, args)


def within_limits(expression: Expression) -> bool:
    """Whether the tree is small and shallow enough for every recursive walk over it."""
    level, count = [expression], 0
    for _ in range(MAX_DEPTH):
        count += len(level)
        if count + sum(len(node.args) for node in level) > MAX_NODES:
            return False
        if any(_has_oversized_value(node) for node in level):
            return False
        level = [arg for node in level for arg in node.args]
        if not level:
            return True
    return False


def _has_oversized_value(node: Expression) -> bool:
    if node.head == "Number":
        return any(part.bit_length() > MAX_NUMBER_BITS for part in node.value.as_integer_ratio())
    return len(node.value if node.head == "Symbol" else node.head) > MAX_NAME_LENGTH


def from_sympy(obj: Any) -> Expression:
    """Copies a SymPy expression, set or matrix, without evaluating anything."""
    import sympy

    nodes_left = MAX_NODES

    def copy(part: Any, depth: int) -> Expression:
        nonlocal nodes_left
        nodes_left -= 1
        if nodes_left < 0 or depth > MAX_DEPTH:
            raise OverflowError
        if isinstance(part, sympy.Symbol | sympy.core.symbol.Str):
            return symbol(str(part.name))
        if isinstance(part, sympy.Rational):
            return number(Fraction(int(part.p), int(part.q)))
        if isinstance(part, sympy.Float):
            return _from_sympy_float(part)
        if part is sympy.S.NegativeInfinity:
            return double(-math.inf)
        if isinstance(part, sympy.Poly):
            return copy(part.as_expr(), depth)
        if isinstance(part, sympy.UnevaluatedExpr | sympy.IndexedBase | sympy.Idx):
            return copy(part.args[0], depth)
        if isinstance(part, sympy.MatrixBase | sympy.Identity | sympy.ZeroMatrix):
            height, width = part.shape
            if height.__class__ is int or (height.is_Integer and width.is_Integer):
                rows = (tuple(part[i, j] for j in range(width)) for i in range(height))
                if height * max(width, 1) > MAX_NODES:
                    raise OverflowError
                return apply("Matrix", *(copy(row, depth + 1) for row in rows))
        if isinstance(part, sympy.NDimArray):
            return copy(part.tolist(), depth)
        if isinstance(part, list | tuple):
            return apply("Tuple", *(copy(item, depth + 1) for item in part))
        name = type(part).__name__
        if name in ("Symbol", "Number", "Float"):  # A function that is named like a leaf.
            name += "_"
        children = part.args if isinstance(part, sympy.Basic) else ()
        return apply(_SYMPY_HEADS.get(name, name), *(copy(arg, depth + 1) for arg in children))

    try:
        expression = copy(obj, 1)
    except OverflowError:
        return OVERSIZED
    return expression if within_limits(expression) else OVERSIZED


def _from_sympy_float(value: Any) -> Expression:
    negative, mantissa, exponent, bits = value._mpf_
    if abs(exponent + bits) > 1000:  # Beyond the range of a double.
        fraction = double((-1) ** negative * int(mantissa) / 2**bits)
        return apply("Mul", fraction, apply("Pow", number(2), number(int(exponent + bits))))
    # With fewer digits than a double, it means the digits that it shows.
    return double(float(str(value) if value._prec < 53 else value))


def to_sympy(expression: Expression) -> Any:
    """Builds the SymPy object. SymPy evaluates as it builds, so the tree must be trusted."""
    import sympy

    head, value = expression.head, expression.value
    if head == "Symbol":
        return sympy.Symbol(value)
    if head == "Number":
        return sympy.Rational(value.numerator, value.denominator)
    if head == "Float":
        return sympy.Float(value)
    if head in _CONSTANTS:
        return getattr(sympy, head)
    args = [to_sympy(arg) for arg in expression.args]
    if head == "Matrix":
        return sympy.Matrix([list(row) for row in args])
    if head in _OPERATORS:
        return getattr(sympy, head)(*args)
    if head in sympy.functions.__all__ or head == "Mod":
        return getattr(sympy, head)(*args)
    return sympy.Function(head)(*args)


def to_plain(expression: Expression) -> list[list[str | int | float]]:
    """The nodes in a flat list, parents first, so that a deep formula is not deep data."""
    return [_plain_node(node) for node in expression.walk()]


def _plain_node(node: Expression) -> list[str | int | float]:
    if node.head == "Number":
        return [node.head, f"{node.value.numerator:x}", f"{node.value.denominator:x}"]
    return [node.head, len(node.args) if node.value is None else node.value]


def from_plain(data: object) -> Expression:
    """Rebuilds what `to_plain` wrote. Anything else raises ValueError."""
    if not isinstance(data, list | tuple) or len(data) > MAX_NODES:
        raise ValueError(f"A formula is a list of at most {MAX_NODES:,} nodes.")
    built: list[Expression] = []
    depths: list[int] = []
    for item in reversed(data):
        depth = 1
        match item:
            case ["Symbol", str(name)]:
                node = symbol(name)
            case ["Float", float(value)] if math.isfinite(value):
                node = double(value)
            case ["Number", str(top), str(bottom)] if (
                max(len(top), len(bottom)) <= MAX_NUMBER_BITS // 4 + 1 and int(bottom, 16) > 0
            ):
                node = number(Fraction(int(top, 16), int(bottom, 16)))
            case [str(head), int(count)] if 0 <= count <= len(built) and head not in (
                "Symbol",
                "Float",
                "Number",
            ):
                node = apply(head, *(built.pop() for _ in range(count)))
                depth += max((depths.pop() for _ in range(count)), default=0)
            case _:
                raise ValueError("A node of the formula is malformed.")
        if depth > MAX_DEPTH or _has_oversized_value(node):
            raise ValueError("The formula is too deep, or holds too long a name or number.")
        built.append(node)
        depths.append(depth)
    if len(built) != 1:
        raise ValueError("The nodes do not make one formula.")
    return built[0]


_SUM, _PRODUCT, _POWER, _ATOM = range(1, 5)


def _written(node: Expression, context: int = 0) -> str:
    text, binding = _text_and_binding(node)
    return f"({text})" if binding < context else text


def _text_and_binding(node: Expression) -> tuple[str, int]:
    head, args = node.head, node.args
    if node.value is not None:
        text = str(node.value)
        if head != "Symbol" and (text.startswith("-") or "/" in text):
            return text, _PRODUCT
        return text, _ATOM
    if head == "Add" and args:
        return " + ".join(_written(arg, _SUM) for arg in args).replace("+ -", "- "), _SUM
    if head == "Mul" and args:
        return _product_text(args), _PRODUCT
    if head == "Pow" and len(args) == 2:
        if args[1] == number(Fraction(1, 2)):
            return f"sqrt({_written(args[0])})", _ATOM
        if args[1] == number(-1):
            return _product_text((node,)), _PRODUCT
        return f"{_written(args[0], _ATOM)}**{_written(args[1], _ATOM)}", _POWER
    if head in _RELATIONS and len(args) == 2:
        return f" {_RELATIONS[head]} ".join(_written(arg, _SUM) for arg in args), 0
    inside = ", ".join(_written(arg) for arg in args)
    brackets = {"Tuple": "({})", "FiniteSet": "{{{}}}", "Matrix": "Matrix([{}])"}
    if head in brackets:
        if head == "Tuple" and len(args) == 1:
            inside += ","
        return brackets[head].format(inside), _ATOM
    return (f"{head}({inside})" if args else head), _ATOM


def _product_text(factors: tuple[Expression, ...]) -> str:
    above: list[str] = []
    below: list[str] = []
    for factor in factors:
        if factor.head == "Pow" and factor.args[1:] == (number(-1),):
            below.append("/" + _written(factor.args[0], _POWER))
        else:
            above.append(_written(factor, _POWER if above else _PRODUCT))
    text = "*".join(above or ["1"])
    return ("-" + text[3:] if text.startswith("-1*") else text) + "".join(below)
