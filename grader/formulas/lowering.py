"""Turns an expression into a term built from the few heads that the evaluator knows.

A head that is unknown, or has the wrong arguments, is kept with a `?` before its name.
"""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from flint import fmpq

from grader.formulas import matrices
from grader.formulas.derivatives import derivative
from grader.formulas.errors import Undecidable
from grader.formulas.functions import ARITIES, CONSTANTS, DOUBLE_ERROR
from grader.formulas.terms import BINDERS, TOO_LARGE, Pool, Term
from grader.values.expressions import OVERSIZED, Expression

Scope = Mapping[str, Term]

_MAX_ORDER = 20
_GUARD = Fraction(1, 10**15)  # In 1 - 1e-15, which SymPy folds, the gap is meant.
_LONG_DECIMAL = 10  # With this many digits, a decimal may be a rounded double.


def _step(x: Term, at_zero: Term | fmpq) -> Term:
    return x.pool.make("Piecewise", 0, x.of("Lt", 0), at_zero, x.of("Eq", 0), 1, 1)


def _factorial(x: Term) -> Term:
    return (x + 1).of("gamma")


def _double_factorial(n: Term) -> Term:
    odd = (1 - (n * n.pool.leaf("pi")).of("cos")) / 4
    return n.pool.number(2) ** (n / 2) * (2 / n.pool.leaf("pi")) ** odd * _factorial(n / 2)


def _power(base: Term, power: Term) -> Term:
    if base.head == "E":
        return power.of("exp")
    factors = base.args if base.head == "Mul" else (base,)
    is_reciprocal = power.head == "Number" and power.value < 0 and power.value.q == 1
    if is_reciprocal and any(factor.head == "gamma" for factor in factors):
        # 1/(n - k)! is 0 for k > n, as in a binomial coefficient.
        parts = [
            f.args[0].of("rgamma") ** -power if f.head == "gamma" else f**power for f in factors
        ]
        return base.pool.make("Mul", *parts)
    return base**power


_DEFINITIONS: dict[tuple[str, int], Callable[..., Term]] = {
    ("Pow", 2): _power,
    ("log", 2): lambda x, base: x.of("log") / base.of("log"),
    ("log2", 1): lambda x: x.of("log") / x.pool.make("log", 2),
    ("log10", 1): lambda x: x.of("log") / x.pool.make("log", 10),
    ("log1p", 1): lambda x: (1 + x).of("log"),
    ("expm1", 1): lambda x: x.of("exp") - 1,
    ("tan", 1): lambda x: x.of("sin") / x.of("cos"),
    ("cot", 1): lambda x: x.of("cos") / x.of("sin"),
    ("sec", 1): lambda x: 1 / x.of("cos"),
    ("csc", 1): lambda x: 1 / x.of("sin"),
    ("coth", 1): lambda x: 1 / x.of("tanh"),
    ("sech", 1): lambda x: 1 / x.of("cosh"),
    ("csch", 1): lambda x: 1 / x.of("sinh"),
    ("acot", 1): lambda x: (x.pool.leaf("pi") / 2).of(
        "Piecewise", x.of("Eq", 0), (1 / x).of("atan"), 1
    ),
    ("asec", 1): lambda x: (1 / x).of("acos"),
    ("acsc", 1): lambda x: (1 / x).of("asin"),
    ("acoth", 1): lambda x: (1 / x).of("atanh"),
    ("asech", 1): lambda x: (1 / x).of("acosh"),
    ("acsch", 1): lambda x: (1 / x).of("asinh"),
    ("sinc", 1): lambda x: x.pool.make("Piecewise", 1, x.of("Eq", 0), x.of("sin") / x, 1),
    ("erfcinv", 1): lambda x: (1 - x).of("erfinv"),
    ("ceiling", 1): lambda x: -(-x).of("floor"),
    ("frac", 1): lambda x: x - x.of("floor"),
    ("Mod", 2): lambda x, m: x - m * (x / m).of("floor"),
    ("Heaviside", 1): lambda x: _step(x, fmpq(1, 2)),
    ("Heaviside", 2): _step,
    ("KroneckerDelta", 2): lambda i, j: i.pool.make("Piecewise", 1, i.of("Eq", j), 0, 1),
    ("Gt", 2): lambda a, b: b.of("Lt", a),
    ("Ge", 2): lambda a, b: b.of("Le", a),
    ("Ne", 2): lambda a, b: a.of("Eq", b).of("Not"),
    ("ITE", 3): lambda condition, yes, no: yes.of("Piecewise", condition, no, 1),
    ("factorial", 1): _factorial,
    ("factorial2", 1): _double_factorial,
    ("loggamma", 1): lambda x: x.of("gamma").of("log"),
    ("beta", 2): lambda a, b: a.of("gamma") * b.of("gamma") * (a + b).of("rgamma"),
    ("FallingFactorial", 2): lambda x, k: x.of("binomial", k) * _factorial(k),
    ("RisingFactorial", 2): lambda x, k: (x + k - 1).of("binomial", k) * _factorial(k),
    ("harmonic", 1): lambda n: (n + 1).of("digamma") + n.pool.leaf("EulerGamma"),
    ("lcm", 2): lambda a, b: (a * b).of("Abs") / a.of("gcd", b),
    ("arg", 1): lambda x: x.of("im").of("atan2", x.of("re")),
}
_ANY_LENGTH = frozenset({"Add", "Mul", "And", "Or", "Tuple", "Matrix", "FiniteSet", "Union"})


