"""Free checks: the author's asserts run in the judge, and reach the answers through handles."""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from msgspec.structs import replace

from grader.judge.trial import PASSED, Code, Finding, Observed, Trial, opened, raised_finding
from grader.runtime.wire.messages import Raised
from grader.runtime.wire.peer import JudgePeer, Remote, RemoteError
from grader.values import behaviour
from grader.values.describe import show

# The reference has passed this check, so these come from the form of the student's value. Any
# other exception, such as a NameError, is a fault in the check.
_BAD_FORM = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError)


def run_authors_code(run: Callable[[], Any], peer: JudgePeer) -> tuple[bool, Any]:
    """(True, its value), or (False, what the student did wrong: a sentence or their exception)."""
    try:
        with np.errstate(all="ignore"):
            return True, run()
    except RemoteError as error:
        return False, error.raised
    except AssertionError as error:
        return False, str(error)[:1000] or "This does not hold."
    except _BAD_FORM as error:
        returned = [result for result in peer.transcript or [] if isinstance(result, bytes)]
        last = f"\nThe last value that it gave was {show(opened(returned[-1]))}" if returned else ""
        why = f"{type(error).__name__}: {str(error)[:200]}"
        return False, f"Your answer does not have the form that the prompt asks for ({why}).{last}"


class FreeTrial(Trial, frozen=True, kw_only=True):
    function: Code
    callables: tuple[str, ...]  # The answers that are functions or classes.
    sizes: tuple[int, ...]
    seed: int
    variant: Code

    def observe(self, peer: JudgePeer) -> Observed:
        peer.transcript = []
        complaints = []
        for run, size in enumerate(self.sizes):
            peer.lent = []
            done, outcome = run_authors_code(lambda: self._run(peer, run, size), peer)  # noqa: B023
            complaints.append("" if done else outcome)
        return Observed(tuple(peer.transcript), tuple(complaints))

    def _run(self, peer: JudgePeer, run: int, size: int) -> None:
        rng = np.random.default_rng([self.seed, run])
        offered = {"rng": rng, "size": size, "variant": self.variant.value}
        for name in self.answers:
            lazy = name in self.callables
            offered[name] = Remote(peer, name, name) if lazy else peer.operate(name, "read", [])
        wanted = inspect.signature(self.function.value).parameters
        if self.function.value(**{name: offered[name] for name in wanted}) is not None:
            raise RuntimeError("a check must assert, and return nothing")

    def keyed(self, reference: Observed) -> Self:
        for complaint in filter(None, reference.complaints):
            if isinstance(complaint, Raised):
                complaint = f"it raised {complaint.kind}: {complaint.message}"
            raise ValueError(complaint)
        return self

    def assess(self, observed: Observed) -> Finding:
        complaint = next(filter(None, observed.complaints), None)
        if complaint is None:
            return PASSED
        finding = Finding("failed", f"Not yet true: {self.about}\n  {complaint}")
        if isinstance(complaint, Raised):
            finding = raised_finding(complaint, f"While checking: {self.about}")
        marks = [
            f"{result.kind} {result.message}".encode()
            if isinstance(result, Raised)
            else behaviour.of_value(opened(result))
            for result in observed.results
        ]
        pattern = bytes(map(bool, observed.complaints))
        return replace(finding, behaviour=behaviour.digest([pattern, *marks]))
