"""`@problem.cases`: generated calls, on which an answer must do what the solution does."""

import importlib
import inspect
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self, Unpack

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from grader.details import Call, Detail, Message, Mismatch, Plot
from grader.judge import curves, effects
from grader.judge.arguments import (
    CallWatcher,
    argument_fault,
    first_change,
    inputs_text,
    split_inputs,
)
from grader.judge.checks.asserts import run_authors_code
from grader.judge.checks.base import (
    PASSED,
    AuthorCode,
    Check,
    Declarations,
    Finding,
    Function,
    Observed,
    Raises,
    Solution,
    SolutionFails,
    docstring_of,
    is_kind_of,
    names_of_errors,
    size_at,
)
from grader.judge.effects import Fault
from grader.judge.plain import LARGEST_VALUE, packed, true_differences, unpacked
from grader.runtime.wire.messages import Capture, Effects, Inputs, Operate, Raised
from grader.runtime.wire.peer import JudgePeer, StudentObject, library_place
from grader.values import behaviour, parts
from grader.values.compare import Difference, Tolerance, fitted
from grader.values.describe import contrast, show
from grader.values.tolerance import Options

_PRACTICE_CASES = 30
_NOTHING = packed(None)


def declare(
    problem: Declarations,
    answer: str,
    *,
    points: float | None = None,
    count: int = 60,
    through: Function | None = None,
    plot: tuple[float, float] | None = None,
    practice: bool = True,
    raises: Raises = (),
    keeps_arguments: bool | None = None,
    prints: bool | None = None,
    writes: bool | None = None,
    draws: bool | None = None,
    take: int = 0,
    gradients: bool = False,
    **comparison: Unpack[Options],
) -> Callable[[Function], Function]:
    """Decorates `generate(rng, size)`, which returns the arguments of one call.

    The answer must return what the solution returns. With `through`, what is compared is
    `through(answer, *arguments)`, which suits classes and returned functions. What it prints,
    writes and draws is compared where the solution returns nothing, unless an option decides.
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
            raises=names_of_errors(raises),
            keeps_arguments=keeps_arguments,
            stated_effects=(prints, writes, draws),
            compared=Capture(take=take, gradients=gradients),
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
    raises: str = ""  # The exception that is expected in place of a value.
    inputs: Inputs = Inputs()
    effects: Effects = Effects()  # The solution's, as far as they are compared.


class CasesCheck(Check, frozen=True, kw_only=True):
    generate: AuthorCode | None = None  # Dropped once the cases are drawn, so that it never ships.
    count: int = 0
    tolerance: Tolerance
    through: AuthorCode | None
    span: tuple[float, float] | None  # The inputs over which a wrong answer is plotted.
    raises: tuple[str, ...] = ()
    keeps_arguments: bool | None = None
    stated_effects: tuple[bool | None, ...] = ()  # Whether printing, files and figures count.
    compared: Capture = Capture()
    cases: tuple[Case, ...] = ()
    parameters: tuple[str, ...] = ()
    uses_operators: bool = False  # `through` applies one to an object of the solution's.
    curve: Plot | None = None  # The solution's.

    def rules(self) -> list[str]:
        name, compared = f"`{self.answers[0]}`", self.compared
        changes = compared.arguments and not self.keeps_arguments
        raised = " or ".join(f"`{kind}`" for kind in self.raises)
        stated = {
            f"{name} must not change its arguments.": self.keeps_arguments,
            f"{name} works in place: how it leaves its arguments is checked.": changes,
            f"{name} must raise {raised} where the task says so.": self.raises,
            f"Only the first {compared.take} items that {name} yields are taken.": compared.take,
            f"Gradients must flow through {name}.": compared.gradients,
        }
        sentences = [sentence for sentence, applies in stated.items() if applies]
        return [
            *sentences,
            *effects.rules(name, compared),
            *self.tolerance.sentences(self.answers[0]),
        ]

    def stated_tolerance(self) -> tuple[float, float]:
        return self.tolerance.as_stated()

    def prepare(self, solution: Solution) -> Self:
        names = solution.parameters.get(self.answers[0], ())
        if self.through:
            names = tuple(inspect.signature(self.through.value).parameters)[1:]
        cases = self._draw(solution.rng, names)
        everything = replace(self.compared, printed=True, arguments=True, files=True, figures=True)
        drawn = replace(self, generate=None, cases=cases, parameters=names, uses_operators=True)
        drawn = replace(drawn, compared=everything)
        observed, used = solution.step(lambda peer: (drawn.observe(peer), peer.operators_used))
        ready = replace(drawn, compared=drawn._what_counts(observed), uses_operators=used)
        ready = ready.expecting(observed)
        if self.through or ready.compared != Capture(arguments=ready.compared.arguments):
            return replace(ready, span=None)
        ready = replace(ready, span=self.span or curves.middle_of([case.call for case in cases]))
        return replace(ready, curve=solution.step(ready._curve))

    def _draw(self, rng: np.random.Generator, names: Sequence[str]) -> tuple[Case, ...]:
        """Distinct cases, the smallest first."""
        assert self.generate is not None
        packer = _OwnArguments([])
        cases: dict[tuple[bytes, str], Case] = {}
        for index in range(self.count):
            generated = self.generate.value(rng, size_at(index, self.count))
            if not isinstance(generated, list | tuple):
                raise TypeError(f"{self.name} must return a list of arguments, as in `return [x]`")
            arguments, inputs = split_inputs(generated)
            first = len(packer.lent)
            call = packer.pack([*arguments, None])
            lent = {n: AuthorCode(packer.lent[n]) for n in range(first, len(packer.lent))}
            text = self._call_text(names, arguments) + inputs_text(inputs)
            # Of two cases with as many numbers, the one that is shorter to read comes first.
            size = parts.size(arguments) + len(text) / 1e4
            cases[call, text] = Case(call, lent, text, size, inputs=inputs)
        return tuple(sorted(cases.values(), key=lambda case: case.size))

    def _call_text(self, names: Sequence[str], arguments: Sequence[Any]) -> str:
        shown = [_argument_text(argument) for argument in arguments]
        named = [f"{name}={text}" for name, text in zip(names, shown, strict=False)]
        listed = ", ".join([*named, *shown[len(named) :]])
        if self.through:
            return f"{self.answers[0]}, tried with {listed or 'no arguments'}"
        return f"{self.answers[0]}({listed})"

    def _what_counts(self, observed: Observed) -> Capture:
        """From all that the solution did, and from what the author has stated."""
        done = _effects_in(observed, len(self.cases))
        returns = any(each != _NOTHING for each in observed.results if isinstance(each, bytes))
        does = [
            any(getattr(each, name) for each in done) for name in ("printed", "files", "figures")
        ]
        printed, files, figures = (
            did and not returns if stated is None else stated
            for did, stated in zip(does, self.stated_effects, strict=True)
        )
        changed = [c for c, each in zip(self.cases, done, strict=True) if _changed_by(c, each)]
        if changed and self.keeps_arguments:
            raise SolutionFails(f"{changed[0].text} changes its arguments")
        arguments = bool(changed) if self.keeps_arguments is None else self.keeps_arguments
        raised = any(isinstance(each, Raised) for each in observed.results)
        if self.raises and not raised:
            raise SolutionFails(f"it raises {self.raises[0]} on none of the cases")
        if not (returns or raised or printed or files or figures or changed or self.through):
            raise SolutionFails(
                "it returns nothing, and does not print, write, draw or change its arguments, so "
                "there is nothing to compare. Check what it does with `problem.snippet`"
            )
        return replace(
            self.compared, printed=printed, arguments=arguments, files=files, figures=figures
        )

    def observe(self, peer: JudgePeer) -> Observed:
        lent = {handle: code.value for case in self.cases for handle, code in case.lent.items()}
        peer.lent = [lent.get(handle) for handle in range(max(lent, default=-1) + 1)]
        answer, calls = self.answers[0], [case.call for case in self.cases]
        inputs = [case.inputs for case in self.cases]
        if self.through:
            results, done = zip(*(self._through(peer, case) for case in self.cases), strict=True)
            return Observed(results, effects=msgspec.msgpack.encode(done))
        if self.compared == Capture() and inputs.count(Inputs()) == len(inputs):
            return Observed(tuple(peer.operate_each(answer, "call", calls)))
        reply = peer.request(Operate(answer, "call", calls, self.compared, inputs))
        return Observed(tuple(reply.results), effects=msgspec.msgpack.encode(reply.effects))

    def _through(self, peer: JudgePeer, case: Case) -> tuple[bytes | Raised, Effects]:
        assert self.through is not None
        *arguments, _ = _OwnArguments(peer.lent).unpack(case.call)
        peer.operators_reach = self.uses_operators
        watcher = CallWatcher(peer, self.compared, case.inputs, keeps=bool(self.keeps_arguments))
        answer = StudentObject(peer, self.answers[0], self.answers[0])
        use = partial(self.through.value, answer, *arguments)
        result, complaint = run_authors_code(lambda: packed(use()), peer, is_public=False)
        if complaint:
            result = complaint if isinstance(complaint, Raised) else Raised("", complaint)
        return result, watcher.effects

    def expecting(self, observed: Observed) -> Self:
        done = _effects_in(observed, len(self.cases))
        cases = tuple(map(self._expecting_of, self.cases, observed.results, done))
        results = [unpacked(case.expected) for case in cases if case.expected]
        tolerance = fitted(self.tolerance, results, (unpacked(case.call) for case in cases))
        return replace(self, cases=cases, tolerance=tolerance)

    def _expecting_of(self, case: Case, result: bytes | Raised, done: Effects) -> Case:
        effects.require_comparable(done, self.compared)
        changed = done.arguments if self.compared.arguments and _changed_by(case, done) else None
        case = replace(
            case, effects=replace(effects.as_compared(done, self.compared), arguments=changed)
        )
        if isinstance(result, bytes):
            if why := parts.unfit(unpacked(result)):
                raise SolutionFails(f"in what {case.text} returns, {why}")
            return replace(case, expected=result, raises="")
        if kind := next((name for name in self.raises if is_kind_of(result, [name])), ""):
            return replace(case, expected=b"", raises=kind)
        advice = f" If it should, pass `raises={result.kind}`." if result.kind else ""
        if result.kind == "Unsendable":
            advice = " If it yields without end, pass `take=10`."
        raise SolutionFails(f"{case.text} raised {result.kind}: {result.message}.{advice}")

    def expected_values(self) -> list[bytes]:
        return [case.expected for case in self.cases if case.expected]

    def assess(self, observed: Observed) -> Finding:
        first: Finding | None = None
        marks = []
        done = _effects_in(observed, len(self.cases))
        for index, (case, result) in enumerate(zip(self.cases, observed.results, strict=True)):
            if isinstance(result, Raised) and not is_kind_of(result, [case.raises]):
                marks.append(f"{index} {result.kind} {result.message}".encode())
                first = first or _raised(case, result)
                continue
            fault = self._effects_fault(case, done[index]) if observed.effects else None
            if isinstance(result, bytes) and result != case.expected:
                if case.raises:
                    mismatch = Mismatch(show(unpacked(result)), f"{case.raises} to be raised")
                    fault = Fault((mismatch,), b"did not raise")
                elif found := self._differences(result, case):
                    marks += [b"%d" % index, *map(behaviour.of_difference, found)]
                    if first is None and not (fault and case.expected == _NOTHING):
                        first = _mismatch(case, unpacked(result), found[0])
            if fault:
                marks += [b"%d" % index, fault.mark]
                first = first or Finding(
                    "failed", (Call(case.text), *fault.details), size=case.size
                ).held_if(fault.is_unread)
        return replace(first, behaviour=behaviour.digest(marks)) if first else PASSED

    def _differences(self, result: bytes, case: Case) -> list[Difference]:
        if self.compared.figures and case.expected == _NOTHING:
            return []  # It does no harm to return the axes as well.
        return list(true_differences(unpacked(result), unpacked(case.expected), self.tolerance))

    def _effects_fault(self, case: Case, done: Effects) -> Fault | None:
        if done == case.effects:
            return None
        if self.compared.arguments and (done.arguments or case.effects.arguments):
            wanted = case.effects.arguments
            after = done.arguments or case.call
            if fault := argument_fault(
                after, wanted or case.call, self.parameters, self.tolerance if wanted else None
            ):
                return fault
        return effects.first_fault(done, case.effects, self.compared, self.tolerance)

    def illustrate(self, peer: JudgePeer, finding: Finding) -> tuple[Detail, ...]:
        if self.curve and (returned := self._curve(peer)):
            plot = replace(returned, expected=self.curve.expected)
            return (plot,) if curves.shows_a_difference(plot) else ()
        return ()

    def _curve(self, peer: JudgePeer) -> Plot | None:
        if self.span is None:
            return None
        takes_arrays = any(np.ndim(unpacked(case.call)[0]) for case in self.cases)
        return curves.curve(peer, self.answers[0], self.span, takes_arrays)

    def working_on(self, progress: int) -> tuple[Detail, ...]:
        if self.through:
            return ()
        case = self.cases[min(progress, len(self.cases) - 1)]
        return Message("It was working on this call:"), Call(case.text)

    def for_practice(self, graded: Self) -> Check:
        # A text with "<" leaves an argument out, so two different cases may share it.
        graded_texts = {case.text for case in graded.cases if "<" not in case.text}
        graded_calls = {case.call for case in graded.cases if case.inputs == Inputs()}
        spare = [c for c in self.cases if c.text not in graded_texts and c.call not in graded_calls]
        if not spare:
            return self.for_grading_only()
        return replace(self, cases=tuple(spare[:: math.ceil(len(spare) / _PRACTICE_CASES)]))


def _effects_in(observed: Observed, count: int) -> list[Effects]:
    if not observed.effects:
        return [Effects()] * count
    return msgspec.msgpack.decode(observed.effects, type=list[Effects])


def _changed_by(case: Case, done: Effects) -> bool:
    return bool(done.arguments and first_change(unpacked(done.arguments), unpacked(case.call)))


def _argument_text(value: Any) -> str:
    if inspect.isfunction(value) and not library_place(value):
        return "<a function>" if value.__name__ == "<lambda>" else value.__name__
    return show(value, digits=None)


def _raised(case: Case, raised: Raised) -> Finding:
    if not raised.kind:  # The `through` function could not use what the answer gave it.
        return Finding("failed", (Call(case.text), Message(raised.message)), size=case.size)
    wanted = [Message(f"It should raise `{case.raises}` here.")] if case.raises else []
    return Finding.of_error(raised, Call(case.text), *wanted, size=case.size)


def _mismatch(case: Case, returned: Any, difference: Difference) -> Finding:
    details = [Call(case.text), *contrast(returned, unpacked(case.expected), difference)]
    if entry := _entry_behind(case, difference):
        details.append(Message(entry))
    return Finding("failed", tuple(details), size=case.size).held_if(difference.is_unread)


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
