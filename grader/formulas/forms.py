"""What a formula is made of, whatever its value: its symbols and its functions."""

from collections.abc import Collection
from fractions import Fraction

from grader.formulas.names import CONSTANTS, function_head
from grader.values.expressions import Expression

_WORDS = {
    "Derivative": "an unevaluated derivative",
    "Integral": "an unevaluated integral",
    "Sum": "an unevaluated sum",
    "Product": "an unevaluated product",
    "Limit": "an unevaluated limit",
    "Float": "a decimal",
}


def bound_names(node: Expression) -> frozenset[str]:
    """The variables that this node binds in its first argument."""
    if node.head in ("Sum", "Product", "Integral"):
        variables = [limits.args[0] for limits in node.args[1:] if len(limits.args) == 3]
    elif node.head in ("Subs", "Limit", "Lambda") and len(node.args) > 1:
        named = node.args[0 if node.head == "Lambda" else 1]
        variables = list(named.args or [named])
    else:
        return frozenset()
    return frozenset(variable.value for variable in variables if variable.head == "Symbol")


def free_symbols(expression: Expression) -> frozenset[str]:
    """The names that the formula's value depends on; not those that a sum or integral binds."""
    head, args = expression.head, expression.args
    if head == "Symbol":
        return frozenset([expression.value])
    if head in ("Sum", "Product", "Integral") and args:
        names = free_symbols(args[0])
        for limits in args[1:]:
            if len(limits.args) == 3:
                ends = free_symbols(limits.args[1]) | free_symbols(limits.args[2])
                names = names - {limits.args[0].value} | ends
            else:
                names |= free_symbols(limits)
        return names
    if head in ("Subs", "Limit") and len(args) > 2:
        return free_symbols(args[0]) - bound_names(expression) | free_symbols(args[2])
    return frozenset[str]().union(*map(free_symbols, args)) - bound_names(expression)


def form_fault(
    expression: Expression, *, only: Collection[str] | None = None, forbid: Collection[str] = ()
) -> str | None:
    """A sentence for the student if the formula has other symbols or a forbidden function."""
    others = [] if only is None else sorted(free_symbols(expression) - set(only))
    if others:
        allowed = f"Use only {', '.join(sorted(only))}." if only else "It should be a number."
        return f"Your formula uses {', '.join(others[:8])}. {allowed}"
    used = {name for node in expression.walk() for name in _names_of(node)}
    for name in forbid:
        head = CONSTANTS.get(name) or function_head(name) or name
        if head in used:
            return f"Write your formula without {_WORDS.get(head, name)}."
    return None


def _names_of(node: Expression) -> tuple[str, ...]:
    if node.head == "Pow" and len(node.args) == 2:
        power = node.args[1].value
        if power == 0.5 or (isinstance(power, Fraction) and power.denominator == 2):
            return ("Pow", "sqrt")
    return (node.head, "log") if node.head in ("log2", "log10", "log1p") else (node.head,)
