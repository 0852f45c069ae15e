"""A suite is all that is needed to judge one problem: its prepared checks, and known mistakes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from grader.judge.checks.base import Check, Finding, Observed
from grader.judge.fingerprint import Fingerprint
from grader.judge.problem import EarlierAnswer, Label
from grader.limits import Limits
from grader.runtime.wire.messages import Kind
from grader.runtime.wire.peer import JudgePeer

Findings = dict[str, Finding]  # By the name of the check.
WRONG = ("failed", "error")
_REMEMBERED = 64
_REMEMBERED_BYTES = 2**16


Found = TypeVar("Found")


class Subject(Protocol):
    """Where the answers live: a session, or the student's own kernel."""

    def isolated(self, answers: list[str], seed: int) -> AbstractContextManager[None]: ...
    def step(self, use: Callable[[JudgePeer], Found], limits: Limits) -> Found: ...


class SolutionOnAnswers(Protocol):
    """The solution, running on a student's earlier answers."""

    @property
    def session(self) -> Subject: ...
    def carried(self, check: Check) -> Check: ...


class SolutionRunner(Protocol):
    def running_on(
        self, values: Mapping[EarlierAnswer, bytes], functions: Mapping[EarlierAnswer, Any]
    ) -> AbstractContextManager[SolutionOnAnswers]: ...


class Mistake(Struct, frozen=True, array_like=True):
    """How a file in `wrong/` behaves, on every check of the answers that it gets wrong."""

    hint: str
    fingerprints: dict[str, Fingerprint]  # By the name of the check.

    @classmethod
    def of(cls, hint: str, checks: Sequence[Check], found: Findings, rounds: int) -> "Mistake":
        wrong = {a for check in checks if found[check.name].status in WRONG for a in check.answers}
        fingerprints = {}
        for check in checks:
            finding = found[check.name]
            if wrong.intersection(check.answers) and finding.status != "needs-review":
                # Only a single number could be found from its hash by guessing.
                effort = 1 if finding.position is None else rounds
                fingerprints[check.name] = Fingerprint.of(finding, check.name, effort)
        return cls(hint, fingerprints)

    def fits(self, found: Findings) -> bool:
        prints = self.fingerprints.items()
        return bool(prints) and all(each.fits(found[name]) for name, each in prints)


def hints_of(mistakes: Sequence[Mistake]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mistake.hint for mistake in mistakes))


@dataclass(frozen=True)
class Suite:
    id: str
    title: str
    checks: tuple[Check, ...]
    kinds: dict[str, Kind]
    limits: Limits
    seed: int  # For whatever the student's code leaves to chance.
    mistakes: Callable[[], Sequence[Mistake]] = tuple
    fault: str = ""  # What is wrong with the author's files, if the checks could not be prepared.
    label: Label | None = None  # Names the author's files in errors.
    needs: tuple[EarlierAnswer, ...] = ()  # The earlier answers that its solution uses.
    solution: SolutionRunner | None = None  # For carrying errors forward. A self-check has none.
    # By a digest of earlier values: what each check becomes on them. `carrying` keeps it.
    carried: dict[str, dict[str, Check | None]] = field(default_factory=dict, init=False)
    _assessed: dict[tuple[str, Observed], Finding] = field(default_factory=dict, init=False)

    def assess(self, check: Check, observed: Observed) -> Finding:
        """Many students return the very same bytes, so recent findings are remembered."""
        finding = self._assessed.pop((check.name, observed), None) or check.assess(observed)
        size = sum(len(result) if isinstance(result, bytes) else 500 for result in observed.results)
        if size + len(observed.effects) < _REMEMBERED_BYTES:
            self._assessed[check.name, observed] = finding
            if len(self._assessed) > _REMEMBERED:
                del self._assessed[next(iter(self._assessed))]
        return finding

    def mistakes_in(self, found: Findings) -> list[Mistake]:
        """A wrong hint is worse than none, so two mistakes that fit one answer cancel out."""
        if not any(finding.status in WRONG and finding.behaviour for finding in found.values()):
            return []
        fitting = [mistake for mistake in self.mistakes() if mistake.fits(found)]
        return [each for each in fitting if not any(_rivals(other, each) for other in fitting)]


def _rivals(other: Mistake, mistake: Mistake) -> bool:
    """Whether the other mistake explains the same checks, and not just fewer of them."""
    theirs, ours = other.fingerprints.keys(), mistake.fingerprints.keys()
    return other.hint != mistake.hint and bool(theirs & ours) and not theirs < ours
