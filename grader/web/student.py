"""A student's pages: the assignment, handing in, the receipt, and asking to be looked at again."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.courses.protocol import Assignment
from grader.gradebook import appeals, backlog
from grader.gradebook.book import Submission
from grader.grading import handing_in
from grader.grading.handing_in import OwnWork
from grader.lms.people import Person
from grader.reports.feedback import (
    PracticeFeedback,
    grade_feedback,
    practice_feedback,
    student_reader,
)
from grader.web.context import book, field, find_assignment, if_refused, site, uploads, user

pages = Blueprint("student", __name__, url_prefix="/a/<name>")


@pages.get("", endpoint="assignment")
def overview(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    own = own_work(assignment)
    feedback, requests = None, own_requests(own)
    if grade := own.grade:
        feedback = grade_feedback(grade, own.grades.title, student_reader(own.grades))
        appeals.mark_as_seen(book(), requests)
    return render_template(
        "student/assignment.html",
        assignment=assignment,
        own=own,
        history=[(each, practice_of(assignment, each)) for each in own.attempts],
        feedback=feedback,
        requests=requests,
    )


@pages.post("/submissions")
@if_refused(overview)
def hand_in(name: str) -> ResponseReturnValue:
    site().pace.admit(user().id)
    files = [(filename, file.read()) for filename, file in uploads()]
    days_late = request.form.get("late", 0, type=int)
    number = handing_in.hand_in(book(), find_assignment(name), _person(), files, days_late)
    site().service.wake()
    return redirect(url_for(".receipt", name=name, number=number), 303)


@pages.get("/submissions/<int:number>")
def receipt(name: str, number: int) -> ResponseReturnValue:
    assignment = find_assignment(name)
    own = own_work(assignment)
    submission = own_submission(own, number)
    waiting = backlog.awaits_practice(book(), number)
    return render_template(
        "student/receipt.html",
        assignment=assignment,
        own=own,
        submission=submission,
        receipt=handing_in.receipt_of(own, submission),
        waiting=waiting,
        practice=None if waiting else practice_of(assignment, submission),
    )


@pages.post("/requests")
@if_refused(overview)
def ask(name: str) -> ResponseReturnValue:
    handing_in.ask_again(own_work(find_assignment(name)), field("part"), field("reason"))
    flash("Your request was sent. The reply will appear on this page.")
    return redirect(url_for(".assignment", name=name), 303)


def own_work(assignment: Assignment) -> OwnWork:
    return handing_in.standing(book(), assignment, _person())


def own_requests(own: OwnWork) -> list[appeals.Appeal]:
    return appeals.appeals(book(), own.grades.assignment, own.student) if own.released else []


def own_submission(own: OwnWork, number: int) -> Submission:
    return next((each for each in own.attempts if each.id == number), None) or abort(404)


def practice_of(assignment: Assignment, submission: Submission) -> PracticeFeedback | None:
    result = book().result(submission.id, practice=True)
    return practice_feedback(result, assignment.parts) if result else None


def _person() -> Person:
    return book().person(user().id) or abort(401)
