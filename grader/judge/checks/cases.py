"""`@problem.cases`: generated calls, on which an answer must return what the solution returns."""

import importlib
import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Self, Unpack

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.details import Call, Detail, Message, Plot
from grader.judge.checks.asserts import run_authors_code
from grader.judge.checks.base import (
    PASSED,
    AuthorCode,
    Check,
    Declarations,
    Finding,
    Function,
    Observed,
    Solution,
    SolutionFails,
    docstring_of,
    size_at,
)
from grader.judge.plain import LARGEST_VALUE, packed, unpacked
from grader.runtime.wire.messages import Raised
from grader.runtime.wire.peer import JudgePeer, Remote, library_place
from grader.values import behaviour, parts
from grader.values.arrays import as_array
from grader.values.compare import Difference, Tolerance, differences, fitted
from grader.values.describe import contrast, show
from grader.values.expressions import Expression
from grader.values.tolerance import Options

_PRACTICE_CASES = 30
_CURVE_POINTS = 97


def declare(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    count: int = 60,
    through: Function | None = None,
    plot: tuple[float, float] | None = None,
    practice: bool = True,
    **comparison: Unpack[Options],
) -> Callable[[Function], Function]:
    """Decorates `generate(rng, size)`, which returns the arguments of one call.

    The answer must return what the solution returns. With `through`, what is compared is
    `through(answer, *arguments)`, which suits classes and returned functions.
    """
    if not isinstance(answer, str):
        raise TypeError('name the answer, as in @problem.cases("my_function")')

    def decorate(generate: Function) -> Function:
        check = CasesCheck(
            name=generate.__name__,
            about=docstring_of(generate),
            answers=(answer,),
            points=points,
            practice=practice,
            generate=AuthorCode(generate),
            count=count,
            tolerance=Tolerance.of(**comparison),
            through=AuthorCode(through) if through else None,
            span=plot,
        )
        problem.checks.append(check)
        return generate

    return decorate


class Case(Struct, frozen=True, array_like=True):
    call: bytes  # The packed arguments, and then the keywords or None.
    lent: dict[int, AuthorCode]  # The functions among its arguments, by handle.
    text: str
    size: float
    expected: bytes = b""


