"""The quantities in a formula at whose zeros it may change its behaviour."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from grader.formulas.terms import Term, subterms


class Switch(NamedTuple):
    term: Term
    is_sharp: bool  # A kink or a jump, as against a pole, a peak or the edge of a domain.


def switches(roots: Iterable[Term]) -> list[Switch]:
    """Inner switches come before those that contain them."""
    found = (switch for term in subterms(roots) if term.free for switch in _switches_of(term))
    return [switch for switch in dict.fromkeys(found) if switch.term.free]


def _switches_of(term: Term) -> Iterator[Switch]:
    head, args = term.head, term.args
    if head in ("Abs", "sign", "atan2"):
        yield from (Switch(arg, is_sharp=True) for arg in args)
    elif head in ("Max", "Min", "Lt", "Le", "Eq"):
        yield from (Switch(a - b, is_sharp=True) for a, b in combinations(args, 2))
    elif head == "gcd":
        yield Switch(args[0] - args[1], is_sharp=True)
    elif head == "floor":
        yield from (Switch(args[0] - step, is_sharp=True) for step in (0, 1, -1))
    elif head in ("asin", "acos", "atanh", "acosh"):
        yield from (Switch(args[0] - end, is_sharp=False) for end in (1, -1))
    elif head in ("log", "exp", "tanh", "erf", "atan", "cosh"):
        yield Switch(args[0], is_sharp=False)
    elif head == "Pow":
        power = args[1].value
        if args[1].head != "Number" or power != 2:
            yield Switch(args[0], is_sharp=False)
