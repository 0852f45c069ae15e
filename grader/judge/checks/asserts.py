"""`@problem.check`: asserts that run in the judge, and reach the answers through handles."""

import contextlib
import inspect
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from msgspec.structs import replace

from grader.details import Message
from grader.judge.arguments import CallWatcher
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
from grader.judge.plain import unpacked
from grader.runtime.wire.messages import Capture, Inputs, Raised
from grader.runtime.wire.peer import JudgePeer, RemoteError, StudentObject
from grader.values import behaviour
from grader.values.describe import show

_NOT_ANSWERS = ("rng", "size", "variant")
# The solution has passed this check, so these come from the form of the student's value. Any
# other exception, such as a NameError, is a fault in the check.
_BAD_FORM = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


def declare(
    problem: Declarations,
    function: Function | None = None,
    *,
    points: float | None = None,
    repeat: int = 1,
    practice: bool = True,
    keeps_arguments: bool = False,
) -> Any:
    """Decorates a function of plain asserts, for problems with many right answers.

    Its parameters name the answers that it needs. It may also take `rng`, `size` (which grows
    over `repeat` runs) and `variant`. Its source ships with the self-check, unless
    `practice=False`.
    """

    def decorate(function: Function) -> Function:
        parameters = inspect.signature(function).parameters
        answers = tuple(name for name in parameters if name not in _NOT_ANSWERS)
        if not answers:
            raise TypeError(f"give {function.__name__} an answer as a parameter")
        check = AssertsCheck(
            name=function.__name__,
            about=docstring_of(function),
            answers=answers,
            points=points,
            practice=practice,
            function=AuthorCode(function),
            sizes=tuple(size_at(run, repeat) for run in range(repeat)),
            keeps_arguments=keeps_arguments,
        )
        problem.checks.append(check)
        return function

    return decorate(function) if function else decorate