class CasesCheck(Check, frozen=True, kw_only=True):
    generate: AuthorCode | None = None  # Dropped once the cases are drawn, so that it never ships.
    count: int = 0
    tolerance: Tolerance
    through: AuthorCode | None
    span: tuple[float, float] | None  # The inputs over which a wrong answer is plotted.
    cases: tuple[Case, ...] = ()
    curve: Plot | None = None  # The solution's.

    def rules(self) -> list[str]:
        return self.tolerance.sentences(self.answers[0])

    def stated_tolerance(self) -> tuple[float, float]:
        return self.tolerance.as_stated()

    def prepare(self, solution: Solution) -> Self:
        drawn = replace(self, generate=None, cases=self._draw(solution))
        ready = drawn.expecting(solution.step(drawn.observe))
        if ready.span is None:
            return ready
        return replace(ready, curve=solution.step(ready._plot))

    def _draw(self, solution: Solution) -> tuple[Case, ...]:
        """Distinct cases, the smallest first."""
        assert self.generate is not None
        names = solution.parameters.get(self.answers[0], ())
        if self.through:
            names = tuple(inspect.signature(self.through.value).parameters)[1:]
        packer = _OwnArguments([])
        cases: dict[bytes, Case] = {}
        for index in range(self.count):
            arguments = self.generate.value(solution.rng, size_at(index, self.count))
            if not isinstance(arguments, list | tuple):
                raise TypeError(f"{self.name} must return a list of arguments, as in `return [x]`")
            first = len(packer.lent)
            call = packer.pack([*arguments, None])
            lent = {n: AuthorCode(packer.lent[n]) for n in range(first, len(packer.lent))}
            text = self._call_text(names, arguments)
            numbers = parts.size(arguments)
            # Of two cases with as many numbers, the one that is shorter to read comes first.
            cases[call] = Case(call, lent, text, size=numbers + len(text) / 1e4)
        return tuple(sorted(cases.values(), key=lambda case: case.size))

    def _call_text(self, names: Sequence[str], arguments: Sequence[Any]) -> str:
        shown = [_argument_text(argument) for argument in arguments]
        named = [f"{name}={text}" for name, text in zip(names, shown, strict=False)]
        listed = ", ".join([*named, *shown[len(named) :]])
        if self.through:
            return f"{self.answers[0]}, tried with {listed or 'no arguments'}"
        return f"{self.answers[0]}({listed})"

    def observe(self, peer: JudgePeer) -> Observed:
        lent = {handle: code.value for case in self.cases for handle, code in case.lent.items()}
        peer.lent = [lent.get(handle) for handle in range(max(lent, default=-1) + 1)]
        if self.through:
            return Observed(tuple(self._call_through(peer, case) for case in self.cases))
        calls = [case.call for case in self.cases]
        return Observed(tuple(peer.operate_each(self.answers[0], "call", calls)))

    def _call_through(self, peer: JudgePeer, case: Case) -> bytes | Raised:
        assert self.through is not None
        *arguments, _ = _OwnArguments(peer.lent).unpack(case.call)
        answer = Remote(peer, self.answers[0], self.answers[0])
        use = partial(self.through.value, answer, *arguments)
        result, complaint = run_authors_code(lambda: packed(use()), peer)
        if isinstance(complaint, Raised):
            return complaint
        return Raised(kind="", message=complaint) if complaint else result

    def expecting(self, observed: Observed) -> Self:
        cases = []
        for case, result in zip(self.cases, observed.results, strict=True):
            if isinstance(result, Raised):
                raise SolutionFails(f"{case.text} raised {result.kind}: {result.message}")
            if why := parts.unfit(unpacked(result)):
                raise SolutionFails(f"in what {case.text} returns, {why}")
            cases.append(replace(case, expected=result))
        results = [unpacked(case.expected) for case in cases]
        tolerance = fitted(self.tolerance, results, (unpacked(case.call) for case in cases))
        span = self.span or self._middle_of_cases()
        return replace(self, cases=tuple(cases), tolerance=tolerance, span=span)

    def _middle_of_cases(self) -> tuple[float, float] | None:
        """Where the answer takes one float, the middle of the range that the cases cover."""
        calls = [unpacked(case.call) for case in self.cases]
        if self.through or not all(len(call) == 2 and isinstance(call[0], float) for call in calls):
            return None
        low, high = np.quantile([call[0] for call in calls], [0.15, 0.85], method="nearest")
        return (float(f"{low:.1g}"), float(f"{high:.1g}")) if -1e9 < low < high < 1e9 else None

    def expected_values(self) -> list[bytes]:
        return [case.expected for case in self.cases]

    def assess(self, observed: Observed) -> Finding:
        first: Finding | None = None
        marks = []
        for index, (case, result) in enumerate(zip(self.cases, observed.results, strict=True)):
            if result == case.expected:
                continue
            if isinstance(result, Raised):
                marks.append(f"{index} {result.kind} {result.message}".encode())
                first = first or _raised(case, result)
                continue
            returned, expected = unpacked(result), unpacked(case.expected)
            if found := list(self._differences(returned, expected)):
                marks += [b"%d" % index, *map(behaviour.of_difference, found)]
                first = first or _mismatch(case, returned, expected, found[0])
        return replace(first, behaviour=behaviour.digest(marks)) if first else PASSED

    def _differences(self, returned: Any, expected: Any) -> Iterator[Difference]:
        for difference in differences(returned, expected, self.tolerance):
            if not isinstance(difference.expected, Expression) or not _same_formula(difference):
                yield difference

    def illustrate(self, peer: JudgePeer, finding: Finding) -> tuple[Detail, ...]:
        plot = self._plot(peer) if self.curve else None
        return (plot,) if plot else ()

    def _plot(self, peer: JudgePeer) -> Plot | None:
        """The answer's curve. Run on the solution, it gives the expected one."""
        assert self.span is not None
        x = np.linspace(*self.span, _CURVE_POINTS)
        takes_arrays = any(np.ndim(unpacked(case.call)[0]) for case in self.cases)
        points = [x] if takes_arrays else x.tolist()
        calls = [peer.pack([point, None]) for point in points]
        results = peer.operate_each(self.answers[0], "call", calls)
        numbers = [unpacked(each) if isinstance(each, bytes) else math.nan for each in results]
        y = as_array(numbers[0] if takes_arrays else numbers)
        if y is None or y.shape != x.shape or y.dtype.kind == "c":
            return None
        curve = tuple(value if math.isfinite(value) else None for value in y.astype(float).tolist())
        expected = self.curve.expected if self.curve else curve
        return Plot(self.answers[0], tuple(x.tolist()), curve, expected)

    def working_on(self, progress: int) -> tuple[Detail, ...]:
        if self.through:
            return ()
        case = self.cases[min(progress, len(self.cases) - 1)]
        return Message("It was working on this call:"), Call(case.text)

    def for_practice(self, graded: Self) -> Check:
        # A text with "<" leaves an argument out, so two different cases may share it.
        graded_texts = {case.text for case in graded.cases if "<" not in case.text}
        graded_calls = {case.call for case in graded.cases}
        spare = [c for c in self.cases if c.text not in graded_texts and c.call not in graded_calls]
        if not spare:
            return self.for_grading_only()
        return replace(self, cases=tuple(spare[:: math.ceil(len(spare) / _PRACTICE_CASES)]))


def _argument_text(value: Any) -> str:
    if inspect.isfunction(value) and not library_place(value):
        return "<a function>" if value.__name__ == "<lambda>" else value.__name__
    return show(value, digits=None)


def _raised(case: Case, raised: Raised) -> Finding:
    if not raised.kind:  # The `through` function could not use what the answer gave it.
        return Finding("failed", (Call(case.text), Message(raised.message)), size=case.size)
    return Finding.of_error(raised, Call(case.text), size=case.size)


def _mismatch(case: Case, returned: Any, expected: Any, difference: Difference) -> Finding:
    details = [Call(case.text), *contrast(returned, expected, difference)]
    if entry := _entry_behind(case, difference):
        details.append(Message(entry))
    return Finding("failed", tuple(details), size=case.size)


def _entry_behind(case: Case, difference: Difference) -> str:
    """Where the input is too large to show, and has the result's shape: one entry that fails."""
    first, off = unpacked(case.call)[0], difference.off
    if off is None or not isinstance(first, np.ndarray) or first.shape != off.shape:
        return ""
    if not show(first).startswith("<"):
        return ""
    given, returned, expected = (
        show(array.flat[off.argmax()], digits=None)
        for array in (first, difference.returned, difference.expected)
    )
    return f"Where the input is {given}, it holds {returned} in place of {expected}"


class _OwnArguments(JudgePeer):
    """Packs the author's arguments, and gives them back with the author's functions among them."""

    def __init__(self, lent: list[object]) -> None:
        super().__init__(lambda request: request, LARGEST_VALUE)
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
