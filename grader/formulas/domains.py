"""The values that a symbol may take, from the words that an author declares."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import msgspec
from flint import fmpq

from grader.formulas.errors import FormulaError
from grader.formulas.spelling import name_key

Symbols = Mapping[str, Any]


class Domain(msgspec.Struct, frozen=True):
    """An interval of real or whole numbers, or the complex plane. A missing end is infinite."""

    low: fmpq | None = None
    high: fmpq | None = None
    has_low: bool = False
    has_high: bool = False
    integer: bool = False
    complex: bool = False
    nonzero: bool = False

    def __contains__(self, value: fmpq) -> bool:
        return (
            (self.low is None or value > self.low or (self.has_low and value == self.low))
            and (self.high is None or value < self.high or (self.has_high and value == self.high))
            and (not self.integer or value.q == 1)
            and (not self.nonzero or value != 0)
        )


REAL = Domain()
POSITIVE_INTEGER = Domain(low=fmpq(1), has_low=True, integer=True)

_NAMED_INTERVALS = {
    "": "(-oo,oo)",
    "positive": "(0,oo)",
    "negative": "(-oo,0)",
    "nonnegative": "[0,oo)",
    "nonpositive": "(-oo,0]",
    "unitinterval": "(0,1)",
}


def read_domains(symbols: Symbols | None) -> dict[str, Domain]:
    for name in symbols or ():
        if name_key(str(name)) == "pi":
            raise FormulaError(
                f"{name} is declared as a symbol, but an answer's pi would be the constant. "
                "If the constant is meant, leave it out of the symbols. Otherwise rename it."
            )
    return {str(name): _read_domain(str(name), words) for name, words in (symbols or {}).items()}


def domain_text(declared: Any) -> str:
    """A declaration as text: a pair of numbers is an open interval."""
    if isinstance(declared, tuple | list):
        return "({})".format(", ".join(_end_text(end) for end in declared))
    return str(declared)


def _end_text(end: Any) -> str:
    return str(end if isinstance(end, int | Fraction | str) else float(end))


def _read_domain(name: str, declared: Any) -> Domain:
    try:
        return _from_words(domain_text(declared).lower())
    except (ValueError, TypeError, ZeroDivisionError):
        raise FormulaError(
            f"The domain of {name}, {declared!r}, is unknown or empty. Use real, complex, "
            "integer, positive, negative, nonnegative, nonpositive, nonzero, unit interval, a "
            "mix such as 'positive integer', or an interval such as '[0, 2)'."
        ) from None


def _from_words(words: str) -> Domain:
    if words.strip() == "complex":
        return Domain(complex=True)
    words = re.sub(r"non[- ]", "non", words)
    integer, nonzero = "integer" in words, "nonzero" in words
    rest = re.sub(r"integers?|reals?|numbers?|nonzero|\bin\b|[\s_]", "", words)
    interval = re.fullmatch(r"([\[(])([^,]+),([^,]+)([\])])", _NAMED_INTERVALS.get(rest, rest))
    if interval is None:
        raise ValueError(words)
    low, high = _end(interval[2], "-"), _end(interval[3], "+")
    has_low, has_high = interval[1] == "[", interval[4] == "]"
    if integer:
        if low is not None:
            low = Fraction(math.ceil(low) if has_low else math.floor(low) + 1)
        if high is not None:
            high = Fraction(math.floor(high) if has_high else math.ceil(high) - 1)
        has_low = has_high = True
    if low is not None and high is not None and (low > high if integer else low >= high):
        raise ValueError(words)
    first, last = (None if end is None else fmpq(*end.as_integer_ratio()) for end in (low, high))
    return Domain(first, last, has_low, has_high, integer=integer, nonzero=nonzero)


def _end(text: str, side: str) -> Fraction | None:
    signed = text if text[0] in "+-" else "+" + text
    return None if signed in (side + "oo", side + "inf") else Fraction(text)
