"""What a reader may see of a whole submission: its grade, or its results on the practice cases.

Templates get only these values, so no fault, rubric or classmate's id can reach a student's page.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.feedback.model import (
    ProblemFeedback,
    Reader,
    problem_feedback,
    readable_notes,
    why_no_score,
)
from grader.gradebook.grades import Grade, Grades, ProblemGrade
from grader.gradebook.marks import WHOLE
from grader.results import Part, ProblemResult, Result


class GradeFeedback(Struct, frozen=True):
    title: str
    who: str
    filename: str
    score: float | None
    max_score: float
    late_penalty: float
    why_no_score: str
    undecided: list[str]  # The problems that wait for a person.
    notes: list[str]
    problems: list[ProblemFeedback]

    @property
    def is_weighted(self) -> bool:
        return any(problem.weight != 1 for problem in self.problems)


class PracticeFeedback(Struct, frozen=True):
    why_no_score: str
    notes: list[str]
    problems: list[ProblemFeedback]

    @property
    def right(self) -> int:
        return sum(1 for problem in self.problems if problem.status == "passed")

    @property
    def tally(self) -> str:
        """A problem with a failing check is not right, even if another check is judged later."""
        later = sum(1 for problem in self.problems if problem.is_right_so_far) - self.right
        if later and later == len(self.problems):
            return f"nothing wrong so far, {later} judged later"
        so_far = f"{self.right} of {len(self.problems) - later} right"
        return f"{so_far}, {later} judged later" if later else so_far


def student_reader(grades: Grades) -> Reader:
    return Reader.STUDENT if grades.deadline_passed else Reader.STUDENT_BEFORE_DEADLINE


def graded_problem(graded: ProblemGrade, reader: Reader) -> ProblemFeedback:
    """With its weight, and the marks that were given by hand."""
    part = graded.part
    result = graded.result or ProblemResult(part.title, graded.status, None, part.max_score)
    result = replace(result, status=graded.status, score=graded.score, max_score=part.max_score)
    marks = {check: mark for check, mark in graded.marks.items() if check != WHOLE}
    found = problem_feedback(part.id, result, reader, marks=marks, whole=graded.marks.get(WHOLE))
    return replace(found, weight=graded.weight, prompt=part.prompt)


def grade_feedback(grade: Grade, title: str, reader: Reader) -> GradeFeedback:
    problems = [graded_problem(each, reader) for each in grade.problems.values()]
    under_problems = {notice for problem in problems for notice in problem.notices}
    return GradeFeedback(
        title=title,
        who=grade.group or grade.name or grade.student,
        filename=grade.submission.filename if grade.submission else "",
        score=grade.score,
        max_score=grade.max_score,
        late_penalty=grade.late_penalty,
        why_no_score=why_no_score(grade.error, reader) if grade.error else "",
        undecided=grade.to_review,
        notes=[note for note in readable_notes(grade.flags, reader) if note not in under_problems],
        problems=problems,
    )


def practice_feedback(result: Result, parts: Iterable[Part]) -> PracticeFeedback:
    reader = Reader.PRACTICE
    judged = [part.id for part in parts if part.id in result.problems]
    return PracticeFeedback(
        why_no_score=why_no_score(result.error, reader) if result.error else "",
        notes=readable_notes(result.flags, reader),
        problems=[problem_feedback(id_, result.problems[id_], reader) for id_ in judged],
    )
