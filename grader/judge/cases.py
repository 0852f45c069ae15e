"""Generated cases, on which an answer must return what the reference returns."""

import importlib
import inspect
import math
import statistics
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.judge.declared import Cases
from grader.judge.free import run_authors_code
from grader.judge.trial import (
    PASSED,
    Code,
    Finding,
    Observed,
    Opaque,
    Trial,
    opened,
    raised_finding,
    stored,
)
from grader.results import Plot
from grader.runtime.wire.messages import Raised
from grader.runtime.wire.peer import JudgePeer, Remote, library_place
from grader.values import behaviour
from grader.values.arrays import as_array, largest, leaves
from grader.values.compare import Difference, Tolerance, differences
from grader.values.describe import diagnose, show
from grader.values.expressions import Expression

LARGEST_SIZE = 6
_PRACTICE_CASES = 30
_CURVE_POINTS = 97


class Case(Struct, frozen=True, array_like=True):
    call: bytes
    lent: dict[int, Code]  # The functions among its arguments, by handle.
    text: str
    size: float
    expected: bytes = b""


def size_at(index: int, count: int) -> int:
    """Sizes run from 1 to LARGEST_SIZE. A single run gets the largest."""
    return math.ceil((index + 1) * LARGEST_SIZE / count)


def draw_cases(check: Cases, names: tuple[str, ...], rng: np.random.Generator) -> tuple[Case, ...]:
    """Distinct cases, the smallest first."""
    packer = JudgePeer(lambda request: request, 2**28)
    if check.through:
        names = tuple(inspect.signature(check.through).parameters)[1:]
    cases: dict[bytes, Case] = {}
    for index in range(check.count):
        arguments = check.generate(rng, size_at(index, check.count))
        if not isinstance(arguments, list | tuple):
            raise TypeError(f"{check.name} must return a list of arguments, as in `return [x]`")
        first = len(packer.lent)
        call = packer.pack([*arguments, None])
        lent = {handle: Code(packer.lent[handle]) for handle in range(first, len(packer.lent))}
        labels = [f"{name}=" for name in names] + [""] * len(arguments)
        shown = ", ".join(map(str.__add__, labels, map(_argument, arguments)))
        text = f"{check.answers[0]}({shown})"
        if check.through:
            text = f"{check.answers[0]}, tried with {shown or 'no arguments'}"
        count = sum(
            np.size(leaf) if isinstance(leaf, np.ndarray) else 1 for leaf in leaves(arguments)
        )
        cases[call] = Case(call, lent, text, count + len(text) / 1e4)
    return tuple(sorted(cases.values(), key=lambda case: case.size))


def _argument(value: Any) -> str:
    if inspect.isfunction(value) and not library_place(value):
        return "<a function>" if value.__name__ == "<lambda>" else value.__name__
    return show(value, digits=None)


