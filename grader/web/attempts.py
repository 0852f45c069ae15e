"""What staff decide about a submission: whose it is, and which attempt counts."""

from flask import Blueprint, abort, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from grader.errors import GraderError
from grader.gradebook import attempts, people
from grader.web import review
from grader.web.context import book, field, find_assignment, if_refused, site, user

pages = Blueprint("attempts", __name__, url_prefix="/staff/<name>/submissions/<int:number>")
_ACTIONS = {
    "choose": (attempts.choose, "This attempt now counts."),
    "remove": (attempts.remove, "This attempt is removed. It stays stored, and can be restored."),
    "restore": (attempts.restore, "This attempt is restored."),
}
_NOBODY = "nobody"


@pages.post("/attempt")
@if_refused(review.submission)
def change(name: str, number: int) -> ResponseReturnValue:
    attempt = review.find_submission(name, number)
    if field("action") == "unchoose":
        attempts.unchoose(book(), name, attempt.student, user().id)
        flash("The course's rule decides again which attempt counts.")
    else:
        act, done = _ACTIONS.get(field("action")) or abort(422)
        act(book(), name, number, user().id)
        flash(done)
    site().service.grade_new(book(), find_assignment(name))
    return redirect(url_for("review.submission", name=name, number=number), 303)


@pages.post("/owner")
@if_refused(review.submission)
def settle(name: str, number: int) -> ResponseReturnValue:
    attempt = review.find_submission(name, number)
    person = None if field(_NOBODY) else book().person(field("person"))
    if person is None and not field(_NOBODY):
        raise GraderError("Choose the student whose work this is.")
    if book().counted(name, attempt.student) != attempt:
        raise GraderError("This attempt no longer counts. Open the one that does.")
    people.settle(book(), name, attempt.student, person.id if person else None, user().id)
    site().service.grade_new(book(), find_assignment(name))
    flash(f"The work is now {person}’s." if person else "The work is nobody’s on the roster.")
    return redirect(url_for("review.queue", name=name), 303)
