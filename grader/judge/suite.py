"""A suite is all that is needed to judge one problem: its trials, and the known mistakes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from grader.judge.trial import Finding, Fingerprint, Observed, Trial
from grader.limits import Limits
from grader.runtime.wire.messages import Kind

Findings = dict[str, Finding]  # By the name of the trial.
WRONG = ("failed", "error")
_REMEMBERED = 64
_REMEMBERED_BYTES = 2**16


class Mistake(Struct, frozen=True, array_like=True):
    """How a file in `wrong/` behaves, on every trial of the answers that it gets wrong."""

    hint: str
    seals: dict[str, Fingerprint]

    @classmethod
    def of(cls, hint: str, trials: Sequence[Trial], found: Findings, rounds: int) -> "Mistake":
        spoiled = {
            a for trial in trials if found[trial.name].status in WRONG for a in trial.answers
        }
        seals = {
            trial.name: Fingerprint.of(
                finding, trial.name, 1 if finding.position is None else rounds
            )
            for trial in trials
            if spoiled & set(trial.answers)
            and (finding := found[trial.name]).status != "needs-review"
        }
        return cls(hint, seals)

    def fits(self, found: Findings) -> bool:
        return bool(self.seals) and all(seal.fits(found[name]) for name, seal in self.seals.items())


def hints_of(mistakes: Sequence[Mistake]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(mistake.hint for mistake in mistakes))


@dataclass(frozen=True)
class Suite:
    id: str
    title: str
    trials: tuple[Trial, ...]
    kinds: dict[str, Kind]
    limits: Limits
    seed: int  # For whatever the student's code leaves to chance.
    mistakes: Callable[[], Sequence[Mistake]] = tuple
    fault: str = ""
    _assessed: dict[tuple[str, Observed], Finding] = field(default_factory=dict, init=False)

    def assess(self, trial: Trial, observed: Observed) -> Finding:
        """Many students return the very same bytes, so recent verdicts are remembered."""
        finding = self._assessed.pop((trial.name, observed), None) or trial.assess(observed)
        size = sum(len(result) if isinstance(result, bytes) else 500 for result in observed.results)
        if size < _REMEMBERED_BYTES:
            self._assessed[trial.name, observed] = finding
            if len(self._assessed) > _REMEMBERED:
                del self._assessed[next(iter(self._assessed))]
        return finding

    def named(self, found: Findings) -> list[Mistake]:
        """A wrong hint is worse than none, so two mistakes that fit one answer cancel out."""
        if not any(finding.status in WRONG and finding.behaviour for finding in found.values()):
            return []
        fitting = [mistake for mistake in self.mistakes() if mistake.fits(found)]

        def rivalled(mistake: Mistake) -> bool:
            return any(
                other.hint != mistake.hint
                and other.seals.keys() & mistake.seals.keys()
                and not other.seals.keys() < mistake.seals.keys()
                for other in fitting
            )

        return [mistake for mistake in fitting if not rivalled(mistake)]