class CasesTrial(Trial, frozen=True, kw_only=True):
    cases: tuple[Case, ...]
    tolerance: Tolerance
    through: Code | None
    span: tuple[float, float] | None
    curve: Plot | None = None

    def observe(self, peer: JudgePeer) -> Observed:
        return Observed(tuple(self._call(peer, self.cases)))

    def _call(self, peer: JudgePeer, cases: tuple[Case, ...]) -> list[bytes | Raised]:
        lent = {handle: code.value for case in cases for handle, code in case.lent.items()}
        peer.lent = [lent.get(handle) for handle in range(max(lent, default=-1) + 1)]
        if self.through is None:
            return peer.operate_each(self.answers[0], "call", [case.call for case in cases])
        through, answer = self.through.value, Remote(peer, self.answers[0], self.answers[0])
        results: list[bytes | Raised] = []
        for case in cases:
            arguments = _Reopener(peer.lent).unpack(case.call)[:-1]
            done, outcome = run_authors_code(lambda: stored(through(answer, *arguments)), peer)  # noqa: B023
            results.append(outcome if done or isinstance(outcome, Raised) else Raised("", outcome))
        return results

    def keyed(self, reference: Observed) -> Self:
        cases = []
        for case, result in zip(self.cases, reference.results, strict=True):
            if isinstance(result, Raised):
                raise ValueError(f"{case.text} raised {result.kind}: {result.message}")
            if any(isinstance(leaf, Opaque) for leaf in leaves(opened(result))):
                raise ValueError(f"{case.text} returns a function or an object: use `through=`")
            cases.append(replace(case, expected=result))
        sizes = [largest(opened(case.expected)) for case in cases]
        tolerance = replace(self.tolerance, typical=statistics.median(sizes))
        return replace(
            self, cases=tuple(cases), tolerance=tolerance, span=self.span or self._span()
        )

    def _span(self) -> tuple[float, float] | None:
        """Where the answer takes one float, the middle of the range that the cases cover."""
        calls = [opened(case.call) for case in self.cases]
        if self.through or not all(len(call) == 2 and isinstance(call[0], float) for call in calls):
            return None
        low, high = np.quantile([call[0] for call in calls], [0.15, 0.85], method="nearest")
        return (float(f"{low:.1g}"), float(f"{high:.1g}")) if -1e9 < low < high < 1e9 else None

    def assess(self, observed: Observed) -> Finding:
        first: Finding | None = None
        marks = []
        for index, (case, result) in enumerate(zip(self.cases, observed.results, strict=True)):
            if result == case.expected:
                continue
            if isinstance(result, Raised):
                marks.append(f"{index} {result.kind} {result.message}".encode())
                first = first or self._raised(case, result)
                continue
            returned, expected = opened(result), opened(case.expected)
            if found := list(self._differences(returned, expected)):
                marks += [b"%d" % index, *map(behaviour.of_difference, found)]
                first = first or _mismatch(case, returned, expected, found[0])
        return replace(first, behaviour=behaviour.digest(marks)) if first else PASSED

    def _raised(self, case: Case, raised: Raised) -> Finding:
        if not raised.kind:  # The driver could not use what it was given.
            return Finding("failed", f"{case.text}\n{raised.message}", size=case.size)
        return raised_finding(raised, case.text, case.size)

    def _differences(self, returned: Any, expected: Any) -> Iterator[Difference]:
        for difference in differences(returned, expected, self.tolerance):
            if not isinstance(difference.expected, Expression) or not _same_formula(difference):
                yield difference

    def illustrate(self, peer: JudgePeer) -> Plot | None:
        """The answer's curve. Run on the reference, it gives the expected one."""
        if self.span is None:
            return None
        x = np.linspace(*self.span, _CURVE_POINTS)
        takes_arrays = any(np.ndim(opened(case.call)[0]) for case in self.cases)
        points = [x] if takes_arrays else x.tolist()
        calls = [peer.pack([point, None]) for point in points]
        results = peer.operate_each(self.answers[0], "call", calls)
        numbers = [opened(result) if isinstance(result, bytes) else math.nan for result in results]
        y = as_array(numbers[0] if takes_arrays else numbers)
        if y is None or y.shape != x.shape or y.dtype.kind == "c":
            return None
        curve = tuple(value if math.isfinite(value) else None for value in y.astype(float).tolist())
        expected = self.curve.expected if self.curve else curve
        return Plot(self.answers[0], tuple(x.tolist()), curve, expected)

    def sealed(self, graded: Trial) -> Trial:
        assert isinstance(graded, CasesTrial)
        secret = {case.text for case in graded.cases if "<" not in case.text}
        secret_calls = {case.call for case in graded.cases}
        free = [c for c in self.cases if c.text not in secret and c.call not in secret_calls]
        kept = free[:: math.ceil(len(free) / _PRACTICE_CASES) or 1]
        return replace(self, cases=tuple(kept)) if kept else self.withheld()


def _mismatch(case: Case, returned: Any, expected: Any, difference: Difference) -> Finding:
    if isinstance(returned, dict) and difference.path:  # Only the entry that is off.
        key = next(key for key in expected if difference.path.startswith(f"[{key!r}]"))
        returned, expected = {key: returned[key]}, {key: expected[key]}
    lines = [case.text, f"  returned  {show(returned)}", f"  expected  {show(expected)}"]
    lines += filter(None, [diagnose(difference), _entry_behind(case, difference)])
    return Finding("failed", "\n".join(lines), size=case.size)


def _entry_behind(case: Case, difference: Difference) -> str:
    """Where the input is too large to show, and has the result's shape: one entry that fails."""
    first, off = opened(case.call)[0], difference.off
    if off is None or not isinstance(first, np.ndarray) or first.shape != off.shape:
        return ""
    if not show(first).startswith("<"):
        return ""
    given, theirs, ours = (
        a.flat[off.argmax()] for a in (first, difference.returned, difference.expected)
    )
    exact = [show(number, digits=None) for number in (given, theirs, ours)]
    return "Where the input is {}, it holds {} in place of {}".format(*exact)


class _Reopener(JudgePeer):
    """Gives the judge back the arguments that it packed, with its own functions among them."""

    def __init__(self, lent: list[object]) -> None:
        super().__init__(lambda request: request, 2**28)
        self.lent = lent

    def borrow(self, handle: list[Any]) -> object:
        if isinstance(handle[1], str):
            return getattr(importlib.import_module(handle[1]), handle[2])
        return self.lent[handle[1]]


def _same_formula(difference: Difference) -> bool:
    from grader import formulas

    try:
        return formulas.equivalent(difference.returned, difference.expected).equal is True
    except formulas.FormulaError:
        return False
