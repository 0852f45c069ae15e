"""Turns findings into points and feedback."""

from collections.abc import Iterable

from grader.details import Detail, Message
from grader.judge.checks.base import Check, Finding
from grader.judge.history import CellHistory
from grader.judge.suite import WRONG, Findings, Suite, hints_of
from grader.results import CheckResult, ProblemResult, overall_status
from grader.values import behaviour

_LONGEST_CODE = 20_000
_NO_EXCEPTIONS = {
    "SystemExit": "It called exit.",
    "Unsendable": "It returned a value that is too large or too deep (`answer_mb`).",
}


def score(suite: Suite, found: Findings, history: CellHistory) -> ProblemResult:
    max_score = round(sum(check.max_score for check in suite.checks), 9)
    if fault := suite.fault or next((f.fault for f in found.values() if f.fault), ""):
        return ProblemResult(suite.title, "error", None, max_score, fault=fault)
    failed = [check for check in suite.checks if found[check.name].has_failed]
    # Of an answer's failing checks, only the one with the smallest input is explained.
    largest_first = sorted(failed, key=lambda check: found[check.name].size, reverse=True)
    explained = {check.answers: check for check in largest_first}
    mistakes = suite.mistakes_in(found)

    def result_of(check: Check) -> CheckResult:
        finding = found[check.name]
        is_forfeit = any(other.forfeits(check) for other in failed)
        earns = finding.status == "passed" and not is_forfeit
        if is_forfeit and check.undecidable and not check.marked_by_hand:
            finding = Finding("unanswered")  # It is not checked here, and could earn nothing.
        is_explained = explained.get(check.answers) is check
        is_shown = is_explained or not finding.has_failed
        unnamed = ""
        if is_explained and not any(check.name in each.fingerprints for each in mistakes):
            unnamed = _behaviour((c for c in failed if c.answers == check.answers), found)
        return CheckResult(
            name=check.name,
            about=check.about,
            status=finding.status,
            score=check.max_score if earns else 0.0,
            max_score=check.max_score,
            details=_details(finding, history) if is_shown else (),
            written=finding.written,
            rubric=check.marking_rubric(),
            unnamed=unnamed,
        )

    results = tuple(map(result_of, suite.checks))
    result = ProblemResult(
        suite.title,
        overall_status(results),
        round(sum(result.score for result in results), 9),
        max_score,
        results,
        hints_of(mistakes),
        behaviour=_behaviour(failed, found),
        code=history.code_of(suite.kinds)[:_LONGEST_CODE],
    )
    # A doubt about a rule needs nobody's time where there is no point to lose by it.
    doubts = (found[c.name].held for c in suite.checks if c.max_score or result.score)
    reason = next(filter(None, doubts), None)
    return result.hold(reason) if reason else result


def _behaviour(checks: Iterable[Check], found: Findings) -> str:
    wrong = {c.name: found[c.name].behaviour for c in checks if found[c.name].status in WRONG}
    marks = (f"{name} {mark}".encode() for name, mark in wrong.items())
    return behaviour.digest(marks) if wrong and all(wrong.values()) else ""


def _details(finding: Finding, history: CellHistory) -> tuple[Detail, ...]:
    if finding.raised is None:
        return finding.details
    if plainly := _NO_EXCEPTIONS.get(finding.raised.kind):
        return *finding.details, Message(plainly)
    return *finding.details, *history.explain(finding.raised)
