"""Turns findings into points and feedback."""

import builtins
from collections.abc import Iterable

from msgspec.structs import replace

from grader.details import Preformatted
from grader.judge.constants import BanTrial, WrittenTrial
from grader.judge.history import CellHistory
from grader.judge.suite import WRONG, Findings, Suite, hints_of
from grader.judge.trial import Finding, Trial
from grader.results import CheckResult, ProblemResult, overall_status
from grader.values import behaviour

_LONGEST_CODE = 20_000
_UNSPOILED = ("passed", "needs-review")


def score(suite: Suite, found: Findings, history: CellHistory) -> ProblemResult:
    max_score = round(sum(trial.share for trial in suite.trials), 9)
    if fault := suite.fault or next((f.fault for f in found.values() if f.fault), ""):
        return ProblemResult(suite.title, "error", None, max_score, fault=fault)
    failed = [trial for trial in suite.trials if found[trial.name].status not in _UNSPOILED]
    # Of an answer's failing checks, only the one with the smallest input is told.
    by_size = sorted(failed, key=lambda trial: found[trial.name].size, reverse=True)
    told = {trial.answers: trial for trial in by_size}
    checks = tuple(
        _check(trial, found[trial.name], history, failed, told.get(trial.answers, trial) is trial)
        for trial in suite.trials
    )
    named = suite.named(found)
    unnamed = {
        trial.name: _behaviour((t for t in failed if t.answers == answers), found)
        for answers, trial in told.items()
        if not any(trial.name in mistake.seals for mistake in named)
    }
    checks = tuple(replace(check, unnamed=unnamed.get(check.name, "")) for check in checks)
    return ProblemResult(
        suite.title,
        overall_status(checks),
        round(sum(check.score for check in checks), 9),
        max_score,
        checks,
        hints_of(named),
        behaviour=_behaviour(failed, found),
        code=history.code_of(suite.kinds)[:_LONGEST_CODE],
    )


def _behaviour(trials: Iterable[Trial], found: Findings) -> str:
    wrong = {t.name: found[t.name].behaviour for t in trials if found[t.name].status in WRONG}
    marks = (f"{name} {mark}".encode() for name, mark in wrong.items())
    return behaviour.digest(marks) if wrong and all(wrong.values()) else ""


def _check(
    trial: Trial, finding: Finding, history: CellHistory, failed: list[Trial], told: bool
) -> CheckResult:
    spoiled = any(
        other.answers[0] in trial.answers
        if isinstance(other, BanTrial)
        else trial.shared and other.shared and other.answers == trial.answers
        for other in failed
    )
    earned = trial.share if finding.status == "passed" and not spoiled else 0.0
    detail, raised = (
        _tell(finding, history) if told or finding.status == "needs-review" else ("", "")
    )
    return CheckResult(
        trial.name,
        trial.about,
        finding.status,
        earned,
        trial.share,
        (
            *([Preformatted(detail)] if detail else []),
            *([Preformatted(raised, secret=True)] if raised else []),
            *([finding.plot] if told and finding.plot else []),
        ),
        finding.written,
        trial.rubric if isinstance(trial, WrittenTrial) else (),
    )


def _tell(finding: Finding, history: CellHistory) -> tuple[str, str]:
    """What may be shown at any time, and what the student's code said."""
    raised = finding.raised
    if raised is None:
        return finding.detail, ""
    # A class that the student made could be named after a graded case.
    kind = raised.kind if hasattr(builtins, raised.kind) else "an exception"
    what = {
        "SystemExit": "  called exit",
        "Unsendable": "  returned a value that is too large or too deep (`answer_mb`)",
    }.get(raised.kind, f"  raised {kind}")
    lines = [finding.detail, what, history.place(raised), history.cause(raised)]
    said = f"  {raised.kind}: {raised.message}" if raised.message else ""
    return "\n".join(filter(None, lines)), said
