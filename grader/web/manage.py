"""Running an assignment: showing it, extensions, an LMS's files, releasing and exporting."""

import os

from flask import Blueprint, flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from grader.errors import GraderError
from grader.gradebook import backlog, extensions, groups, marks, people, release
from grader.gradebook.grades import Grades
from grader.reports.caveats import caveats
from grader.reports.writing import Pages
from grader.web import exporting
from grader.web.context import book, field, find_assignment, if_refused, latest_changes, site, user
from grader.web.transfers import saved_uploads, scratch

pages = Blueprint("manage", __name__, url_prefix="/staff/<name>")
_MOST_TOLD = 6


@pages.get("/manage")
def overview(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    grades = assignment.grades(book())
    return render_template(
        "staff/manage.html",
        assignment=assignment,
        grades=grades,
        visibility=release.visibility(book(), name),
        caveats=list(caveats(grades, assignment.parts)),
        totals=[total for total in grades.totals() if total.handed_in],
        regrouped=groups.moved_since(book(), name),
        grading=backlog.awaiting_grades(book(), name),
        outdated=len(site().service.outdated(book(), assignment)),
        people=extensions.candidates(grades),
        granted=marks.extensions(book(), name),
        changes=latest_changes(name),
    )


@pages.post("/shown")
def show(name: str) -> ResponseReturnValue:
    shown = field("shown") == "yes"
    release.set_shown(book(), find_assignment(name).name, shown, user().id)
    return _done(name, "Students can see the assignment." if shown else "The assignment is hidden.")


@pages.post("/released")
@if_refused(overview)
def release_grades(name: str) -> ResponseReturnValue:
    released = field("released") == "yes"
    if released:
        find_assignment(name).course.sync(name, book())
    release.set_released(book(), find_assignment(name).name, released, user().id)
    return _done(name, "The grades are released." if released else "The grades are withdrawn.")


@pages.post("/extensions")
@if_refused(overview)
def extend(name: str) -> ResponseReturnValue:
    extensions.grant(
        find_assignment(name).grades(book()), field("student"), field("until"), user().id
    )
    return _done(name, "The extension is granted.")


@pages.post("/extensions/cancel")
def cancel_extension(name: str) -> ResponseReturnValue:
    marks.cancel_extension(book(), find_assignment(name).name, field("student"), user().id)
    return _done(name, "The extension is taken back.")


@pages.post("/uploads")
@if_refused(overview)
def upload(name: str) -> ResponseReturnValue:
    told: list[str] = []
    with scratch() as folder:
        paths, layout = saved_uploads(folder), field("layout") or None
        count = site().service.take_in(
            book(), find_assignment(name), paths, user().id, told.append, layout
        )
    for line in told[:_MOST_TOLD]:  # They travel in a cookie.
        flash(line.replace(f"{folder}{os.sep}", "")[:300])
    flash(f"Submissions taken in: {count}.")
    return redirect(url_for("review.grid", name=name), 303)


@pages.post("/regrade")
def regrade(name: str) -> ResponseReturnValue:
    count = site().service.grade_again(book(), find_assignment(name), user().id)
    flash(f"Submissions to be graded again: {count}. Marks given by hand are kept.")
    return redirect(url_for("review.grid", name=name), 303)


@pages.post("/regroup")
def regroup(name: str) -> ResponseReturnValue:
    people.regroup(book(), find_assignment(name).name, user().id)
    site().service.grade_new(book(), find_assignment(name))
    return _done(name, "The assignment now has the roster’s groups.")


@pages.get("/grades.<any(csv, xlsx, json):ending>")
def export(name: str, ending: str) -> ResponseReturnValue:
    return exporting.download(_settled_grades(name), f"{name}.{ending}")


@pages.post("/feedback")
@if_refused(overview)
def feedback(name: str) -> ResponseReturnValue:
    written = Pages(_settled_grades(name)).write_feedback()
    if not written.packed:
        raise GraderError("No submission came from Canvas, Moodle or Brightspace, to take it back.")
    return send_file(written.archive.resolve(), as_attachment=True)


@pages.post("/fill")
@if_refused(overview)
def fill(name: str) -> ResponseReturnValue:
    columns = {name: field("column")}
    return exporting.fill_in(_settled_grades(name), columns, assignment=find_assignment(name))


def _settled_grades(name: str) -> Grades:
    """For grades that leave the site. Pages make do with those of a few seconds ago."""
    assignment = find_assignment(name)
    assignment.course.sync(name, book())
    return assignment.grades(book())


def _done(name: str, note: str) -> ResponseReturnValue:
    flash(note)
    return redirect(url_for(".overview", name=name), 303)
