"""Treats each call of a function that the engine does not know, such as `f(z)`, as a symbol.

Formulas that are equal for every value of those symbols are equal whatever `f` is. The reverse
does not hold, since the prompt may have said what `f` is: for a sigmoid, `f(-z)` is `1 - f(z)`.
"""

import zlib
from collections.abc import Collection

from flint import fmpq

from grader.formulas.domains import Domain
from grader.formulas.spelling import GREEK
from grader.formulas.terms import Term, subterms

# A difference counts only if it shows for these values, which almost any function may take.
LIKELY_VALUES = Domain(fmpq(0), fmpq(1))


def calls_as_symbols(term: Term) -> Term:
    """Each symbol is named as its call is written."""
    done: dict[Term, Term] = {}
    for part in subterms([term]):
        # Within a sum, a call may have another value in each term.
        is_fixed = all(isinstance(symbol.value, str) for symbol in part.free)
        if is_unknown_function(part) and is_fixed:
            done[part] = part.pool.leaf("Symbol", _written(part))
        elif any(arg in done for arg in part.args):
            done[part] = part.pool.make(part.head, *[done.get(arg, arg) for arg in part.args])
    return done.get(term, term)


def is_unknown_function(term: Term) -> bool:
    """Only a letter is taken for one. A longer name may be a function with its own identities."""
    name = term.head.removeprefix("?").partition("'")[0]
    return term.head.startswith("?") and bool(term.args) and (len(name) == 1 or name in GREEK)


def calls_among(names: Collection[str]) -> list[str]:
    return [name for name in names if name.endswith(")")]


def _written(call: Term) -> str:
    texts: dict[Term, str] = {}
    for part in subterms([call]):
        inner = [texts[arg] for arg in part.args]
        if part.head in ("Add", "Mul"):
            text = (" + " if part.head == "Add" else "*").join(sorted(inner))
            text = f"({text})"
        elif inner:
            text = f"{part.head.removeprefix('?')}({', '.join(inner)})"
        else:
            text = part.head if part.value is None else str(part.value)
        texts[part] = text if len(text) < 60 else f"{text[:40]}...{zlib.crc32(text.encode())})"
    return texts[call]
