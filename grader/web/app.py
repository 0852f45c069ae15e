"""Puts the pages together, with the headers and the error pages that all of them share."""

import datetime as dt
import secrets
from pathlib import Path

from flask import Flask, Response, current_app, g, render_template, send_file
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from grader import reports
from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook.book import Submission
from grader.grading.handing_in import receipt
from grader.reports.pages import FILTERS
from grader.settings import is_unzoned
from grader.web import (
    access,
    attempts,
    common,
    manage,
    marking,
    names,
    people,
    review,
    student,
    term,
)
from grader.web.context import Site, site

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STATIC_SECONDS = 600
_PLAIN_WORDS = {
    401: ("Please sign in", ""),
    403: ("Not allowed", ""),
    404: ("Not found", "There is no such page, or it is not yours to see."),
    413: ("Too large", "The form holds too much text or too many files. Nothing was taken."),
    500: ("Something went wrong", "The fault is not yours. The site's log has the reason."),
}


def create_app(served: Site) -> Flask:
    app = Flask("grader.web")
    app.extensions["grader"] = served
    app.config.update(
        SECRET_KEY=secrets.token_bytes(),  # Flask's session carries only the notes after a form.
        SESSION_COOKIE_NAME=f"{served.cookie}-notes",
        SESSION_COOKIE_SAMESITE="Lax",
        SEND_FILE_MAX_AGE_DEFAULT=_STATIC_SECONDS,
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals |= {"site": served, "name_of": names.name_of, "hidden": names.hidden}
    app.jinja_env.filters |= {
        **FILTERS,
        "veiled": names.veiled,
        "when": _when,
        "handed_in": _handed_in,
        "receipt": receipt,
    }
    for module in (access, common, student, review, marking, attempts, manage, term, people):
        app.register_blueprint(module.pages)
    app.add_url_rule("/static/reports.css", "report_style", _report_style)
    app.after_request(_protect)
    app.after_request(names.remember)
    app.teardown_appcontext(_close_book)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(GraderError, _unavailable)
    for template in app.jinja_env.list_templates():  # No first visitor waits for the compiler.
        app.jinja_env.get_template(template)
    return app


def _report_style() -> Response:
    return send_file(Path(reports.__file__).with_name("style.css"))


def _when(time: dt.datetime, assignment: Assignment | None = None, seconds: bool = False) -> str:
    rules = assignment.rules if assignment else site().service.catalogue.course.settings
    local = time.astimezone(rules.zone)
    clock = f"{local:%H:%M:%S}" if seconds else f"{local:%H:%M}"
    shown = f"{local:%a} {local.day} {local:%b %Y}, {clock}"
    if is_unzoned(time):  # It is on a clock that the course has not named.
        return shown
    return f"{shown} UTC" if is_unzoned(local) else f"{shown} {local:%Z}"


def _handed_in(submission: Submission, assignment: Assignment, seconds: bool = False) -> str:
    return _when(
        submission.time_in(assignment.rules.lms_zone) or submission.received_at, assignment, seconds
    )


def _protect(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if "book" in g:  # It was made from the gradebook, so it is personal.
        response.headers["Cache-Control"] = "no-store"
    return response


def _close_book(_: BaseException | None) -> None:
    if "book" in g:
        g.book.close()


def _error_page(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    heading, text = _PLAIN_WORDS.get(status, (error.name, ""))
    return render_template("message.html", heading=heading, text=text or error.description), status


def _unavailable(error: GraderError) -> ResponseReturnValue:
    """What no form expects, such as a full disk. The reason is for the staff alone."""
    current_app.logger.error("%s", error)
    is_staff = "user" in g and g.user.role != "student"
    advice = "Nothing was saved, and the fault is not yours. Please tell your instructor."
    return _error_page(ServiceUnavailable(str(error) if is_staff else advice))