class AssertsCheck(Check, frozen=True, kw_only=True):
    function: AuthorCode
    sizes: tuple[int, ...]  # One for each run.
    callables: tuple[str, ...] = ()  # The answers that are functions or classes.
    seed: int = 0
    variant: AuthorCode | None = None
    keeps_arguments: bool = False
    changes_arguments: bool = False  # The solution does.
    uses_operators: bool = False  # The check applies one to an object of the solution's.
    gets_lists: bool = False  # Lists stay lists, since the check fails on the solution's as arrays.
    carried_failure: str = ""  # How the solution fails on a student's own earlier answers.

    def rules(self) -> list[str]:
        names = self.answers if self.keeps_arguments else ()
        return [f"`{name}` must not change its arguments." for name in names]

    def prepare(self, solution: Solution) -> Self:
        drawn = replace(
            self,
            callables=tuple(name for name in self.answers if solution.kinds[name] == "function"),
            seed=int(solution.rng.integers(2**63)),
            variant=AuthorCode(solution.variant),
        )
        drawn = replace(drawn, changes_arguments=True, uses_operators=True)
        try:
            return solution.step(drawn._learn)
        except SolutionFails as with_arrays:
            with contextlib.suppress(SolutionFails):
                return solution.step(replace(drawn, gets_lists=True)._learn)
            raise with_arrays

    def _learn(self, peer: JudgePeer) -> Self:
        observed, changed = self._observe(peer)
        learnt = replace(self, changes_arguments=changed, uses_operators=peer.operators_used)
        return learnt.expecting(observed)

    def carried(self, solution: Solution) -> Self:
        finding = self.assess(solution.step(self.observe))
        return replace(
            self, carried_failure=finding.behaviour if finding.status == "failed" else ""
        )

    def observe(self, peer: JudgePeer) -> Observed:
        return self._observe(peer)[0]

    def _observe(self, peer: JudgePeer) -> tuple[Observed, bool]:
        """What was observed, and whether an answer changed an argument."""
        peer.transcript, peer.operators_reach = [], self.uses_operators
        if self.gets_lists:
            peer.tidy = _as_lists
        complaints, any_changed = [], False
        for run in range(len(self.sizes)):
            complaint, changed = self._complaint(peer, run, copies_back=True)
            if changed and not self.changes_arguments and not self.keeps_arguments:
                if complaint and isinstance(complaint, str):
                    complaint += "\nYour answer changed an argument that it was given."
                # Emptying its argument must not be a way to make `f(xs) == sorted(xs)` true.
                complaint = complaint or self._complaint(peer, run, copies_back=False)[0]
            complaints.append(complaint)
            any_changed |= changed
        return Observed(tuple(peer.transcript), tuple(complaints)), any_changed

    def _complaint(self, peer: JudgePeer, run: int, copies_back: bool) -> tuple[str | Raised, bool]:
        peer.lent = []
        keeps = self.keeps_arguments
        watcher = CallWatcher(peer, Capture(), Inputs(), keeps=keeps, copies_back=copies_back)
        _, complaint = run_authors_code(
            partial(self._run, peer, run, self.sizes[run]), peer, self.practice
        )
        return complaint, watcher.saw_a_change

    def _run(self, peer: JudgePeer, run: int, size: int) -> None:
        assert self.variant is not None
        rng = np.random.default_rng([self.seed, run])
        offered = {"rng": rng, "size": size, "variant": self.variant.value}
        for name in self.answers:
            if name in self.callables:
                offered[name] = StudentObject(peer, name, name)
            else:
                offered[name] = peer.operate(name, "read", [])
        wanted = inspect.signature(self.function.value).parameters
        if self.function.value(**{name: offered[name] for name in wanted}) is not None:
            raise RuntimeError("a check must assert, and return nothing")

    def expecting(self, observed: Observed) -> Self:
        for complaint in filter(None, observed.complaints):
            if isinstance(complaint, Raised):
                raise SolutionFails(f"it raised {complaint.kind}: {complaint.message}")
            raise SolutionFails(complaint)
        return self

    def assess(self, observed: Observed) -> Finding:
        complaint = next(filter(None, observed.complaints), None)
        if complaint is None:
            return PASSED
        if isinstance(complaint, Raised):
            finding = Finding.of_error(complaint, Message(f"While checking: {self.about}"))
        else:
            finding = Finding(
                "failed", (Message(f"Not yet true: {self.about}"), Message(complaint))
            )
        marks = [
            f"{result.kind} {result.message}".encode()
            if isinstance(result, Raised)
            else behaviour.of_value(unpacked(result))
            for result in observed.results
        ]
        failed_runs = bytes(map(bool, observed.complaints))
        finding = replace(finding, behaviour=behaviour.digest([failed_runs, *marks]))
        return PASSED if finding.behaviour == self.carried_failure else finding


def _as_lists(value: Any) -> Any:
    """An array will do where the solution gives a list."""
    return value.tolist() if type(value) is np.ndarray else value


def run_authors_code(
    run: Callable[[], Any], peer: JudgePeer, is_public: bool
) -> tuple[Any, str | Raised]:
    """Its value, and what the student did wrong: a sentence, their exception, or "".

    The line of an assertion with no message is quoted, if the check's source `is_public`.
    """
    try:
        with np.errstate(all="ignore"):
            return run(), ""
    except RemoteError as error:
        return None, error.raised
    except AssertionError as error:
        if str(error):
            return None, str(error)[:1000]
        line = traceback.extract_tb(error.__traceback__)[-1].line if is_public else ""
        return None, f"This does not hold{f': `{line}`' if line else '.'}{_last_value(peer)}"
    except _BAD_FORM as error:
        why = f"{type(error).__name__}: {str(error)[:200]}"
        complaint = f"Your answer does not have the form that the prompt asks for ({why})."
        return None, complaint + _last_value(peer)


def _last_value(peer: JudgePeer) -> str:
    returned = [result for result in peer.transcript or [] if isinstance(result, bytes)]
    return f"\nThe last value that it gave was {show(unpacked(returned[-1]))}" if returned else ""
