"""Splits a run of letters, such as `2pixsinx`, into symbols and functions."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from grader.formulas.errors import FormulaError, ambiguous
from grader.formulas.spelling import GREEK, name_key

CONSTANTS = {
    **{name: name for name in ("pi", "E", "I", "oo", "nan", "zoo", "EulerGamma", "GoldenRatio")},
    **{"e": "E", "i": "I", "Pi": "pi", "PI": "pi", "inf": "oo", "infinity": "oo"},
    **{"True": "true", "true": "true", "False": "false", "false": "false", "otherwise": "true"},
    "else": "true",
}

_CIRCULAR = ("sin", "cos", "tan", "cot", "sec", "csc")
TRIGONOMETRIC = frozenset({*_CIRCULAR, *(name + "h" for name in _CIRCULAR)})
# These may be written with no brackets, and so may be found inside a longer run of letters.
_EVERYDAY = {
    **{name: name for name in (*TRIGONOMETRIC, "exp", "log", "sqrt", "erf", "erfc")},
    **{prefix + name: "a" + name for name in TRIGONOMETRIC for prefix in ("a", "ar", "arc")},
    **{"ln": "log", "cosec": "csc", "abs": "Abs", "sgn": "sign", "det": "Determinant"},
}
_CALLED = """Abs sign floor ceiling frac Max Min Mod Heaviside Piecewise factorial factorial2
binomial gamma loggamma digamma beta zeta erfi erfinv erfcinv atan2 log2 log10 log1p expm1 sinc
cbrt root re im arg conjugate gcd lcm harmonic LambertW KroneckerDelta Sum Product Integral
Derivative Subs Limit Matrix Transpose Inverse Trace Tuple FiniteSet Interval Union Rational
Integer Float Eq Ne Lt Le Gt Ge And Or Not Pow RisingFactorial FallingFactorial DiracDelta"""
_FUNCTIONS = {
    **{name.lower(): name for name in _CALLED.split()},
    **_EVERYDAY,
    **{"ceil": "ceiling", "maximum": "Max", "minimum": "Min", "conj": "conjugate"},
    **{"comb": "binomial", "choose": "binomial", "ncr": "binomial", "binom": "binomial"},
    **{"diff": "Derivative", "integrate": "Integral", "summation": "Sum", "array": "Tuple"},
    **{"arctan2": "atan2", "real_root": "root", "where": "ITE", "inv": "Inverse", "tr": "Trace"},
}
_MAX_WORD = 40
_NEW_LETTER_COST = 100  # In a split, where each known name costs 1.


class Name(NamedTuple):
    text: str
    is_function: bool = False


def function_head(name: str) -> str | None:
    return _FUNCTIONS.get(name.lower())


class Vocabulary:
    """The declared symbols, which win over every other reading of their names."""

    def __init__(self, declared: Iterable[str], letters: Iterable[str] = ()) -> None:
        self.declared = frozenset(declared)
        self._by_key = {name_key(name): name for name in sorted(self.declared)}
        self._letters = frozenset(letters)  # Those that stand alone somewhere, and so are symbols.

    def symbol(self, word: str) -> str | None:
        return word if word in self.declared else self._by_key.get(name_key(word))

    def split(self, word: str, *, is_called: bool, is_command: bool = False) -> list[Name]:
        """`is_called` says that a bracket follows the word."""
        if len(word) > _MAX_WORD:
            raise FormulaError(f"The name {word[:20]}... is too long. Put * between factors.")
        if declared := self.symbol(word):
            return [Name(declared)]
        # `gamma(x)` and `\Gamma(x)` are the function, but `\gamma(x)` is the letter times x.
        names_a_function = is_called and (not is_command or word in ("Gamma", "zeta"))
        is_letter = word in GREEK and not names_a_function
        may_be_function = word.lower() in _EVERYDAY or is_called or is_command
        if may_be_function and not is_letter and (head := function_head(word)):
            return [Name(head, is_function=True)]
        stem = word.partition("_")[0]
        if (
            is_called
            and word in ("f", "g", "h", "sigma", "phi", "Phi")
            and word not in self._letters
        ):
            return [Name(word, is_function=True)]
        if word in CONSTANTS or word in GREEK or len(word) == 1:
            return [Name(word)]
        if is_command and stem not in GREEK:
            raise FormulaError(f"The LaTeX command \\{word} is not known. Write it another way.")
        if pieces := self._pieces(word, is_called):
            return pieces
        if (numbered := re.fullmatch(r"(\D+)(\d+)", word)) and self.symbol(numbered[1]):
            letters, digits = numbered.groups()
            raise ambiguous(word, f"{digits}*{letters}", f"{letters}^{digits}")
        if "_" in word and (parts := re.fullmatch(r"(?:[A-Za-z]_(?:\d+|[a-z]))+", word)):
            return [Name(part) for part in re.findall(r"[A-Za-z]_(?:\d+|[a-z])", parts[0])]
        return [Name(word, is_called and len(stem) > 1 and stem not in GREEK)]

    def _pieces(self, word: str, is_called: bool) -> list[Name] | None:
        """The split into the fewest known names, with a few new letters if the word is short."""

        @cache
        def splits(start: int, after_function: bool) -> list[tuple[int, tuple[Name, ...]]]:
            if start == len(word):
                return [(0, ())]
            found = []
            for end in range(start + 1, len(word) + 1):
                part = word[start:end]
                name = self._piece(part, is_called and end == len(word), after_function)
                cost = 1 if name else _NEW_LETTER_COST
                if name is None and len(part) == 1 and part.isalpha():
                    name = Name(part)
                if name is not None:
                    rest = splits(end, name.is_function)
                    found += [(cost + more, (name, *others)) for more, others in rest]
            return sorted(found)[:2]

        options = splits(0, False)
        if not options:
            return None
        (cost, best), (second_cost, second) = options[0], options[-1]
        new_letters = cost // _NEW_LETTER_COST
        has_function = any(name.is_function for name in best)
        is_short = len(word) == 2 or (len(word) == 3 and not is_called and not self.declared)
        if new_letters and not (is_short or (has_function and new_letters <= 2 and len(best) <= 4)):
            return None
        if best != second and cost == second_cost and not has_function:
            raise ambiguous(word, *("*".join(name.text for name in way) for way in (best, second)))
        return list(best)

    def _piece(self, part: str, is_called: bool, after_function: bool) -> Name | None:
        if part[0] == "_" or part[-1] == "_":
            return None
        if declared := self.symbol(part):
            return Name(declared)
        if part in _EVERYDAY or (is_called and len(part) > 2 and part in _FUNCTIONS):
            if part[0] == "a" and self.symbol("a") and part[1:] in _EVERYDAY:
                return None  # In `asinx`, a declared `a` is a factor.
            return Name(_FUNCTIONS[part], is_function=True)
        is_known = (
            part in ("e", "i", "pi") or part in self._letters or (part in GREEK and len(part) > 2)
        )
        return Name(part) if is_known or (after_function and part.isdigit()) else None
