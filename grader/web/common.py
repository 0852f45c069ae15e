"""Pages for students and staff alike. A student reaches only their own work through them."""

import io
from concurrent.futures import wait
from pathlib import PurePosixPath

from flask import Blueprint, abort, current_app, render_template, request, send_file
from flask.typing import ResponseReturnValue

from grader.gradebook import release
from grader.gradebook.book import Submission
from grader.grading.handing_in import own_term
from grader.web.context import book, find_assignment, may_see, site, user
from grader.web.notebook import shown_cells
from grader.web.student import own_requests, own_submission, own_work

pages = Blueprint("common", __name__)
_PATIENCE = 0.1  # Seconds. A class that downloads at once must not take up every thread.


@pages.get("/")
def home() -> ResponseReturnValue:
    assignments = [
        each for each in site().service.catalogue.assignments.values() if may_see(each.name)
    ]
    if user().role == "student":
        works = [own_work(each) for each in assignments]
        replies = [any(each.is_new_reply for each in own_requests(own)) for own in works]
        return render_template(
            "student/home.html",
            rows=zip(assignments, works, replies, strict=True),
            term=own_term(works, site().service.catalogue.course.settings.term),
        )
    overview = [
        (each, each.grades(book()), release.visibility(book(), each.name)) for each in assignments
    ]
    return render_template("staff/home.html", rows=overview, enrolled=len(book().people()))


@pages.get("/a/<name>/handout")
def handout(name: str) -> ResponseReturnValue:
    is_student = user().role == "student"
    student = own_work(find_assignment(name)).student if is_student else None
    making = site().service.handouts.request(find_assignment(name), student)
    if not wait([making], _PATIENCE).done:
        text = "Your download starts by itself in a moment. You can then go back."
        page = render_template("message.html", heading="Preparing the notebook", text=text)
        return page, 202, {"Refresh": "1"}
    if error := making.exception():
        current_app.logger.error("The notebook for %s cannot be made: %s", name, error)
        # The reason can quote a solution.
        reason = "Please tell your instructor." if is_student else str(error)
        abort(503, f"The notebook cannot be made. {reason}")
    return send_file(making.result(), "application/octet-stream", as_attachment=True)


@pages.get("/a/<name>/data")
def data(name: str) -> ResponseReturnValue:
    if not (assignment := find_assignment(name)).data_archive_name:
        abort(404)
    return send_file(site().service.handouts.data(assignment), as_attachment=True)


@pages.get("/a/<name>/submissions/<int:number>/notebook")
def notebook(name: str, number: int) -> ResponseReturnValue:
    found = _readable(name, number)
    cells = shown_cells(found.filename, book().blob(found.content), find_assignment(name).limits)
    return render_template(
        "notebook.html", assignment=find_assignment(name), submission=found, cells=cells
    )


@pages.get("/a/<name>/submissions/<int:number>/file")
def file(name: str, number: int) -> ResponseReturnValue:
    found = _readable(name, number)
    path = request.args.get("path", found.filename)
    digest = (found.files | {found.filename: found.content}).get(path) or abort(404)
    filename = "".join(filter(str.isprintable, PurePosixPath(path).name)) or "submission"
    return send_file(
        io.BytesIO(book().blob(digest)),
        mimetype="application/octet-stream",
        as_attachment=True,
        download_name=filename,
    )


def _readable(name: str, number: int) -> Submission:
    if user().role == "student":
        return own_submission(own_work(find_assignment(name)), number)
    return book().submission_to(find_assignment(name).name, number) or abort(404)
