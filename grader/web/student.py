"""A student's pages: the assignment, handing in, the receipt, and asking to be looked at again."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.gradebook import appeals, backlog
from grader.gradebook.book import Submission
from grader.grading import handing_in
from grader.grading.catalogue import Offered
from grader.grading.handing_in import Standing
from grader.lms.roster import Person
from grader.reports.feedback import feedback_fragment, own_error, own_flags, problem_fragment
from grader.results import Result
from grader.web.context import book, field, offered, or_else, site, uploads, user

pages = Blueprint("student", __name__, url_prefix="/a/<name>")


@pages.get("")
def assignment(name: str) -> ResponseReturnValue:
    this = offered(name)
    own = own_standing(this)
    grade = own.grade
    return render_template(
        "student/assignment.html",
        offered=this,
        own=own,
        history=[(each, book().result(each.id, practice=True)) for each in own.attempts],
        feedback=grade and feedback_fragment(grade, own.grades),
        requests=appeals.appeals(book(), name, own.student) if grade else [],
    )


@pages.post("/submissions")
@or_else(assignment)
def hand_in(name: str) -> ResponseReturnValue:
    site().service.pace.admit(user().id)
    files = [(filename, file.read()) for filename, file in uploads()]
    number = handing_in.hand_in(book(), offered(name), _person(), files)
    site().service.lanes.wake()
    return redirect(url_for(".receipt", name=name, number=number), 303)


@pages.get("/submissions/<int:number>")
def receipt(name: str, number: int) -> ResponseReturnValue:
    this = offered(name)
    own = own_standing(this)
    submission = own_submission(own, number)
    waiting = backlog.awaits_practice(book(), number)
    result = None if waiting else book().result(number, practice=True)
    return render_template(
        "student/receipt.html",
        offered=this,
        own=own,
        submission=submission,
        waiting=waiting,
        result=result,
        error=result and result.error and own_error(result.error),
        notes=own_flags(result.flags) if result else [],
        problems=practice_fragments(this, result),
    )


@pages.post("/requests")
@or_else(assignment)
def ask(name: str) -> ResponseReturnValue:
    handing_in.ask_again(own_standing(offered(name)), field("part"), field("reason"))
    flash("Your request was sent. The reply will appear on this page.")
    return redirect(url_for(".assignment", name=name), 303)


def own_standing(this: Offered) -> Standing:
    return handing_in.standing(book(), this, _person())


def own_submission(own: Standing, number: int) -> Submission:
    return next((each for each in own.attempts if each.id == number), None) or abort(404)


def practice_fragments(this: Offered, result: Result | None) -> list[Markup]:
    """Practice cases ship with the notebook, so what the code raised on them is no secret."""
    problems = result.problems if result else {}
    ids = (part.id for part in this.assignment.parts if part.id in problems)
    return [problem_fragment(id_, problems[id_], reveal=True) for id_ in ids]


@pages.app_template_filter()
def tally(result: Result) -> str:
    """A problem with a failing check is not right, even if another check is judged later."""
    statuses = [{p.status, *(c.status for c in p.checks)} for p in result.problems.values()]
    right = statuses.count({"passed"})
    later = sum("needs-review" in each and each <= {"passed", "needs-review"} for each in statuses)
    so_far = f"{right} of {len(statuses) - later} right"
    return f"{so_far}, {later} judged later" if later else so_far


def _person() -> Person:
    return book().person(user().id) or abort(401)
