"""Differentiates a term. At a kink or a jump the derivative is left undefined."""

from collections.abc import Callable

from flint import fmpq

from grader.formulas.errors import Undecidable
from grader.formulas.terms import Term, subterms
from grader.formulas.unknown_functions import is_unknown_function

_HALF = fmpq(1, 2)


def _bell(x: Term) -> Term:
    return 2 * (-(x**2)).of("exp") / x.pool.leaf("pi") ** _HALF


_SLOPES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda x: x.of("exp"),
    "log": lambda x: 1 / x,
    "sin": lambda x: x.of("cos"),
    "cos": lambda x: -x.of("sin"),
    "sinh": lambda x: x.of("cosh"),
    "cosh": lambda x: x.of("sinh"),
    "tanh": lambda x: x.of("cosh") ** -2,
    "asin": lambda x: (1 - x**2) ** -_HALF,
    "acos": lambda x: -((1 - x**2) ** -_HALF),
    "atan": lambda x: 1 / (1 + x**2),
    "asinh": lambda x: (1 + x**2) ** -_HALF,
    "acosh": lambda x: (x - 1) ** -_HALF * (x + 1) ** -_HALF,
    "atanh": lambda x: 1 / (1 - x**2),
    "erf": _bell,
    "erfc": lambda x: -_bell(x),
    "erfinv": lambda x: 1 / _bell(x.of("erfinv")),
    "gamma": lambda x: x.of("gamma") * x.of("digamma"),
    "rgamma": lambda x: -x.of("rgamma") * x.of("digamma"),
    "Abs": lambda x: x.of("real").of("sign"),
    "sign": lambda x: x.of("real") * 0,
    "floor": lambda x: x.pool.number(0),
    "real": lambda x: x.pool.number(1),
}


def derivative(term: Term, symbol: Term) -> Term:
    slopes = {symbol: term.pool.number(1)}

    def slope(part: Term) -> Term:
        if symbol not in part.free and part.head not in ("Tuple", "Matrix"):
            return part.pool.number(0)
        if part not in slopes:
            slopes[part] = _rule(part, symbol, slope)
        return slopes[part]

    return slope(term)


def _rule(term: Term, symbol: Term, slope: Callable[[Term], Term]) -> Term:
    head, args, pool = term.head, term.args, term.pool

    def except_at(edges: list[Term], smooth: Term) -> Term:
        """Undefined where an edge crosses zero, though not where it stays there."""
        crossings = [
            edge.of("Eq", 0).of("And", slope(edge).of("Eq", 0).of("Not")) for edge in edges
        ]
        return pool.make("Piecewise", pool.leaf("nan"), pool.make("Or", *crossings), smooth, 1)

    if head in _SLOPES:
        smooth = _SLOPES[head](args[0]) * slope(args[0])
        if head == "floor":
            return except_at([(args[0] * pool.leaf("pi")).of("sin")], smooth)
        return except_at([args[0]], smooth) if head in ("Abs", "sign") else smooth
    if head in ("Add", "Tuple", "Matrix"):
        return pool.make(head, *map(slope, args))
    if head == "Mul":
        changing = [i for i, arg in enumerate(args) if symbol in arg.free]
        parts = [pool.make("Mul", *args[:i], slope(args[i]), *args[i + 1 :]) for i in changing]
        return pool.make("Add", *parts)
    if head == "Pow":
        base, power = args
        if symbol not in power.free:
            return power * base ** (power - 1) * slope(base)
        return term * slope(power * base.of("log"))
    if head == "atan2":
        y, x = args
        return (x * slope(y) - y * slope(x)) / (x**2 + y**2)
    if head in ("Max", "Min"):
        first, rest = args[0], pool.make(head, *args[1:]) if args[2:] else args[-1]
        wins = rest.of("Lt", first) if head == "Max" else first.of("Lt", rest)
        return slope(pool.make("Piecewise", first, wins, rest, 1))
    if head == "Piecewise":
        pieces = [arg if i % 2 else slope(arg) for i, arg in enumerate(args)]
        edges = [
            part.args[0] - part.args[1]
            for part in subterms(args[1::2])
            if part.head in ("Lt", "Le", "Eq") and symbol in part.free
        ]
        return except_at(edges, pool.make(head, *pieces))
    if head == "Antiderivative" and args[1] is symbol:
        return args[0]
    if head == "Integral":
        body, variable, low, high = args
        total = slope(body).of(head, variable, low, high) if symbol in body.free else pool.number(0)
        for end, sign in ((high, 1), (low, -1)):
            if symbol in end.free:
                total += sign * pool.substitute(body, variable, end) * slope(end)
        return total
    if head in ("Sum", "Product") and symbol not in args[2].free | args[3].free:
        if head == "Sum":
            return slope(args[0]).of("Sum", *args[1:])
        return term * (slope(args[0]) / args[0]).of("Sum", *args[1:])
    if is_unknown_function(term) and len(args) == 1:
        return args[0].of(head + "'") * slope(args[0])
    name = head.removeprefix("?")
    raise Undecidable(f"The derivative of {name} cannot be checked.")
