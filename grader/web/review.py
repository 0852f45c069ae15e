"""The staff's views of an assignment: the grid, the report, the queue and each submission."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook import appeals, backlog, flags, marking, release
from grader.gradebook.book import Submission
from grader.gradebook.marks import WHOLE
from grader.gradebook.review import review_of
from grader.reports.classwide import class_fragment, class_report
from grader.reports.grid import class_grid
from grader.reports.similar import similarity_fragment, similarity_report
from grader.web.context import (
    asked_view,
    book,
    field,
    find_assignment,
    if_refused,
    latest_changes,
    site,
    user,
)
from grader.web.marking import answer_fragment, decision
from grader.web.student import practice_of

pages = Blueprint("review", __name__, url_prefix="/staff/<name>")


@pages.get("")
def grid(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    grades = assignment.grades(book())
    return render_template(
        "staff/grid.html",
        assignment=assignment,
        grades=grades,
        grid=class_grid(grades, asked_view()),
        grading=backlog.awaiting_grades(book(), name),
        visibility=release.visibility(book(), name),
    )


@pages.get("/report")
def report(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    adoptable = assignment.course.has_problem_folders
    body = class_fragment(class_report(assignment.grades(book())), adoptable=adoptable)
    return render_template("staff/report.html", assignment=assignment, tab="Report", body=body)


@pages.get("/similarity")
def similarity(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    body = similarity_fragment(similarity_report(assignment.grades(book()), assignment.boilerplate))
    return render_template("staff/report.html", assignment=assignment, tab="Similar", body=body)


@pages.get("/queue")
def queue(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    grading = backlog.awaiting_grades(book(), name)
    return render_template(
        "staff/queue.html",
        assignment=assignment,
        queue=marking.queue(assignment.grades(book()), grading),
        grading=grading,
        outdated=len(site().service.outdated(book(), assignment)),
    )


@pages.post("/flags")
@if_refused(queue)
def dismiss(name: str) -> ResponseReturnValue:
    found = find_submission(name, request.form.get("number", 0, type=int))
    if grade := find_assignment(name).grades(book()).of_submission(found.id):
        flags.dismiss(book(), name, grade, request.form.getlist("flag"), user().id)
    return redirect(url_for(".queue", name=name, _anchor="flags"), 303)


@pages.get("/submissions/<int:number>")
def submission(name: str, number: int) -> ResponseReturnValue:
    assignment, found = find_assignment(name), find_submission(name, number)
    review = review_of(assignment.grades(book()), found, request.values.get("member"))
    return render_template(
        "staff/submission.html",
        assignment=assignment,
        submission=found,
        review=review,
        answers=[(each, answer_fragment(each)) for each in review.answers],
        practice=None if review.counts else practice_of(assignment, found),
        roster=sorted(book().people(), key=str),
        changes=latest_changes(name, review.ids),
    )


@pages.post("/submissions/<int:number>/score")
@if_refused(submission)
def override(name: str, number: int) -> ResponseReturnValue:
    grades = find_assignment(name).grades(book())
    decided = decision()
    marking.mark_answers(grades, field("part"), WHOLE, [field("ticket")], decided)
    anchor = f"problem-{field('part')}"
    return redirect(
        url_for(".submission", name=name, number=number, member=decided.member, _anchor=anchor), 303
    )


@pages.post("/submissions/<int:number>/reply")
@if_refused(submission)
def reply(name: str, number: int) -> ResponseReturnValue:
    asked = request.form.get("request", 0, type=int)
    appeals.answer(book(), find_assignment(name).name, asked, field("reply"), user().id)
    flash("The student can now read your reply.")
    return redirect(url_for(".queue", name=name), 303)


def find_submission(name: str, number: int) -> Submission:
    return book().submission_to(find_assignment(name).name, number) or abort(404)
