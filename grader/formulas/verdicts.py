"""The verdict on a formula, and the words and numbers that explain it."""

import re
from typing import Any

import msgspec
from flint import acb, arb, fmpq

from grader.formulas.arithmetic import Budget, Value, ball
from grader.formulas.evaluation import Collection, Evaluation, Point
from grader.formulas.probing import PointResult

Number = int | float | complex
_SHOWN_ITEMS = 12


class Verdict(msgspec.Struct, frozen=True):
    """`equal` is None if undecided. Only `reference_value` tells anything of the reference."""

    equal: bool | None
    reason: str
    witness: dict[str, Number] | None = None
    answer_value: str | None = None
    reference_value: str | None = None

    def __bool__(self) -> bool:
        return self.equal is True


EQUAL = Verdict(True, "The formula is right.")
TOO_IMPRECISE = Verdict(None, "The formula's value could not be computed precisely enough.")


def unequal(point: Point, found: PointResult, entry: str) -> Verdict:
    """The verdict for a point where the values differ, or only one is defined."""
    theirs, expected = _told_apart(found.answer, found.reference)
    witness = witness_of(point)
    place = ", ".join(f"{name} = {str(at).strip('()')}" for name, at in witness.items())
    subject = f"{entry} of your answer" if entry else "your formula"
    claim = f"gives {theirs}, which is not the right value"
    if found.answer is None:
        claim = "has no real value" if found.left_the_reals else "is undefined"
    sentence = f"At {place}, {subject} {claim}." if place else f"{subject} {claim}."
    return Verdict(False, sentence[0].upper() + sentence[1:], witness, theirs, expected)


def witness_of(point: Point) -> dict[str, Number]:
    return {symbol.value: plain_number(at) for symbol, at in point.items()}


def plain_number(at: Any) -> Number:
    if type(at) is fmpq:
        return int(at.p) if at.q == 1 and abs(at) < 10**18 else int(at.p) / int(at.q)
    if type(at) is tuple:
        return complex(*map(plain_number, at))
    return float(Evaluation({}, Budget(), real_only=True).value(at))


def _told_apart(answer: Value | None, reference: Value | None) -> tuple[str, str]:
    for digits in (6, 10, 14, 18):
        theirs, expected = _text(answer, digits), _text(reference, digits)
        if theirs != expected:
            return theirs, expected
    if type(answer) is Collection or answer is None or reference is None:
        return theirs, f"{expected}, but for later digits"
    return theirs, f"{theirs} + {_text(reference - answer, 3)}".replace("+ -", "- ")


def _text(value: Value | None, digits: int) -> str:
    if value is None:
        return "undefined"
    if type(value) is float:
        return "oo" if value > 0 else "-oo"
    if type(value) is Collection:
        items = [_text(item, digits) for item in value.items[:_SHOWN_ITEMS]]
        if len(value.items) > _SHOWN_ITEMS:
            items.append("...")
        if value.head == "Interval":
            low, high, is_left_open, is_right_open = items
            opening = "(" if is_left_open == "1" else "["
            closing = ")" if is_right_open == "1" else "]"
            return f"{opening}{low}, {high}{closing}"
        if value.head == "Union":
            return " ∪ ".join(items)
        inside = ", ".join(items)
        return "{" + inside + "}" if value.head == "FiniteSet" else f"({inside})"
    if type(value) is acb:
        real, imaginary = _text(value.real, digits), _text(value.imag, digits)
        text = real if imaginary == "0" else f"{real} + {imaginary}i".removeprefix("0 + ")
        return text.replace("+ -", "- ")
    if type(value) is fmpq and value.q == 1 and abs(value) < 10**15:
        return str(value)
    return _decimal(ball(value), digits)


def _decimal(value: arb, digits: int) -> str:
    if value.contains(0):
        return "0"
    if not abs(abs(value).log()) < 1e12:
        size = "huge" if abs(value) > 1 else "tiny"
        return f"a {size} {'positive' if value > 0 else 'negative'} number"
    mantissa, mark, power = value.mid().str(digits, radius=False).partition("e")
    return re.sub(r"\.0*$|(\.\d*[1-9])0+$", r"\1", mantissa) + mark + power
