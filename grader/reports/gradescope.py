"""A grade as Gradescope's results."""

from typing import Literal

from grader.feedback.model import ProblemFeedback, Reader
from grader.feedback.text import body_text
from grader.gradebook.grades import Grade
from grader.lms.gradescope import Results, Test, Visibility
from grader.reports.feedback import PracticeFeedback, grade_feedback
from grader.results import points


def gradescope_results(grade: Grade, practice: PracticeFeedback, visibility: Visibility) -> Results:
    reader = Reader.STUDENT_BEFORE_DEADLINE if visibility == "visible" else Reader.STUDENT
    feedback = grade_feedback(grade, "", reader)
    if feedback.score is None:  # Gradescope has no way to say "no score".
        return Results(0, f"Nothing could be graded, so hand in again. {grade.error}", [])
    tests = [
        Test(f"Practice: {_name(problem)}", _output(problem), "visible", _status(problem))
        for problem in practice.problems
    ]
    by_hand = {id_: each.part.points_by_hand for id_, each in grade.problems.items()}
    tests += [
        Test(
            _name(problem),
            _output(problem),
            visibility,
            _status(problem),
            score=(problem.score or 0) * problem.weight,
            max_score=(problem.max_score - by_hand[problem.id]) * problem.weight,
        )
        for problem in feedback.problems
    ]
    lines = [f"Graded {feedback.filename}.", *feedback.notes]
    if held := [id_ for id_, each in grade.problems.items() if each.result and each.result.held]:
        lines.append(
            f"Your score may still rise: ask your instructor to look at {', '.join(held)}."
        )
    if practice.problems:
        lines.append("The practice cases earn no points: your score comes from other cases.")
    return Results(feedback.score, "\n".join(lines), tests)


def _name(problem: ProblemFeedback) -> str:
    return problem.id if problem.id == problem.title else f"{problem.id} {problem.title}"


def _status(problem: ProblemFeedback) -> Literal["passed", "failed"]:
    return "passed" if problem.is_right_so_far else "failed"


def _output(problem: ProblemFeedback) -> str:
    output = body_text(problem)
    if problem.undecided_points:
        output += f"\nPoints still to be decided: {points(problem.undecided_points)}."
    return output.lstrip("\n")
