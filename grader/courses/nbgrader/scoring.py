"""Scores a test cell as nbgrader does, except where nbgrader is wrong."""

import builtins
import re
from dataclasses import dataclass, replace

from grader.courses.inprocess.causes import line_of
from grader.courses.nbgrader.master import MasterCell
from grader.notes import Note
from grader.notes import nbgrader as notes
from grader.results import Status, points
from grader.runtime.session.session import CellRun
from grader.runtime.wire.messages import Raised, Signals

_TRUTH = re.compile(r"\b(True|False)_?\b")
_AROUND_TRUTHS = re.compile(r"(\W|np|array|tensor|dtype|bool|True_?|False_?)*")
_NUMPY_NUMBER = re.compile(r"np\.(?:float|u?int)\d+\((.*)\)")
HIDDEN = "A hidden test failed."


@dataclass(frozen=True)
class CellScore:
    status: Status
    score: float = 0.0
    detail: str = ""  # For the student, so it holds nothing of a hidden test.
    raised: str = ""
    flag: Note | None = None


def score_cell(
    test: MasterCell, run: CellRun, reference: CellRun, ignored_stderr: str
) -> CellScore:
    if run.accident:
        status: Status = "timeout" if run.accident.timed_out else "error"
        return CellScore(status, detail=f"The test {run.accident.explanation}.")
    if run.error:
        return _raised(test, run.error)
    signals = run.signals or Signals()
    if signals.stderr and not (ignored_stderr and re.search(ignored_stderr, signals.stderr)):
        said = "" if _hides(test) else signals.stderr
        return CellScore("failed", 0, "The test wrote to stderr, which counts as failing.", said)
    expected = reference.signals.value if reference.finished and reference.signals else None
    found = _by_value(test, signals.value, expected)
    if signals.warned and found.score and not found.flag:
        return replace(found, flag=notes.differs(test.part, "warning"))
    return found


def _by_value(test: MasterCell, value: str | None, expected: str | None) -> CellScore:
    """The last line of a test may give partial credit."""
    most = test.points
    if truths(expected) == {"True"} and "False" in truths(value):
        difference = notes.differs(test.part, "ends_in_false")
        detail = HIDDEN if _hides(test) else "The test ends in False."
        return CellScore("failed", 0, detail, flag=difference if most else None)
    earned, flag = _number(value), None
    # NumPy 2 shows 0.5 as np.float64(0.5), which nbgrader no longer reads as partial credit.
    if earned is None and most and most in (_numpy_number(expected), _number(expected)):
        earned = _numpy_number(value)
        flag = notes.differs(test.part, "numpy_number")
    if earned is None or not earned >= 0 or earned == most or not most:
        return CellScore("passed", most)
    if earned < most:
        detail = f"The test gave {points(earned)} of {points(most)} points."
        return CellScore("partial" if earned else "failed", earned, detail, flag=flag)
    if earned - most < 1e-9 or (_number(expected) or 0) > most:  # The test only shows a number.
        return CellScore("passed", most, flag=notes.differs(test.part, "shows_number"))
    flag = notes.above_maximum(test.part, earned, most)
    return CellScore("needs-review", 0, "The test's result will be marked by hand.", flag=flag)


def truths(value: str | None) -> set[str]:
    """The True and False in a value that holds nothing else."""
    plain = value and value[0] not in "'\"" and _AROUND_TRUTHS.fullmatch(value)
    return set(_TRUTH.findall(value)) if value and plain else set()


def _number(value: str | None) -> float | None:
    try:
        return float(value or "")
    except ValueError:
        return None


def _numpy_number(value: str | None) -> float | None:
    found = _NUMPY_NUMBER.fullmatch(value or "")
    return _number(found[1]) if found else None


def _hides(test: MasterCell) -> bool:
    return test.graded != test.released


def _raised(test: MasterCell, error: Raised) -> CellScore:
    if error.kind == "NotImplementedError":
        return CellScore("unanswered", detail="This has no answer yet.")
    status: Status = "failed" if error.kind == "AssertionError" else "error"
    # A class that the student made could be named after what a hidden test passed in.
    kind = error.kind if hasattr(builtins, error.kind) else "an exception"
    lines, number = test.graded.split("\n"), error.outer_line
    in_magic = test.graded.lstrip().startswith("%%")  # Its lines cannot be told apart.
    if _hides(test) and (
        in_magic or lines[:number] != test.released.split("\n")[:number] or not number
    ):
        return CellScore(
            status, detail=HIDDEN if status == "failed" else f"A hidden test raised {kind}."
        )
    line = "" if in_magic else line_of(test.graded, number)
    what = "failed" if status == "failed" else f"raised {kind}"
    detail = f"This line of the test {what}:\n  {line}" if line else f"The test {what}."
    return CellScore(status, 0, detail, f"  {error.kind}: {error.message}" if error.message else "")
