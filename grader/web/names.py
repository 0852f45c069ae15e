"""Hides whose work it is from a marker who wishes it. A cookie remembers the choice."""

import re

from flask import Response, request
from markupsafe import Markup, escape

from grader.gradebook.grades import Grade
from grader.notes import Note, anonymous
from grader.web.context import site

# A variant's cell says whose numbers they are, in quotes.
_DRAWN_FOR = re.compile(r"(?<=drawn for )(&#34;|&quot;|&#39;|&#x27;)[^\n<]*\1")


def remember(response: Response) -> Response:
    if request.args.get("names") in ("hide", "show"):
        response.set_cookie(f"{site().cookie}-names", request.args["names"], samesite="Lax")
    return response


def hidden() -> bool:
    """Whether this marker has chosen not to see whose work it is."""
    return request.args.get("names", request.cookies.get(f"{site().cookie}-names")) == "hide"


def name_of(grade: Grade) -> str:
    if hidden():
        return f"Submission {grade.submission.id}" if grade.submission else "A student"
    return grade.group or grade.name or grade.student


def veiled(text: object) -> Markup:
    if hidden() and isinstance(text, Note):
        return escape(anonymous(text))
    return Markup(_DRAWN_FOR.sub("…", escape(text))) if hidden() else escape(text)