def lower(expression: Expression, pool: Pool) -> Term:
    if expression == OVERSIZED:
        raise Undecidable(TOO_LARGE)
    return _lower(expression, pool, {})


def _lower(node: Expression, pool: Pool, scope: Scope) -> Term:
    head = node.head
    if head == "Symbol":
        return scope.get(node.value) or pool.leaf("Symbol", node.value)
    if head == "Number":
        return pool.number(_exact(node.value))
    if head == "Float":
        return _decimal(node.value, pool)
    if not node.args and (constant := _constant(head, pool)):
        return constant
    if head in BINDERS and node.args[1:]:
        return _bind(head, node.args[0], node.args[1:], pool, scope)
    if head == "Subs" and len(node.args) == 3:
        return _substitute(node, pool, scope)
    args = [_lower(arg, pool, scope) for arg in node.args]
    if head == "Derivative" and args[1:]:
        return _differentiate(args[0], args[1:])
    return _apply(head, args, pool)


def _constant(head: str, pool: Pool) -> Term | None:
    if head in CONSTANTS or head == "nan":
        return pool.leaf(head)
    match head:
        case "true" | "false":
            return pool.number(int(head == "true"))
        case "zoo":
            return pool.leaf("nan")
        case "oo":
            return pool.leaf("Infinity", math.inf)
        case "GoldenRatio":
            return (1 + pool.number(5) ** fmpq(1, 2)) / 2
        case "Reals":
            ends = (pool.leaf("Infinity", end) for end in (-math.inf, math.inf))
            return pool.make("Interval", *ends, 1, 1)
    return None


def _apply(head: str, args: list[Term], pool: Pool) -> Term:
    if head in matrices.OPERATIONS and any(map(matrices.is_array, args)):
        return matrices.operate(head, args)
    if head == "Mul" and sorted(arg.head for arg in args) == ["Infinity", "Number"]:
        first, second = (arg.value for arg in args)
        if first != 0 and second != 0:
            return pool.leaf("Infinity", math.inf if (first > 0) == (second > 0) else -math.inf)
    if head == "Piecewise" and all(arg.head == "Tuple" and len(arg.args) == 2 for arg in args):
        return pool.make(head, *[part for piece in args for part in piece.args])
    if head == "polygamma" and len(args) == 2 and args[0] is pool.number(0):
        return args[1].of("digamma")
    if definition := _DEFINITIONS.get((head, len(args))):
        return definition(*args)
    known = (
        head in _ANY_LENGTH
        or ARITIES.get(head) == len(args)
        or (head in ("Max", "Min") and len(args) > 0)
        or (head == "Interval" and len(args) == 4)
    )
    if known:
        return pool.make(head, *args)
    return pool.make("?" + head, *[_opaque(arg) for arg in args])


