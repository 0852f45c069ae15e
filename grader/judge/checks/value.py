"""`problem.number` and `problem.value`: an answer that is read once, and is the solution's."""

import dataclasses
import math
from typing import Any, Literal, Self, Unpack

import numpy as np
from msgspec.structs import replace

from grader.details import Detail, Message
from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    Observed,
    SolutionFails,
    value_read,
)
from grader.judge.fingerprint import Fingerprint
from grader.judge.guessing import is_guessable
from grader.judge.plain import packed, true_differences, unpacked
from grader.runtime.wire.messages import Kind, Raised
from grader.values import behaviour, parts
from grader.values.arrays import as_array
from grader.values.compare import Difference, Tolerance
from grader.values.describe import diagnose, outline, own_rows_of, show
from grader.values.expressions import Expression
from grader.values.locking import LARGEST_LOCKED, LockedValue
from grader.values.table import type_of
from grader.values.tolerance import DOUBLE, NOISE, SINGLE, Options, folded, precision_of

_NUMBER_RTOL = 1e-6  # A number may be typed in, so it needs fewer digits than a computed value.


def declare_number(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    practice: bool = True,
    **comparison: Unpack[Options],
) -> None:
    """The answer is the solution's number, which feedback never shows."""
    tolerance = Tolerance.of(**comparison)
    check = ValueCheck(
        name=answer,
        about=f"`{answer}` is the right number.",
        answers=(answer,),
        points=points,
        practice=practice,
        single=True,
        tolerance=tolerance if tolerance.stated else replace(tolerance, rtol=_NUMBER_RTOL),
    )
    problem.checks.append(check)


def declare_value(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    practice: bool = True,
    **comparison: Unpack[Options],
) -> None:
    """Like `number`, for any type of value: an array, a table, a set, a word and so on."""
    check = ValueCheck(
        name=answer,
        about=f"`{answer}` has the right value.",
        answers=(answer,),
        points=points,
        practice=practice,
        single=False,
        tolerance=Tolerance.of(**comparison),
    )
    problem.checks.append(check)


