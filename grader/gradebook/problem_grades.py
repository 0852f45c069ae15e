"""Makes one problem's grade from its result and the marks that were given by hand."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook.marks import WHOLE, Mark
from grader.gradebook.summaries import CheckScore
from grader.notes import Note
from grader.notes import grades as notes
from grader.results import CheckResult, Part, ProblemResult, Status


class ProblemGrade(Struct, frozen=True):
    part: Part
    result: ProblemResult | None
    status: Status
    score: float | None  # Before its weight.
    weight: float  # 0 if the problem is dropped.
    marks: dict[str, Mark]  # By check, or WHOLE.

    @property
    def comments(self) -> list[str]:
        return [mark.comment for mark in self.marks.values() if mark.comment]


def problem_grade(
    part: Part, result: ProblemResult | None, weight: float, marks: Mapping[str, Mark]
) -> ProblemGrade:
    if result and not result.fault and is_out_of_other_points(result.max_score, part):
        result = None
    score, status = (result.score, result.status) if result else (None, "error")
    if not marks:
        return ProblemGrade(part, result, status, score, weight, {})
    checks = result.checks if result else ()
    held = result is not None and result.held is not None
    score, status = with_marks(part, score, status, held, checks, marks)
    rubrics = {check.name: check.rubric for check in checks}
    followed = {name: _following(mark, rubrics.get(name, ())) for name, mark in marks.items()}
    return ProblemGrade(part, result, status, score, weight, followed)


def is_out_of_other_points(max_score: float, part: Part) -> bool:
    """Such a result is no grade until the problem has been judged again."""
    return abs(max_score - part.max_score) > 1e-6


def with_marks(
    part: Part,
    score: float | None,
    status: Status,
    held: bool,
    checks: Sequence[CheckResult | CheckScore],
    marks: Mapping[str, Mark],
) -> tuple[float | None, Status]:
    """The score and status, once the marks have replaced the automatic ones."""
    given = {name: mark.score for name, mark in marks.items() if mark.score is not None}
    marked = [check for check in checks if check.name in given]
    if WHOLE in given:
        score = min(given[WHOLE], part.max_score)
    elif marked and score is not None:
        change = sum(min(given[check.name], check.max_score) - check.score for check in marked)
        score = round(score + change, 9)
        if held or any(c.status == "needs-review" and c.name not in given for c in checks):
            return score, status
    else:
        return score, status
    if score >= part.max_score - 1e-9:
        return score, "passed"
    return score, "partial" if score else "failed"


def problem_flags(problem: ProblemGrade, submission: int) -> Iterator[Note]:
    id_, result = problem.part.id, problem.result
    if result:
        yield from result.flags
        if result.held and problem.status == "needs-review":
            yield notes.held(id_, result.held)
    if not problem.marks:
        return
    if any(mark.is_for_another_answer(submission, result) for mark in problem.marks.values()):
        yield notes.changed_since_marked(id_)
    checks = {check.name: check for check in result.checks} if result else {}
    for name, mark in problem.marks.items():
        marked = problem.part if name == WHOLE else checks.get(name)
        if mark.score is None:
            continue
        if marked is None:
            if checks:
                yield notes.marked_check_gone(id_, name)
        elif mark.score > marked.max_score + 1e-9:
            yield notes.mark_above_maximum(id_)
        elif name != WHOLE and mark.met and not _ticks_hold(mark, checks[name]):
            yield notes.rubric_changed(id_, mark.met)


def _following(mark: Mark, rubric: tuple[tuple[str, float], ...]) -> Mark:
    """A tick stays on a line that was reworded: one that is new, in its place, for its points."""
    if not mark.met or mark.rubric == rubric or len(mark.rubric) != len(rubric):
        return mark
    before, now = dict(mark.rubric), dict(rubric)
    reworded = {
        old: new
        for (old, old_points), (new, new_points) in zip(mark.rubric, rubric, strict=True)
        if old not in now and new not in before and old_points == new_points
    }
    return replace(
        mark,
        met=tuple(reworded.get(line, line) for line in mark.met),
        rubric=tuple((reworded.get(line, line), points) for line, points in mark.rubric),
    )


def _ticks_hold(mark: Mark, check: CheckResult) -> bool:
    before, now = dict(mark.rubric), dict(check.rubric)
    return not now or all(line in now and now[line] == before.get(line) for line in mark.met)
