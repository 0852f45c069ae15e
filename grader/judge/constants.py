"""Answers that are read once: numbers and other values, formulas, and words to be marked."""

import math
import re
from typing import TYPE_CHECKING, Any, Self

import msgspec
from msgspec.structs import replace

from grader.judge.trial import (
    PASSED,
    PRACTICE_ROUNDS,
    Finding,
    Fingerprint,
    Observed,
    Opaque,
    Trial,
    opened,
    raised_finding,
    stored,
)
from grader.runtime.wire.messages import Listed, ListNames, Raised
from grader.runtime.wire.peer import JudgePeer
from grader.values import behaviour
from grader.values.arrays import as_array, leaves
from grader.values.compare import NOISE, RTOL, Tolerance, differences
from grader.values.describe import diagnose, show

if TYPE_CHECKING:
    from grader.formulas import Verdict

_LONGEST_TEXT = 20_000
_DECIMAL = re.compile(r"\d+\.\d+(?:e[-+]\d+)?")


class _Read(Trial, frozen=True):
    def assess(self, observed: Observed) -> Finding:
        (result,) = observed.results
        return raised_finding(result) if isinstance(result, Raised) else self.assess_value(result)

    def assess_value(self, packed: bytes) -> Finding:
        raise NotImplementedError

    def reference_value(self, reference: Observed) -> bytes:
        (result,) = reference.results
        if isinstance(result, Raised):
            raise ValueError(f"reading it raised {result.kind}: {result.message}")
        return result


class ValueTrial(_Read, frozen=True, kw_only=True):
    """Feedback never shows the expected value, and the self-check holds only its seal."""

    single: bool
    tolerance: Tolerance
    expected: bytes | None = None
    seal: Fingerprint | None = None
    form: str = ""  # "whole" or "set", where the expected value is one.

    def keyed(self, reference: Observed) -> Self:
        expected = opened(self.reference_value(reference))
        if any(isinstance(leaf, Opaque) for leaf in leaves(expected)):
            raise ValueError(f"it is {expected!r}, not plain data")
        array = as_array(expected)
        if self.single and (array is None or array.ndim):
            raise ValueError(f"it is {show(expected)}, not a number: use `problem.value`")
        whole = array is not None and array.dtype.kind in "biu"
        form = "whole" if whole else "set" if isinstance(expected, set) else ""
        keyed = replace(self, form=form)
        return replace(keyed, expected=stored(keyed._normal(expected)))

    def assess_value(self, packed: bytes) -> Finding:
        value = self._normal(opened(packed))
        finding = self._finding(value)
        if self.expected is None:
            right, why = self.seal is not None and self.seal.fits(finding), ""
        else:
            found = next(differences(value, opened(self.expected), self.tolerance), None)
            right, why = found is None, diagnose(found, secret=True) if found else ""
        if right:
            return PASSED
        if self.single and finding.position is None and not why:
            why = "It should be a single number."
        detail = f"`{self.name}` is {show(value, digits=10)}, which is not right. {why}"
        return replace(finding, detail=detail.rstrip())

    def _normal(self, value: Any) -> Any:
        if isinstance(value, str) and self.single:
            from grader import formulas

            try:
                return formulas.as_number(value)
            except formulas.FormulaError:
                return value
        if isinstance(value, str):
            return " ".join(value.split()).casefold()
        array = as_array(value)
        if self.form == "set" and array is not None and array.ndim == 1:
            members = set(array.tolist())
            return members if len(members) == array.size else value
        return value

    def _finding(self, value: Any) -> Finding:
        array, position = as_array(value), None
        real = array is not None and not array.ndim and array.dtype.kind != "c"
        if real and math.isfinite(number := float(value)):
            rtol, atol = self.tolerance.rtol or 1e-15, self.tolerance.atol or NOISE
            position = math.copysign(math.log1p(abs(number) * rtol / atol) / rtol, number)
            position = number * 1e9 if self.form == "whole" else position
            position = position if math.isfinite(position) else None
        mark = behaviour.digest([behaviour.of_value(value)])
        return Finding("failed", behaviour=mark, position=position)

    def sealed(self, graded: Trial) -> Trial:
        assert self.expected is not None
        finding = self._finding(opened(self.expected))
        loose = self.tolerance.rtol > RTOL or self.tolerance.atol is not None
        if finding.position is None and loose and self.form != "whole":
            return self.withheld()  # A digest cannot allow a tolerance on several numbers.
        return replace(
            self, expected=None, seal=Fingerprint.of(finding, self.name, PRACTICE_ROUNDS)
        )


