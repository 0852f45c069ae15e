"""The value of a formula with no symbols, as a Python number."""

import cmath
from contextlib import suppress
from typing import Any

from flint import acb

from grader.formulas.arithmetic import Budget, two_to
from grader.formulas.comparing import is_real
from grader.formulas.errors import FormulaError, Imprecise, NotReal, Undecidable, Undefined
from grader.formulas.evaluation import BITS, Evaluation, own_precision
from grader.formulas.forms import form_fault
from grader.formulas.lowering import lower
from grader.formulas.probing import FINE_BITS
from grader.formulas.reading import read
from grader.formulas.terms import STRUCTURES, Pool, Term


def as_number(value: Any, budget: Budget | None = None) -> float | complex:
    """Raises FormulaError unless the formula stands for one number. Calls may share a budget."""
    expression = read(value)
    if fault := form_fault(expression, only=()):
        raise FormulaError(fault)
    try:
        with own_precision():
            term = lower(expression, Pool())
            if term.head in STRUCTURES:
                raise FormulaError(f"{expression} is not a single number.")
            with suppress(NotReal):
                return _number(term, budget or Budget(), real_only=is_real([term], {}))
            return _number(term, budget or Budget(), real_only=False)
    except Undefined:
        raise FormulaError(f"{expression} has no value.") from None
    except Imprecise:
        raise FormulaError(f"{expression} is too large or too delicate to compute.") from None
    except Undecidable as reason:
        raise FormulaError(str(reason)) from None


def _number(term: Term, budget: Budget, *, real_only: bool) -> float | complex:
    for bits in (BITS, FINE_BITS):
        with suppress(Imprecise):
            on = Evaluation({}, budget, real_only=real_only, bits=bits)
            value = on.value(term)
            if type(value) is float:
                return value
            value = acb(value)
            relative, absolute = (-30, -40) if on.coarse else (-60, -1100)
            allowed = abs(value) * two_to(relative) + two_to(absolute)
            real, imaginary = (0.0 if x.contains(0) else float(x) for x in (value.real, value.imag))
            if value.rad() < allowed and cmath.isfinite(complex(real, imaginary)):
                return complex(real, imaginary) if imaginary else real
    raise Imprecise
