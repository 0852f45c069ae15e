"""What every page works with: the site, the request's gradebook, and the form that was sent."""

import dataclasses
import datetime as dt
import functools
import hashlib
from collections.abc import Callable, Collection
from pathlib import PureWindowsPath
from typing import ParamSpec

from flask import abort, current_app, g, make_response, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from grader.courses.protocol import Assignment
from grader.errors import GraderError
from grader.gradebook import release
from grader.gradebook.book import Gradebook
from grader.gradebook.database import Unusable
from grader.gradebook.links import User
from grader.gradebook.marking import Opened
from grader.gradebook.marks import Conflict
from grader.grading.handing_in import Closed, LateUpload
from grader.grading.service import Service
from grader.reports.grid import View
from grader.web.pace import Pace, TooSoon
from grader.web.recent import Recent

Arguments = ParamSpec("Arguments")
_STATUSES: dict[type, int] = {Closed: 403, Conflict: 409, LateUpload: 409, TooSoon: 429}
_SHOWN_CHANGES = 100
_LONGEST_FILENAME = 200  # Bytes.


@dataclasses.dataclass(frozen=True)
class Site:
    service: Service
    address: str  # As people reach it, which may be through a proxy.
    pace: Pace = dataclasses.field(default_factory=Pace)
    # So that markers who work at once are given different answers.
    opened: Recent[Opened] = dataclasses.field(default_factory=Recent)
    # So that the page of new links can be reloaded. Only their digests are stored.
    new_links: Recent[list[list[str]]] = dataclasses.field(default_factory=Recent)

    @functools.cached_property
    def cookie(self) -> str:
        """Browsers share a host's cookies among its ports, so each course has a name of its own."""
        return f"grader-{hashlib.sha256(bytes(self.service.path.resolve())).hexdigest()[:8]}"


def site() -> Site:
    found: Site = current_app.extensions["grader"]
    return found


def book() -> Gradebook:
    if "book" not in g:
        g.book = Gradebook(site().service.path, durable=True)
    opened: Gradebook = g.book
    return opened


def user() -> User:
    signed_in: User = g.user
    return signed_in


def may_see(name: str) -> bool:
    return user().role != "student" or release.visibility(book(), name).shown


def find_assignment(name: str) -> Assignment:
    found = site().service.catalogue.assignments.get(name)
    return found if found and may_see(name) else abort(404)


def latest_changes(
    assignment: str, students: Collection[str] | None = None
) -> list[tuple[dt.datetime, str, str, str]]:
    """When, who, which student and what, from the last back."""
    every = (row for row in book().history(assignment) if students is None or row[2] in students)
    latest = list(every)[-_SHOWN_CHANGES:]
    return [
        (dt.datetime.fromisoformat(at), who, whom, what) for at, who, whom, what in latest[::-1]
    ]


def field(name: str) -> str:
    return request.form.get(name, "").replace("\r\n", "\n").strip()


def asked_view() -> View:
    return View(
        search=request.args.get("q", ""),
        by_total=request.args.get("sort") == "total",
        page=request.args.get("page", 1, type=int),
    )


def uploads() -> list[tuple[str, FileStorage]]:
    """Each with a name that is safe to give to a file."""
    sent = [file for file in request.files.getlist("files") if file.filename]
    named = [(PureWindowsPath(file.filename or "").name, file) for file in sent]
    if not named:
        raise GraderError("Choose a file first.")
    for name, _ in named:
        if name in ("", "..") or "\0" in name or len(name.encode()) > _LONGEST_FILENAME:
            raise GraderError(f"Give {name[:40]!r} a plain name of at most 200 letters.")
    return named


def if_refused(
    page: Callable[Arguments, ResponseReturnValue],
) -> Callable[[Callable[Arguments, ResponseReturnValue]], Callable[Arguments, ResponseReturnValue]]:
    """If the action is refused, `page` is shown again with the reason and all that was typed."""

    def decorate(
        action: Callable[Arguments, ResponseReturnValue],
    ) -> Callable[Arguments, ResponseReturnValue]:
        @functools.wraps(action)
        def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> ResponseReturnValue:
            try:
                return action(*args, **kwargs)
            except Unusable:
                raise
            except GraderError as error:
                g.refusal = error
                response = make_response(page(*args, **kwargs), _STATUSES.get(type(error), 422))
                if isinstance(error, TooSoon):
                    response.retry_after = error.seconds
                return response

        return guarded

    return decorate
