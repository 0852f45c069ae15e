"""The progress bar of a grading run, and the table and notes that end it."""

import shutil
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import click
from msgspec import Struct

from grader.feedback.text import printable
from grader.gradebook.grades import Grade, ProblemGrade
from grader.grading.grade import Outcome, Progress
from grader.notes import Note, sentences
from grader.notes import grades as notes
from grader.notes.wording import counted, listing
from grader.results import points

_MOST_ROWS = 400
_MOST_NOTES = 60
_COLOURS = {"passed": "green", "partial": "yellow", "needs-review": "cyan", "unanswered": None}
_SIGNS = {"passed": "+", "partial": "~", "needs-review": "?", "unanswered": "."}
_LEGEND = "(+ passed, ~ partly, x wrong, . unanswered, ? to mark by hand)"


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


class Summary(Struct, frozen=True):
    """What is shown of a run's grades."""

    table: list[str]
    attention: list[str]
    scored: int
    mean: float | None
    all_scored: bool


def summarise(outcome: Outcome) -> Summary:
    table = _Table(outcome)
    attention = _Attention()
    scores = []
    for grade in outcome.rows():
        attention.add(grade)
        if grade.submission:
            table.add(grade)
        if grade.score is not None:
            scores.append(grade.score)
    mean = statistics.fmean(scores) if scores else None
    return Summary(
        list(table.lines()), attention.lines(), len(scores), mean, not attention.unscored
    )


def show(outcome: Outcome, summary: Summary) -> None:
    click.echo("\n".join(summary.table))
    count = len(outcome.students)
    submissions = counted(count, "submission")
    if summary.scored > outcome.judged:
        submissions += f", {count - outcome.judged} not judged again"
    most = outcome.grades.max_score
    click.echo(f"\n{submissions}; mean {points(summary.mean)} of {points(most)}")
    moved = [f"{who}: {points(old)} to {points(new)}" for who, (old, new) in outcome.moved.items()]
    _section("Scores that moved", moved)
    _section("Needs attention", summary.attention)


class _Table:
    """Students by problems. In a narrow terminal a sign stands for each score."""

    def __init__(self, outcome: Outcome) -> None:
        self._problems = [part.id for part in outcome.grades.parts]
        prefix = f"{outcome.grades.assignment}."
        headings = [id_.removeprefix(prefix).rjust(4) for id_ in self._problems]
        self._widths = [len(heading) for heading in headings]
        longest_id = max(map(len, outcome.students), default=0)
        self._name_width = min(max(longest_id, len("student")), 24)
        room = max(shutil.get_terminal_size().columns, 80) - self._name_width - 8
        self._uses_signs = False
        if 2 * len(headings) > room:  # Not even signs fit, so only the totals are shown.
            self._problems, self._widths, headings = [], [], []
        elif sum(self._widths) + len(headings) > room:
            self._uses_signs, self._widths = True, [1] * len(headings)
            span = f"{headings[0].strip()} to {headings[-1].strip()}"
            headings = [span.ljust(2 * len(headings) - 1)]
        self._header = self._line("student", headings, "total")
        self._rows: list[str] = []
        self._left_out = 0

    def add(self, grade: Grade) -> None:
        if len(self._rows) == _MOST_ROWS:
            self._left_out += 1
            return
        columns = zip(self._problems, self._widths, strict=True)
        cells = [self._cell(grade.problems.get(id_), width) for id_, width in columns]
        self._rows.append(self._line(_who(grade), cells, points(grade.score)))

    def lines(self) -> Iterator[str]:
        yield self._header
        yield from self._rows
        if self._left_out:
            yield f"... and {self._left_out} more"
        if self._uses_signs:
            yield _LEGEND

    def _line(self, who: str, cells: list[str], total: str) -> str:
        return " ".join([who.ljust(self._name_width), *cells, total.rjust(6)])

    def _cell(self, problem: ProblemGrade | None, width: int) -> str:
        if problem is None:
            return points(None).rjust(width)
        if self._uses_signs:
            text = _SIGNS.get(problem.status, "x")
        elif problem.status == "needs-review":
            text = f"{points(problem.score)}?"
        else:
            text = points(problem.score)
        return click.style(text.rjust(width), fg=_COLOURS.get(problem.status, "red"))


class _Attention:
    """What the instructor should look into, with the most urgent first."""

    def __init__(self) -> None:
        self.unscored: dict[Note, list[str]] = defaultdict(list)  # Students, by reason.
        self._held: dict[Note, list[str]] = defaultdict(list)
        self._to_mark = Counter[str]()
        self._flags: list[str] = []

    def add(self, grade: Grade) -> None:
        if grade.error and grade.submission:
            self.unscored[grade.error].append(_who(grade))
        elif grade.error:
            self._flags.append(f"{_who(grade)}: {grade.error}")
        held, others = [], []
        for flag in grade.flags:
            if notes.held.matches(flag):
                held.append(flag.fields["problem"])
                self._held[flag].append(_who(grade))
            else:
                others.append(flag)
        if others:
            self._flags.append(f"{_who(grade)}: {'; '.join(sentences(others))}")
        self._to_mark.update(id_ for id_ in grade.to_review if id_ not in held)

    def lines(self) -> list[str]:
        common, single = [], []
        for reason, students in self.unscored.items():
            # A fault that leaves much of the class without a score is told once.
            if len(students) > (1 if reason.fault == "grader" else 3):
                common.append(f"{len(students)} submissions: no score: {reason}")
            else:
                single += [f"{who}: no score: {reason}" for who in students]
        to_mark = [
            f"{id_}: {count} to mark by hand (`grader serve`, `grader mark`)"
            for id_, count in self._to_mark.items()
        ]
        held = [f"{listing(students)}: {reason}" for reason, students in self._held.items()]
        return [*common, *single, *held, *to_mark, *self._flags]


def _who(grade: Grade) -> str:
    return printable(" ".join(grade.student.split()))


def _section(title: str, lines: list[str]) -> None:
    if not lines:
        return
    shown = lines[:_MOST_NOTES]
    if len(lines) > _MOST_NOTES:
        shown.append(f"... and {len(lines) - _MOST_NOTES} more, in the CSV")
    body = "\n".join(f"  {line}" for line in shown)
    click.echo(f"\n{click.style(title, bold=True)}\n{printable(body)}")
