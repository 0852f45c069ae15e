"""The progress bar of a grading run, and the table and notes that end it."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import click

from grader.feedback.text import printable
from grader.gradebook.grades import Grade
from grader.grading.grade import Outcome, Progress
from grader.results import points

_MOST_ROWS = 400
_MOST_NOTES = 60
_COLOURS = {"passed": "green", "partial": "yellow", "needs-review": "cyan", "unanswered": None}
_SIGNS = {"passed": "+", "partial": "~", "needs-review": "?", "unanswered": "."}
_KEY = "(+ passed, ~ partly, x wrong, . unanswered, ? to mark by hand)"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():

        def now_and_then(done: int, total: int) -> None:
            if done and done * 10 // total > (done - 1) * 10 // total and total >= 20:
                click.echo(f"Graded {done} of {total}", err=True)

        yield now_and_then
        return
    from rich import console, progress

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Grading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show(outcome: Outcome) -> bool:
    """Prints the scores and what needs attention. Returns whether every submission has a score."""
    grades = outcome.grades
    ids = [part.id for part in grades.parts]
    headings = [id_.removeprefix(f"{grades.assignment}.") for id_ in ids]
    widths = [max(len(heading), 4) for heading in headings]
    name_width = min(24, max(7, *map(len, outcome.students), 0))
    room = max(shutil.get_terminal_size().columns, 80) - name_width - 8
    if narrow := sum(widths) + len(widths) > room:  # A sign for each problem; the CSV has scores.
        ids = ids if 2 * len(ids) <= room else []
        widths = [1] * len(ids)
        headings = [f"{headings[0]} to {headings[-1]}".ljust(2 * len(ids) - 1)] if ids else []
    lines = [_line("student", name_width, list(map(str.rjust, headings, widths)), "total")]
    scores, urgent, notes, to_review = [], [], [], Counter[str]()
    for grade in outcome.rows():
        who = printable(" ".join(grade.student.split()))
        if grade.submission and len(lines) <= _MOST_ROWS:
            cells = [_cell(grade, id_, width) for id_, width in zip(ids, widths, strict=True)]
            lines.append(_line(who, name_width, cells, points(grade.score)))
        if grade.score is not None:
            scores.append(grade.score)
        elif grade.submission:
            urgent.append(f"{who}: no score: {grade.error}")
        else:
            notes.append(f"{who}: {grade.error}")
        notes += [f"{who}: {'; '.join(map(str, grade.flags))}"] if grade.flags else []
        to_review.update(grade.to_review)
    if len(outcome.students) > _MOST_ROWS:
        lines.append(f"... and {len(outcome.students) - _MOST_ROWS} more")
    click.echo("\n".join([*lines, _KEY] if narrow and ids else lines))

    count, mean = len(outcome.students), sum(scores) / len(scores) if scores else None
    reused = (
        f", {count - outcome.judged} not judged again"
        if count > outcome.judged + len(urgent)
        else ""
    )
    click.echo(f"\n{count} submission{'s' * (count != 1)}{reused}; ", nl=False)
    click.echo(f"mean {points(mean)} of {points(grades.max_score)}")
    moved = [f"{who}: {points(old)} to {points(new)}" for who, (old, new) in outcome.moved.items()]
    _section("Scores that moved", moved)
    waiting = [
        f"{id_}: {n} to mark by hand (`grader serve`, `grader mark`)"
        for id_, n in to_review.items()
    ]
    _section("Needs attention", [*_merged(urgent), *waiting, *notes])
    return not urgent


def _line(who: str, width: int, cells: list[str], total: str) -> str:
    return " ".join([who.ljust(width), *cells, total.rjust(6)])


def _cell(grade: Grade, problem: str, width: int) -> str:
    each = grade.problems.get(problem)
    if each is None:
        return points(None).rjust(width)
    text = points(each.score) + "?" * (each.status == "needs-review")
    text = text if width > 1 else _SIGNS.get(each.status, "x")
    return click.style(text.rjust(width), fg=_COLOURS.get(each.status, "red"))


def _merged(urgent: list[str]) -> list[str]:
    """A fault that leaves a whole class unscored is told once."""
    reasons = Counter(line.partition(": ")[2] for line in urgent)
    common = {why: n for why, n in reasons.items() if n > (1 if "fault of" in why else 3)}
    rest = [line for line in urgent if line.partition(": ")[2] not in common]
    return [f"{n} submissions: {why}" for why, n in common.items()] + rest


def _section(title: str, lines: list[str]) -> None:
    if lines:
        more = [f"... and {len(lines) - _MOST_NOTES} more, in the CSV"] * (len(lines) > _MOST_NOTES)
        body = "\n".join(f"  {line}" for line in [*lines[:_MOST_NOTES], *more])
        click.echo(f"\n{click.style(title, bold=True)}\n{printable(body)}")
