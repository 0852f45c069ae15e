"""Running an assignment: showing it, extensions, an LMS's files, releasing and exporting."""

import datetime as dt
import io
from pathlib import Path

from flask import Blueprint, flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from grader.errors import GraderError
from grader.gradebook import backlog, extensions, marks, release
from grader.gradebook.grades import Grades
from grader.grading.records import present_parts
from grader.reports import export as exporting
from grader.reports.caveats import caveats
from grader.reports.writing import Pages
from grader.web.context import book, field, find_assignment, if_refused, site, user
from grader.web.transfers import data_address, saved_uploads, scratch

pages = Blueprint("manage", __name__, url_prefix="/staff/<name>")
_SHOWN_CHANGES = 100


@pages.get("/manage")
def overview(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    grades = assignment.grades(book())
    changes = reversed(book().history(name)[-_SHOWN_CHANGES:])
    return render_template(
        "staff/manage.html",
        assignment=assignment,
        grades=grades,
        visibility=release.visibility(book(), name),
        caveats=caveats(grades, assignment.parts),
        grading=backlog.awaiting_grades(book(), name),
        outdated=len(site().service.outdated(book(), assignment)),
        people=extensions.candidates(grades),
        granted=marks.extensions(book(), name),
        changes=[(dt.datetime.fromisoformat(at), *rest) for at, *rest in changes],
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
    with scratch() as folder:
        count = site().service.take_in(
            book(), find_assignment(name), saved_uploads(folder), user().id
        )
    flash(f"Submissions taken in: {count}.")
    return redirect(url_for("review.grid", name=name), 303)


@pages.post("/regrade")
def regrade(name: str) -> ResponseReturnValue:
    count = site().service.grade_again(book(), find_assignment(name), user().id)
    flash(f"Submissions to be graded again: {count}. Marks given by hand are kept.")
    return redirect(url_for("review.grid", name=name), 303)


@pages.get("/grades.<any(csv, xlsx, json):ending>")
def export(name: str, ending: str) -> ResponseReturnValue:
    with scratch() as folder:
        path = folder / f"grades.{ending}"
        _export(name, path)
        content = io.BytesIO(path.read_bytes())
    return send_file(content, as_attachment=True, download_name=f"{name}.{ending}")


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
    with scratch() as folder:
        into = saved_uploads(folder)[0]
        output = into.with_stem(f"{into.stem}-filled")
        exported = _export(name, output, into=into, column=field("column") or None)
        return render_template(
            "staff/filled.html",
            assignment=find_assignment(name),
            filled=exported.filled,
            caveats=exported.caveats,
            filename=output.name,
            address=data_address(output),
        )


def _export(
    name: str, output: Path, into: Path | None = None, column: str | None = None
) -> exporting.Exported:
    grades = _settled_grades(name)
    present = present_parts(site().service.root, name)
    return exporting.export(grades, present, output, into=into, column=column)


def _settled_grades(name: str) -> Grades:
    """For grades that leave the site. Pages make do with those of a few seconds ago."""
    assignment = find_assignment(name)
    assignment.course.sync(name, book())
    return assignment.grades(book())


def _done(name: str, note: str) -> ResponseReturnValue:
    flash(note)
    return redirect(url_for(".overview", name=name), 303)