def _opaque(term: Term) -> Term:
    """An argument of an unknown head, which may be a list."""
    is_list = term.head == "Tuple"
    return term.pool.make("?Tuple", *map(_opaque, term.args)) if is_list else term


def _exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def _decimal(value: float, pool: Pool) -> Term:
    """A short decimal is what was typed. A long one is any number that rounds to it."""
    typed = Decimal(repr(value)).normalize()
    exact = Fraction(typed)
    if value.is_integer() and abs(value) <= 2**53:
        return pool.number(int(value))
    if len(typed.as_tuple().digits) < _LONG_DECIMAL or abs(abs(exact) - 1) == _GUARD:
        return pool.leaf("Decimal", _exact(exact))
    # Few enough fractions are this simple that a match is no accident.
    simple = exact.limit_denominator(max(1, min(10**8, math.isqrt(int(10**8 / abs(exact))))))
    if abs(value) < 10**8 and abs(simple - exact) <= abs(exact) * Fraction(DOUBLE_ERROR):
        return pool.number(_exact(simple))
    return pool.leaf("Double", _exact(exact))


def _bind(
    head: str, body: Expression, limits: tuple[Expression, ...], pool: Pool, scope: Scope
) -> Term:
    """A sum, product or integral. As in SymPy, the last limits are the outermost."""
    layers: list[tuple[str, list[Term]]] = []
    for limit in reversed(limits):
        variable, *ends = limit.args or [limit]
        if variable.head != "Symbol" or len(ends) not in ((0, 2) if head == "Integral" else (2,)):
            raise Undecidable(f"The {head} needs a variable and two limits.")
        if ends:
            bound = _fresh(pool)
            layers.append((head, [bound, *[_lower(end, pool, scope) for end in ends]]))
            scope = {**scope, variable.value: bound}
        else:
            layers.append(("Antiderivative", [_lower(variable, pool, scope)]))
    term = _lower(body, pool, scope)
    for kind, args in reversed(layers):
        term = term.of(kind, *args)
    return term


def _fresh(pool: Pool) -> Term:
    """A symbol that no formula can name."""
    return pool.leaf("Symbol", pool.size)


def _substitute(node: Expression, pool: Pool, scope: Scope) -> Term:
    body, names, values = node.args
    variables, points = (part.args if part.head == "Tuple" else (part,) for part in (names, values))
    if len(variables) != len(points) or any(name.head != "Symbol" for name in variables):
        raise Undecidable("Subs needs one value for each variable.")
    bound = [_fresh(pool) for _ in variables]
    inner = {name.value: symbol for name, symbol in zip(variables, bound, strict=True)}
    term = _lower(body, pool, {**scope, **inner})
    for symbol, point in zip(bound, points, strict=True):
        term = pool.substitute(term, symbol, _lower(point, pool, scope))
    return term


def _differentiate(term: Term, by: list[Term]) -> Term:
    """Takes `x`, `x, 2` and `(x, 2)`, as SymPy does."""
    order: list[Term] = []
    for part in (part for item in by for part in (item.args if item.head == "Tuple" else [item])):
        if part.head == "Symbol":
            order.append(part)
        elif (
            order and part.head == "Number" and part.value.q == 1 and 0 <= part.value <= _MAX_ORDER
        ):
            order += [order.pop()] * int(part.value.p)
        else:
            raise Undecidable(f"A derivative needs a variable and an order up to {_MAX_ORDER}.")
    for symbol in order:
        term = derivative(term, symbol)
    return term
