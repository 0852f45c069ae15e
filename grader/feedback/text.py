"""Feedback as plain text: for a terminal, the JSON results, Gradescope and a notebook's output."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from grader.details import (
    Call,
    Detail,
    Error,
    Message,
    Mismatch,
    Picture,
    Plot,
    Preformatted,
    TableDiff,
    TextDiff,
)
from grader.feedback.model import ProblemFeedback
from grader.feedback.rows import DIFF_LEGEND, DIFF_SIGNS, more_rows, table_lines
from grader.results import points

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HEADING_WIDTH = 56


def printable(text: str) -> str:
    """Keeps a student's text from steering the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def problem_text(problem: ProblemFeedback) -> str:
    heading = f"{problem.id}  {problem.title}".ljust(_HEADING_WIDTH)
    body = textwrap.indent(body_text(problem), "  ")
    return printable(f"{heading}  {tally(problem)}\n{body}".rstrip())


def body_text(problem: ProblemFeedback) -> str:
    """All that stands under a problem's heading."""
    lines = [findings_text(problem), *(f"Hint: {hint}" for hint in problem.hints)]
    return "\n".join(line for line in lines if line)


def findings_text(problem: ProblemFeedback) -> str:
    return "\n".join([*problem.notices, *detail_lines(problem.details)])


def tally(problem: ProblemFeedback) -> str:
    return f"{points(problem.score)} / {points(problem.max_score)}{_undecided([problem])}"


def summary_line(problems: Sequence[ProblemFeedback]) -> str:
    earned = points(sum(each.score or 0 for each in problems))
    most = points(sum(each.max_score for each in problems))
    return f"{earned} of {most} points on the practice cases{_undecided(problems)}"


def _undecided(problems: Iterable[ProblemFeedback]) -> str:
    total = sum(problem.undecided_points for problem in problems)
    return f", and {points(total)} still to be checked" if total else ""


def detail_lines(details: Iterable[Detail]) -> Iterator[str]:
    for detail in details:
        match detail:
            case Message() | Preformatted():
                yield detail.text
            case Call():
                yield detail.source
            case Mismatch():
                width = max(len(detail.label), len("expected"))
                yield _labelled(detail.label.ljust(width), detail.returned)
                yield _labelled("expected".ljust(width), detail.expected)
            case Error():
                yield f"  raised {detail.message or detail.kind}"
                if detail.source:
                    yield f"  cell {detail.cell}, line {detail.line}:  {detail.source}"
            case TableDiff():
                yield from _table(detail)
            case TextDiff():
                yield f"  {detail.subject} ({DIFF_LEGEND}):"
                yield from (f"  {DIFF_SIGNS[line.found_in]} {line.text}" for line in detail.lines)
            case Picture():
                yield "  (a figure, which the feedback page shows)"
            case Plot():  # The failing call beside it says as much as text can.
                pass


def _labelled(label: str, value: str) -> str:
    """The further lines of a value, such as a matrix's, stand under its first."""
    start = f"  {label}  "
    return start + value.replace("\n", "\n" + " " * len(start))


def _table(table: TableDiff) -> Iterator[str]:
    rows = [["", table.index_name, *table.columns]]
    for line in table_lines(table):
        rows.append([line.side, line.label, *(text for text, _ in line.cells)])
    widths = [max(len(row[at]) for row in rows if at < len(row)) for at in range(len(rows[0]))]
    for side, label, *cells in rows:
        aligned = [
            side.ljust(widths[0]),
            label.ljust(widths[1]),
            *map(str.rjust, cells, widths[2:]),
        ]
        yield f"  {'  '.join(aligned)}".rstrip()
    if table.more_rows:
        yield f"  {more_rows(table)}"