class FormulaTrial(_Read, frozen=True, kw_only=True):
    """The self-check holds the reference's values at some points, never the formula."""

    symbols: dict[str, Any]
    rtol: float | None
    forbid: tuple[str, ...]
    seed: int
    expected: bytes | None = None
    samples: bytes | None = None

    def keyed(self, reference: Observed) -> Self:
        keyed = replace(self, expected=self.reference_value(reference))
        if (finding := keyed.assess(reference)).status != "passed":
            raise ValueError(finding.detail)
        return keyed

    def assess_value(self, packed: bytes) -> Finding:
        from grader import formulas

        try:
            answer = formulas.read(opened(packed, symbolic=True), self.symbols)
            fault = formulas.form_fault(answer, only=None, forbid=self.forbid)
            verdict = self._verdict(answer)
            if verdict.equal is not True:  # A stray symbol that cancels does no harm.
                fault = fault or formulas.form_fault(answer, only=list(self.symbols), forbid=())
        except formulas.FormulaError as error:
            return Finding("failed", f"`{self.name}` cannot be read as a formula: {error}")
        if verdict.equal and not fault:
            return PASSED
        yours = f"`{self.name}` is {show(answer)}"
        if verdict.equal is None and not fault:
            undecided = f"{yours}. The grader could not decide this one, so the instructor will."
            return Finding("needs-review", f"{undecided} {verdict.reason}", written=str(answer))
        detail = f"{yours}\n  {fault or self._witness(verdict)}"
        return Finding("failed", detail, behaviour=self._behaviour(answer, verdict))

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
            reference = opened(self.expected, symbolic=True)
            return formulas.equivalent(answer, reference, self.symbols, rtol=self.rtol)
        samples = msgspec.msgpack.decode(self.samples or b"", type=formulas.Samples)
        return formulas.fits(answer, samples, rtol=self.rtol)

    def _witness(self, verdict: "Verdict") -> str:
        if not verdict.witness or (self.expected is not None and self._is_constant()):
            return str(verdict.reason)
        point = ", ".join(f"{name} = {value}" for name, value in verdict.witness.items())
        return f"At {point} it gives {verdict.answer_value}; expected {verdict.reference_value}."

    def _reference(self) -> Any:
        from grader import formulas

        return formulas.read(opened(self.expected or b"", symbolic=True), self.symbols)

    def _is_constant(self) -> bool:
        """Then its value at any point is the answer itself."""
        from grader import formulas

        return not formulas.free_symbols(self._reference())

    def sealed(self, graded: Trial) -> Trial:
        from grader import formulas

        if self._is_constant():
            return self.withheld()
        samples = formulas.sample(self._reference(), self.symbols, self.seed)
        return replace(self, expected=None, samples=msgspec.msgpack.encode(samples), seed=0)


class WrittenTrial(_Read, frozen=True, kw_only=True):
    rubric: tuple[tuple[str, float], ...]

    def assess_value(self, packed: bytes) -> Finding:
        text = opened(packed)
        if not isinstance(text, str):
            text = show(text)
        if not text.strip(" \t\n.…"):
            return Finding("unanswered", f"`{self.name}` has no answer yet.")
        return Finding("needs-review", self.about, written=text.strip()[:_LONGEST_TEXT])

    def sealed(self, graded: Trial) -> Trial:
        return replace(self, rubric=())  # A rubric says what the answer is.


class BanTrial(Trial, frozen=True, kw_only=True):
    names: tuple[str, ...]

    def observe(self, peer: JudgePeer) -> Observed:
        reply = peer.ask(ListNames(self.answers[0]))
        reached = set(reply.names) if isinstance(reply, Listed) else set()
        used = []
        for name in self.names:
            package, *_, last = name.split(".")
            if reached & {f"{package}.{last}", f"*.{last}"}:
                used.append(name)
        return Observed(complaints=tuple(used))

    def keyed(self, reference: Observed) -> Self:
        if reference.complaints:
            raise ValueError(f"it uses {reference.complaints[0]}")
        return self

    def assess(self, observed: Observed) -> Finding:
        if not observed.complaints:
            return PASSED
        used = f"`{self.answers[0]}` uses `{observed.complaints[0]}`"
        detail = f"{used}, but the task is to write that yourself."
        return Finding("failed", detail, size=0, behaviour=used)
