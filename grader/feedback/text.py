"""A problem's result for a terminal or a plain-text output."""

import re
import textwrap
from collections.abc import Iterable

from grader.results import ProblemResult, points

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_WIDTH = 64


def printable(text: str) -> str:
    """Keeps a student's text from steering the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def tally(result: ProblemResult) -> str:
    return f"{points(result.score)} / {points(result.max_score)}{still_waiting([result])}"


def still_waiting(results: Iterable[ProblemResult]) -> str:
    checks = (check for result in results for check in result.checks)
    waiting = sum(check.max_score for check in checks if check.status == "needs-review")
    return f", and {points(waiting)} still to be checked" if waiting else ""


def problem_text(problem_id: str, result: ProblemResult, *, reveal: bool) -> str:
    heading = f"{problem_id}  {result.title}".ljust(_WIDTH - 8) + f"  {tally(result)}"
    body = [result.feedback(reveal=reveal), *(f"Hint: {hint}" for hint in result.hints)]
    indented = textwrap.indent("\n".join(filter(None, body)), "  ")
    return printable(f"{heading}\n{indented}".rstrip())
