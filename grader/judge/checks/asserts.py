"""`@problem.check`: asserts that run in the judge, and reach the answers through handles."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from msgspec.structs import replace

from grader.details import Message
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
from grader.runtime.wire.messages import Raised
from grader.runtime.wire.peer import JudgePeer, Remote, RemoteError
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

    def prepare(self, solution: Solution) -> Self:
        drawn = replace(
            self,
            callables=tuple(name for name in self.answers if solution.kinds[name] == "function"),
            seed=int(solution.rng.integers(2**63)),
            variant=AuthorCode(solution.variant),
        )
        return drawn.expecting(solution.step(drawn.observe))

    def observe(self, peer: JudgePeer) -> Observed:
        peer.transcript = []
        complaints = []
        for run, size in enumerate(self.sizes):
            peer.lent = []
            _, complaint = run_authors_code(partial(self._run, peer, run, size), peer)
            complaints.append(complaint)
        return Observed(tuple(peer.transcript), tuple(complaints))

    def _run(self, peer: JudgePeer, run: int, size: int) -> None:
        assert self.variant is not None
        rng = np.random.default_rng([self.seed, run])
        offered = {"rng": rng, "size": size, "variant": self.variant.value}
        for name in self.answers:
            if name in self.callables:
                offered[name] = Remote(peer, name, name)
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
        return replace(finding, behaviour=behaviour.digest([failed_runs, *marks]))


def run_authors_code(run: Callable[[], Any], peer: JudgePeer) -> tuple[Any, str | Raised]:
    """Its value, and what the student did wrong: a sentence, their exception, or ""."""
    try:
        with np.errstate(all="ignore"):
            return run(), ""
    except RemoteError as error:
        return None, error.raised
    except AssertionError as error:
        return None, str(error)[:1000] or "This does not hold."
    except _BAD_FORM as error:
        why = f"{type(error).__name__}: {str(error)[:200]}"
        complaint = f"Your answer does not have the form that the prompt asks for ({why})."
        if returned := [result for result in peer.transcript or [] if isinstance(result, bytes)]:
            complaint += f"\nThe last value that it gave was {show(unpacked(returned[-1]))}"
        return None, complaint
