"""Counts the candidates that a student would have to try against a self-check to find a value."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

_FEW = 5000
_SMALL_DENOMINATOR = 20


def is_guessable(value: Any) -> bool:
    return _candidates(value) <= _FEW


def _candidates(value: Any) -> float:
    """Of values that are as simple as this one."""
    if isinstance(value, np.ndarray | np.generic):
        return _candidates(value.tolist()) if value.size <= 20 else math.inf
    if value is None or isinstance(value, bool):
        return 2
    if isinstance(value, int | float | Fraction):
        return _numbers_like(float(value)) if -1000 < value < 1000 else math.inf
    if isinstance(value, str):
        word = value.strip("(). ").lower()
        return 26 if len(word) <= 1 or word in ("yes", "no", "true", "false") else math.inf
    if isinstance(value, set):
        # Its members come from the few indices or letters that the prompt offers.
        if all(isinstance(each, int) and 0 <= each < 50 for each in value):
            return math.comb(max(value, default=0) + 1, len(value)) * 4
        return 26 if all(_candidates(each) == 26 for each in value) else math.inf
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return math.prod(map(_candidates, value)) if len(value) <= 20 else math.inf
    return math.inf


def _numbers_like(number: float) -> float:
    """Whole numbers of its size, or else fractions and short decimals."""
    if number == round(number):
        return 2 * max(abs(number), 2) + 1
    nearest = Fraction(number).limit_denominator(_SMALL_DENOMINATOR)
    if math.isclose(nearest, number, rel_tol=1e-9) and abs(number) < 10:
        return 2 * math.ceil(abs(number)) * nearest.denominator**2
    return 2000 if math.isclose(float(f"{number:.2g}"), number, rel_tol=1e-9) else math.inf