class ValueCheck(Check, frozen=True, kw_only=True):
    """Feedback never shows the expected value, and the self-check holds it only locked."""

    single: bool  # Whether the answer is one number.
    tolerance: Tolerance
    expected: bytes | None = None
    locked: LockedValue | None = None
    fingerprint: Fingerprint | None = None  # What a notebook of format 1 has in place of `locked`.
    outline: str = ""  # What a student may be told of the value, such as a table's size.
    form: Literal["whole", "float32", "tiny", "set", ""] = ""  # It decides how mistakes match.

    def answer_kind(self) -> Kind:
        return "number" if self.single else "value"

    def rules(self) -> list[str]:
        return self.tolerance.sentences(self.answers[0])

    def stated_tolerance(self) -> tuple[float, float]:
        return self.tolerance.as_stated()

    def expecting(self, observed: Observed) -> Self:
        expected = unpacked(value_read(observed))
        if why := parts.unfit(expected):
            raise SolutionFails(why)
        if self.single and _single_number(expected) is None:
            raise SolutionFails(f"it is {show(expected)}, not a number: use `problem.value`")
        words = expected if isinstance(expected, set) else [expected]
        tolerance = self.tolerance
        if tolerance.text is None and all(isinstance(word, str) for word in words):
            tolerance = replace(tolerance, text="forgiving")
        return replace(
            self,
            expected=packed(expected),
            tolerance=tolerance,
            outline=outline(expected),
            form=self._form_of(expected),
        )

    def _form_of(self, expected: Any) -> Any:
        if (number := _single_number(expected)) is None:
            return "set" if isinstance(expected, set) else ""
        if number.dtype.kind in "biu" and not self.tolerance.is_loose:
            return "whole"
        if precision_of(number) > DOUBLE:
            return "float32"
        return "tiny" if 0 < abs(number) < 1e-6 else ""

    def expected_values(self) -> list[bytes]:
        return [self.expected] if self.expected else []

    def assess(self, observed: Observed) -> Finding:
        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        value = unpacked(result)
        if isinstance(value, str) and self.single:
            value = self.read_text(value, "number")
        expected = self.locked.opened_by(value) if self.locked else self.expected
        difference = None
        if expected is not None:
            difference = next(true_differences(value, unpacked(expected), self.tolerance), None)
            if difference is None:
                return PASSED
        finding = self._failure(value)
        if self.fingerprint and self.fingerprint.fits(finding):
            return PASSED
        finding = replace(finding, details=self._feedback(value, difference))
        return finding.held_if(bool(difference and difference.is_unread))

    def _feedback(self, value: Any, difference: Difference | None) -> tuple[Detail, ...]:
        if difference and not difference.path:
            difference = dataclasses.replace(difference, name="It")
        why = diagnose(difference, secret=True) if difference else ""
        if difference and difference.is_unread:
            return (Message(why),)
        if not why and self.outline not in ("", outline(value)):
            why = f"It should be {self.outline}."
        elif not why and self.single and _single_number(value) is None:
            why = "It should be a single number."
        text = f"`{self.name}` is {outline(value) or show(value, digits=10)}, which is not right."
        if difference and difference.rows:
            text = f"`{self.name}` is not right."
        message = Message(f"{text} {why}".rstrip())
        own_rows = own_rows_of(difference) if difference else None
        return (message, own_rows) if own_rows else (message,)

    def _failure(self, value: Any) -> Finding:
        """What recognises this value as a known mistake."""
        array = as_array(value)
        if isinstance(value, str) and self.tolerance.text != "exact":
            value = folded(value)
        elif self.form == "set" and array is not None and array.ndim == 1:
            members = set(array.tolist())
            value = members if len(members) == array.size else value
        digest = behaviour.digest([behaviour.of_value(value, self.tolerance.ordered)])
        return Finding("failed", behaviour=digest, position=self._position(value))

    def _position(self, value: Any) -> float | None:
        """A real number's place on a scale whose unit is the tolerance."""
        array = _single_number(value)
        if array is None or array.dtype.kind == "c":
            return None
        number = float(array)
        if self.form == "whole":
            position = number * 1e9
        else:
            rtol = max(self.tolerance.rtol, SINGLE.rtol if self.form == "float32" else 1e-15)
            if self.tolerance.figures:
                rtol = 10.0 ** (1 - self.tolerance.figures) / 2
            atol = self.tolerance.atol or (1e-100 if self.form == "tiny" else NOISE)
            position = math.copysign(math.log1p(abs(number) * rtol / atol) / rtol, number)
        return position if math.isfinite(position) else None

    def for_practice(self, graded: Self) -> Check:
        assert self.expected is not None
        if any(isinstance(part, Expression) for _, _, part in parts.walk(unpacked(self.expected))):
            return self.for_grading_only()  # A right formula may be written in any number of ways.
        locked = LockedValue.of(unpacked(self.expected), self.expected, self.tolerance, self.name)
        if len(locked.ciphertext) > LARGEST_LOCKED:
            return self.for_grading_only()
        return replace(self, expected=None, locked=locked)

    def is_guessable(self) -> bool:
        return self.expected is not None and is_guessable(unpacked(self.expected))

    def secret_number(self) -> tuple[float, float] | None:
        if not self.single or self.expected is None:
            return None
        expected = unpacked(self.expected)
        array = as_array(expected)
        return None if array is None else (array.item(), self.tolerance.rtol)


def _single_number(value: Any) -> np.ndarray | None:
    """The number, if the value is one. A quantity's is in base units."""
    numbers = type_of(value).numbers(value)
    if numbers is None or numbers.array.ndim:
        return None
    if numbers.factor == 1 and numbers.offset == 0:
        return numbers.array
    return np.asarray(numbers.array * numbers.factor + numbers.offset)
