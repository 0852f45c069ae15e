"""`problem.number` and `problem.value`: an answer that is read once, and is the solution's."""

import math
from typing import Any, Literal, Self

from msgspec.structs import replace

from grader.details import Message
from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    Observed,
    SolutionFails,
    value_read,
)
from grader.judge.fingerprint import PRACTICE_ROUNDS, Fingerprint
from grader.judge.plain import Opaque, packed, unpacked
from grader.runtime.wire.messages import Kind, Raised
from grader.values import behaviour
from grader.values.arrays import as_array, leaves
from grader.values.compare import NOISE, RTOL, Tolerance, differences
from grader.values.describe import diagnose, show


def declare_number(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    rtol: float = 1e-6,
    atol: float | None = None,
    practice: bool = True,
) -> None:
    """The answer is the solution's number, which feedback never shows."""
    check = ValueCheck(
        name=answer,
        about=f"`{answer}` is the right number.",
        answers=(answer,),
        points=points,
        practice=practice,
        single=True,
        tolerance=Tolerance(rtol, atol),
    )
    problem.checks.append(check)


def declare_value(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    rtol: float = RTOL,
    atol: float | None = None,
    practice: bool = True,
) -> None:
    """Like `number`, for an array, a list, a set, a dict, a truth value or a word."""
    check = ValueCheck(
        name=answer,
        about=f"`{answer}` has the right value.",
        answers=(answer,),
        points=points,
        practice=practice,
        single=False,
        tolerance=Tolerance(rtol, atol),
    )
    problem.checks.append(check)


class ValueCheck(Check, frozen=True, kw_only=True):
    """Feedback never shows the expected value, and the self-check holds only its fingerprint."""

    single: bool  # Whether the answer is one number.
    tolerance: Tolerance
    expected: bytes | None = None
    fingerprint: Fingerprint | None = None
    form: Literal["whole", "set", ""] = ""  # What the expected value is, where that matters.

    def answer_kind(self) -> Kind:
        return "number" if self.single else "value"

    def stated_tolerance(self) -> tuple[float, float]:
        return self.tolerance.rtol, self.tolerance.atol or 0.0

    def expecting(self, observed: Observed) -> Self:
        expected = unpacked(value_read(observed))
        if any(isinstance(leaf, Opaque) for leaf in leaves(expected)):
            raise SolutionFails(f"it is {expected!r}, not plain data")
        array = as_array(expected)
        if self.single and (array is None or array.ndim):
            raise SolutionFails(f"it is {show(expected)}, not a number: use `problem.value`")
        if array is not None and array.dtype.kind in "biu":
            formed = replace(self, form="whole")
        else:
            formed = replace(self, form="set" if isinstance(expected, set) else "")
        return replace(formed, expected=packed(formed._normalised(expected)))

    def assess(self, observed: Observed) -> Finding:
        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        value = self._normalised(unpacked(result))
        finding = self._failure(value)
        why = ""
        if self.expected is None:
            if self.fingerprint is not None and self.fingerprint.fits(finding):
                return PASSED
        elif found := next(differences(value, unpacked(self.expected), self.tolerance), None):
            why = diagnose(found, secret=True)
        else:
            return PASSED
        if self.single and finding.position is None and not why:
            why = "It should be a single number."
        text = f"`{self.name}` is {show(value, digits=10)}, which is not right. {why}"
        return replace(finding, details=(Message(text.rstrip()),))

    def _normalised(self, value: Any) -> Any:
        if isinstance(value, str) and self.single:
            return self.read_text(value, "number")
        if isinstance(value, str):
            return " ".join(value.split()).casefold()
        array = as_array(value)
        if self.form == "set" and array is not None and array.ndim == 1:
            members = set(array.tolist())
            return members if len(members) == array.size else value
        return value

    def _failure(self, value: Any) -> Finding:
        """What recognises this value, as the solution's or as a known mistake."""
        digest = behaviour.digest([behaviour.of_value(value)])
        return Finding("failed", behaviour=digest, position=self._position(value))

    def _position(self, value: Any) -> float | None:
        """A real number's place on a scale whose unit is the tolerance."""
        array = as_array(value)
        if array is None or array.ndim or array.dtype.kind == "c":
            return None
        number = float(value)
        if self.form == "whole":
            position = number * 1e9
        else:
            rtol, atol = self.tolerance.rtol or 1e-15, self.tolerance.atol or NOISE
            position = math.copysign(math.log1p(abs(number) * rtol / atol) / rtol, number)
        return position if math.isfinite(position) else None

    def for_practice(self, graded: Self) -> Check:
        assert self.expected is not None
        finding = self._failure(unpacked(self.expected))
        loose = self.tolerance.rtol > RTOL or self.tolerance.atol is not None
        if finding.position is None and loose and self.form != "whole":
            return self.for_grading_only()  # A hash cannot allow a tolerance on several numbers.
        fingerprint = Fingerprint.of(finding, self.name, PRACTICE_ROUNDS)
        return replace(self, expected=None, fingerprint=fingerprint)

    def secret_number(self) -> tuple[float, float] | None:
        if not self.single or self.expected is None:
            return None
        return unpacked(self.expected), self.tolerance.rtol
