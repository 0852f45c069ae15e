"""What one student reads about their grade.

The templates get only what is picked here, so no fault, rubric or classmate's id can reach them.
"""

from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup
from msgspec import Struct

from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.gradebook.marks import WHOLE, Mark
from grader.notes import Note, for_student, sentence, sentences
from grader.notes.grades import not_graded_yet
from grader.reports.pages import fragment
from grader.results import Plot, ProblemResult, Status


class _Line(Struct, frozen=True):
    status: Status
    about: str
    detail: str
    plot: Plot | None
    written: str
    score: float | None  # Given by hand.
    max_score: float
    comment: str


def problem_fragment(
    problem_id: str,
    result: ProblemResult,
    *,
    reveal: bool,
    prompt: str = "",
    graded: ProblemGrade | None = None,
) -> Markup:
    """`reveal` adds what the code raised. `graded` adds the weight and the marks given by hand."""
    marks = graded.marks if graded else {}
    whole = marks.get(WHOLE)
    by_hand = whole is not None and whole.score is not None
    return fragment(
        "problem.html",
        id=problem_id,
        title=result.title,
        status=graded.status if graded else result.status,
        score=graded.score if graded else result.score,
        max_score=graded.part.max_score if graded else result.max_score,
        weight=graded.weight if graded else 1,
        prompt=prompt,
        apology=result.feedback(reveal=False) if result.fault and not by_hand else "",
        lines=[] if result.fault else list(dict.fromkeys(_lines(result, marks, reveal))),
        hints=result.hints,
        code=result.code,
        by_hand=by_hand,
        comment=whole.comment if whole else "",
    )


def feedback_fragment(grade: Grade, grades: Grades) -> Markup:
    reveal = grades.deadline_passed
    problems = [
        problem_fragment(
            id_,
            each.result or ProblemResult(each.part.title, each.status, None, each.part.max_score),
            reveal=reveal,
            prompt=each.part.prompt,
            graded=each,
        )
        for id_, each in grade.problems.items()
    ]
    return fragment(
        "feedback.html",
        title=grades.title,
        who=grade.name or grade.student,
        filename=grade.submission.filename if grade.submission else "",
        score=grade.score,
        max_score=grade.max_score,
        late_penalty=grade.late_penalty,
        why_unscored=_why_unscored(grade),
        to_review=grade.to_review,
        notes=own_flags(grade.flags),
        rows=[(id_, p.part, p.status, p.score) for id_, p in grade.problems.items()],
        problems=problems,
    )


def own_flags(flags: Iterable[Note]) -> list[str]:
    return sentences(for_student(flags))


def own_error(error: Note) -> str:
    if error.audience == "student":
        return f"{sentence(error).rstrip('.')}."
    return "Your work could not be graded. Your instructor has the reason."


def _why_unscored(grade: Grade) -> str:
    if grade.error is None:
        return ""
    if grade.submission is None:
        return "Nothing was handed in."
    if not_graded_yet.matches(grade.error):
        return "Your work has not been graded yet."
    return own_error(grade.error)


def _lines(result: ProblemResult, marks: Mapping[str, Mark], reveal: bool) -> Iterator[_Line]:
    whole = marks.get(WHOLE)
    for check in result.checks:
        mark = marks.get(check.name) if check.name else None
        score, status, about, detail = None, check.status, check.about, check.detail
        if status in ("unanswered", "needs-review") and detail and "\n" not in detail:
            about, detail = detail, ""
        elif status == "unanswered" and not detail and not mark:
            continue  # Another check of the same answer says so.
        if mark and (score := mark.score) is not None:
            status = "passed" if score >= check.max_score else "partial" if score else "failed"
        elif status == "needs-review" and whole and whole.score is not None:
            full = whole.score >= result.max_score
            status = "passed" if full else "partial" if whole.score else "failed"
        detail = "\n".join(filter(None, [detail, check.raised if reveal else ""]))
        comment = mark.comment if mark else ""
        most = check.max_score if mark else 0
        yield _Line(status, about, detail, check.plot, check.written, score, most, comment)
