"""Scores a question as Otter does, from what its test cases did."""

import builtins
import doctest
import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.courses.inprocess.causes import line_of
from grader.courses.otter.master import Case, Example, Question
from grader.courses.otter.running import CaseRun, Observed
from grader.details import Call, Detail, Message, Mismatch, Preformatted
from grader.notebook.blank import BLANK_ERROR
from grader.results import CheckResult, Status

_CHECKER = doctest.OutputChecker()
# NumPy 2 shows True as np.True_ and 0.5 as np.float64(0.5). NumPy 1 and Python do not.
_NUMPY_SCALAR = re.compile(
    r"\bnp\.(?:(True|False)_|(?:u?int|float)\d+\(([\w.+-]+)\)|str_\(('[^']*'|\"[^\"]*\")\))"
)
_LONGEST = 2000


@dataclass(frozen=True)
class CaseScore:
    status: Status
    details: tuple[Detail, ...] = ()  # In full. `checks_of` keeps a hidden case's back.
    failure: Observed | None = None
    by_numpy_rule: bool = False  # It passed only because NumPy's scalars count as Python's.


def score_cases(question: Question, runs: Sequence[CaseRun]) -> list[CaseScore]:
    scores = [_score(case, run) for case, run in zip(question.cases, runs, strict=False)]
    not_run = CaseScore(scores[-1].status, (Message("This test was not run after that."),))
    return scores + [not_run] * (len(question.cases) - len(scores))


def earned(question: Question, scores: Sequence[CaseScore]) -> list[float]:
    passed = [score.status == "passed" for score in scores]
    if question.all_or_nothing and not all(passed):
        return [0.0] * len(scores)
    return [case.points if ok else 0.0 for case, ok in zip(question.cases, passed, strict=True)]


def checks_of(
    question: Question, scores: Sequence[CaseScore], has_met_hidden_tests: bool
) -> list[CheckResult]:
    checks = []
    each_case = zip(question.cases, scores, earned(question, scores), strict=True)
    for number, (case, score, points) in enumerate(each_case, 1):
        details = (
            _of_hidden(score) if case.hidden else _of_public(case, score, has_met_hidden_tests)
        )
        about = f"{'Hidden test' if case.hidden else 'Test'} {number}."
        checks.append(
            CheckResult(f"test {number}", about, score.status, points, case.points, details)
        )
        has_met_hidden_tests |= case.hidden
    return checks


def _of_public(case: Case, score: CaseScore, is_secret: bool) -> tuple[Detail, ...]:
    message = case.success_message if score.status == "passed" else case.failure_message
    details = [
        replace(each, secret=is_secret) if isinstance(each, Mismatch | Preformatted) else each
        for each in score.details
    ]
    return (*details, Message(message)) if message else tuple(details)


def _of_hidden(score: CaseScore) -> tuple[Detail, ...]:
    if score.failure is None:
        return score.details
    if score.status != "error":
        return (Message("A hidden test failed."),)
    # A class that the student made could be named after what the test passed in.
    kind = score.failure.kind if hasattr(builtins, score.failure.kind) else "an exception"
    return (Message(f"A hidden test raised {kind}."),)


def _score(case: Case, run: CaseRun) -> CaseScore:
    if run.accident:
        status: Status = "timeout" if run.accident.timed_out else "error"
        return CaseScore(status, (Message(f"The test {run.accident.explanation}."),))
    if case.function:
        (observed,) = run.observed
        if observed.kind:
            return _raised(line_of(case.source, observed.line), observed)
        return CaseScore("passed")
    by_numpy_rule = False
    for example, observed in zip(case.examples, run.observed, strict=False):
        if observed.kind and example.exception is None:
            return _raised(example.source, observed)
        shown, expected = _texts(example, observed)
        if not _CHECKER.check_output(expected, shown, example.flags):
            if not _CHECKER.check_output(_plain(expected), _plain(shown), example.flags):
                mismatch = Mismatch(_brief(shown), _brief(expected), "showed")
                return CaseScore("failed", (Call(example.source), mismatch), observed)
            by_numpy_rule = True
    return CaseScore("passed", by_numpy_rule=by_numpy_rule)


def _texts(example: Example, observed: Observed) -> tuple[str, str]:
    """What was shown and what was expected, as doctest compares them."""
    if not observed.kind or example.exception is None:
        printed = observed.printed
        return printed if not printed or printed.endswith(
            "\n"
        ) else f"{printed}\n", example.expected
    shown, expected = observed.exception, example.exception
    if example.flags & doctest.IGNORE_EXCEPTION_DETAIL:
        shown, expected = (re.split("[:\n]", text)[0].split(".")[-1] for text in (shown, expected))
    return shown, expected


def _raised(source: str, observed: Observed) -> CaseScore:
    statuses: dict[str, Status] = {"AssertionError": "failed", BLANK_ERROR: "unanswered"}
    details = (Call(source), Preformatted(f"  {observed.exception.strip()[:_LONGEST]}"))
    return CaseScore(statuses.get(observed.kind, "error"), details, observed)


def _plain(text: str) -> str:
    return _NUMPY_SCALAR.sub(lambda found: found[1] or found[2] or found[3], text)


def _brief(text: str) -> str:
    return _plain(text.rstrip("\n")[:_LONGEST]) or "nothing"
