"""Terms: the form in which formulas are evaluated. Equal subformulas are one shared object."""

from collections.abc import Iterable, Iterator
from typing import Any

from flint import fmpq

from grader.formulas.errors import Undecidable

STRUCTURES = frozenset({"Tuple", "Matrix", "FiniteSet", "Interval", "Union"})
# These take a body, the symbol that they bind, and two limits.
BINDERS = frozenset({"Sum", "Product", "Integral"})
EXACT_BITS = 1024  # Past this size, a fraction gives way to a ball.

_MAX_SIZE = 60_000
_MAX_DEPTH = 150
TOO_LARGE = "The formula is too large to check."


class Term:
    """A node, compared by identity. Arithmetic on terms builds new terms."""

    __slots__ = ("args", "depth", "free", "head", "pool", "serial", "value")

    def __init__(self, pool: "Pool", head: str, args: tuple["Term", ...], value: Any) -> None:
        self.pool, self.head, self.args, self.value = pool, head, args, value
        self.serial: int = pool.size
        self.depth: int = 1 + max([arg.depth for arg in args], default=0)
        self.free: frozenset[Term] = frozenset().union(*[arg.free for arg in args])
        if head == "Symbol":
            self.free = frozenset([self])
        elif head in BINDERS:
            self.free -= {args[1]}
            self.depth += 2  # Evaluating one takes more of Python's stack.

    def of(self, head: str, *others: "Term | int") -> "Term":
        """The function `head` of this term and the others."""
        return self.pool.make(head, self, *others)

    def __add__(self, other: "Term | int") -> "Term":
        return self.of("Add", other)

    def __mul__(self, other: "Term | int") -> "Term":
        return self.of("Mul", other)

    def __pow__(self, other: "Term | int | fmpq") -> "Term":
        return self.pool.make("Pow", self, other)

    def __neg__(self) -> "Term":
        return self * -1

    def __sub__(self, other: "Term | int") -> "Term":
        return self + -other

    def __rsub__(self, other: int) -> "Term":
        return -self + other

    def __truediv__(self, other: "Term | int") -> "Term":
        return self * self.pool.make("Pow", other, -1)

    def __rtruediv__(self, other: int) -> "Term":
        return self**-1 * other

    __radd__ = __add__
    __rmul__ = __mul__


class Pool:
    """Makes the terms of one comparison, and stops at a fixed total size."""

    def __init__(self) -> None:
        self._made: dict[tuple[Any, ...], Term] = {}
        self.size = 0

    def leaf(self, head: str, value: Any = None) -> Term:
        return self._shared(head, (), value)

    def number(self, value: int | fmpq) -> Term:
        return self.leaf("Number", fmpq(value))

    def make(self, head: str, *operands: Term | int | fmpq) -> Term:
        args = [arg if isinstance(arg, Term) else self.number(arg) for arg in operands]
        if head not in STRUCTURES and any(arg.head in STRUCTURES for arg in args):
            raise Undecidable(f"{head} of a matrix, list or set cannot be checked.")
        if head in ("Add", "Mul"):
            return self._gathered(head, args)
        if head == "Pow" and args[1].head == "Number" and args[1].value.q == 1:
            base, power = args[0], args[1].value.p
            if power == 1:
                return base
            is_small = base.head == "Number" and base.value.height_bits() * abs(power) < EXACT_BITS
            if is_small and base.value != 0:
                return self.number(base.value ** int(power))
        return self._shared(head, tuple(args), None)

    def substitute(self, term: Term, symbol: Term, value: Term) -> Term:
        done = {symbol: value}
        for part in subterms([term]):
            if part.args and symbol in part.free:
                done[part] = self.make(part.head, *[done.get(arg, arg) for arg in part.args])
        return done.get(term, term)

    def _gathered(self, head: str, args: list[Term]) -> Term:
        """A sum or product with its numbers combined and the rest in a fixed order."""
        neutral = total = fmpq(1 if head == "Mul" else 0)
        rest = []
        for arg in args:
            for part in arg.args if arg.head == head else (arg,):
                if part.head != "Number" or total.height_bits() > EXACT_BITS:
                    rest.append(part)
                else:
                    total = total + part.value if head == "Add" else total * part.value
        if total != neutral or not rest:
            rest.append(self.number(total))
        if len(rest) == 1:
            return rest[0]
        return self._shared(head, tuple(sorted(rest, key=lambda term: term.serial)), None)

    def _shared(self, head: str, args: tuple[Term, ...], value: Any) -> Term:
        self.size += 1 + len(args)
        key = (head, args, (value.p, value.q) if isinstance(value, fmpq) else value)
        term = self._made.get(key)
        if term is None:
            term = self._made[key] = Term(self, head, args, value)
            self.size += len(term.free) // 16
        if self.size > _MAX_SIZE or term.depth > _MAX_DEPTH:
            raise Undecidable(TOO_LARGE)
        return term


def subterms(roots: Iterable[Term]) -> Iterator[Term]:
    """Every distinct term in the roots, children first."""
    found = set(roots)
    waiting = list(found)
    while waiting:
        for arg in waiting.pop().args:
            if arg not in found:
                found.add(arg)
                waiting.append(arg)
    return iter(sorted(found, key=lambda term: term.serial))
