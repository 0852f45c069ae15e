"""`problem.formula`: an answer that equals the solution's formula on a stated domain.

`grader.formulas` is slow to import, so each method imports it only when it is needed.
"""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import msgspec
from msgspec.structs import replace

from grader.details import Message
from grader.judge.checks.base import (
    PASSED,
    Check,
    Declarations,
    Finding,
    Observed,
    Solution,
    SolutionFails,
    value_read,
)
from grader.judge.plain import unpacked
from grader.runtime.wire.messages import Kind, Raised
from grader.values import behaviour
from grader.values.describe import show

if TYPE_CHECKING:
    from grader.formulas import Verdict

UNEVALUATED = ("Derivative", "Integral", "Limit")
_DECIMAL = re.compile(r"\d+\.\d+(?:e[-+]\d+)?")


def declare(
    problem: Declarations,
    answer: str,
    symbols: Mapping[str, Any],
    *,
    points: float | None = None,
    rtol: float | None = None,
    forbid: tuple[str, ...] = UNEVALUATED,
    practice: bool = True,
) -> None:
    """The answer equals the solution's formula on the domain that `symbols` declares."""
    letters = ", ".join(f"`{symbol}`" for symbol in symbols)
    check = FormulaCheck(
        name=answer,
        about=f"`{answer}` is the right formula" + (f" in {letters}." if letters else "."),
        answers=(answer,),
        points=points,
        practice=practice,
        symbols=dict(symbols),
        rtol=rtol,
        forbid=tuple(forbid),
    )
    problem.checks.append(check)


class FormulaCheck(Check, frozen=True, kw_only=True):
    """The self-check holds the solution's values at some points, never the formula."""

    symbols: dict[str, Any]
    rtol: float | None
    forbid: tuple[str, ...]
    seed: int = 0  # Draws the points of the self-check.
    expected: bytes | None = None
    samples: bytes | None = None

    def answer_kind(self) -> Kind:
        return "formula" if self.symbols else "number"

    def formula_symbols(self) -> dict[str, Any]:
        return self.symbols

    def stated_tolerance(self) -> tuple[float, float] | None:
        return (self.rtol, 0.0) if self.rtol else None

    def prepare(self, solution: Solution) -> Self:
        drawn = replace(self, seed=int(solution.rng.integers(2**31)))
        return drawn.expecting(solution.step(drawn.observe))

    def expecting(self, observed: Observed) -> Self:
        ready = replace(self, expected=value_read(observed))
        if (finding := ready.assess(observed)).status != "passed":
            texts = (each.text for each in finding.details if isinstance(each, Message))
            raise SolutionFails("\n".join(texts))
        return ready

    def assess(self, observed: Observed) -> Finding:
        from grader import formulas

        (result,) = observed.results
        if isinstance(result, Raised):
            return Finding.of_error(result)
        try:
            answer = formulas.read(unpacked(result, symbolic=True), self.symbols)
            fault = formulas.form_fault(answer, only=None, forbid=self.forbid)
            verdict = self._verdict(answer)
            if verdict.equal is not True:  # A stray symbol that cancels does no harm.
                fault = fault or formulas.form_fault(answer, only=list(self.symbols), forbid=())
        except formulas.FormulaError as error:
            return Finding.saying("failed", f"`{self.name}` cannot be read as a formula: {error}")
        if verdict.equal and not fault:
            return PASSED
        yours = f"`{self.name}` is {show(answer)}"
        if verdict.equal is None and not fault:
            undecided = f"{yours}. The grader could not decide this one, so the instructor will."
            text = f"{undecided} {verdict.reason}"
            return Finding.saying("needs-review", text, written=str(answer))
        details = Message(yours), Message(fault or self._witness(verdict))
        return Finding("failed", details, behaviour=self._behaviour(answer, verdict))

    def _behaviour(self, answer: object, verdict: "Verdict") -> str:
        """Its values at fixed points, and at the witness, which may lie far from those."""
        from grader import formulas

        samples = formulas.sample(answer, self.symbols, 0)
        text = " ".join([*samples.domains, *samples.rows, str(verdict.witness)])
        rounded = _DECIMAL.sub(lambda number: f"{float(number[0]):.8g}", text)
        return behaviour.digest([rounded.encode()]) if samples.rows else ""

    def _verdict(self, answer: object) -> "Verdict":
        from grader import formulas

        if self.expected is not None:
            reference = unpacked(self.expected, symbolic=True)
            return formulas.equivalent(answer, reference, self.symbols, rtol=self.rtol)
        samples = msgspec.msgpack.decode(self.samples or b"", type=formulas.Samples)
        return formulas.fits(answer, samples, rtol=self.rtol)

    def _witness(self, verdict: "Verdict") -> str:
        if not verdict.witness or (self.expected is not None and self._is_constant()):
            return str(verdict.reason)
        point = ", ".join(f"{name} = {value}" for name, value in verdict.witness.items())
        if self.expected is not None and self._reference().head == "Eq":
            holds = verdict.answer_value == "1"
            return f"At {point} it " + ("holds, but should not." if holds else "does not hold.")
        return f"At {point} it gives {verdict.answer_value}; expected {verdict.reference_value}."

    def _reference(self) -> Any:
        from grader import formulas

        return formulas.read(unpacked(self.expected or b"", symbolic=True), self.symbols)

    def _is_constant(self) -> bool:
        """Then its value at any point is the answer itself, and must not be shown."""
        from grader import formulas

        return not formulas.free_symbols(self._reference())

    def for_practice(self, graded: Self) -> Check:
        from grader import formulas

        # An equation is false at almost every point, so its values there say nothing.
        is_equation = self._reference().head == "Eq"
        if self._is_constant() or is_equation:
            return self.for_grading_only()
        samples = formulas.sample(self._reference(), self.symbols, self.seed)
        return replace(self, expected=None, samples=msgspec.msgpack.encode(samples), seed=0)
