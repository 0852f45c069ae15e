"""Who is asking, whether they may, and whether a form really came from one of our pages."""

import hmac
from urllib.parse import urlsplit

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.gradebook import links
from grader.web.context import book, site

pages = Blueprint("access", __name__)

# The link's own token is the sign-in of the first two. The style sheets hold nothing of a course.
_OPEN = ("access.welcome", "access.sign_in", "static", "report_style")
_MANAGERS: tuple[links.Role, ...] = ("assistant", "instructor")
# By blueprint. One that is not listed is closed to everybody.
_ROLES: dict[str | None, tuple[links.Role, ...]] = {
    "access": ("student", "marker", *_MANAGERS),
    "common": ("student", "marker", *_MANAGERS),
    "student": ("student",),
    "review": ("marker", *_MANAGERS),
    "marking": ("marker", *_MANAGERS),
    "attempts": _MANAGERS,
    "manage": _MANAGERS,
    "term": _MANAGERS,
    "people": ("instructor",),
}
_STALE_FORM = "This form did not come from this site, or is from an older sign-in. Open it again."


@pages.before_app_request
def guard() -> None:
    posting = request.method == "POST"
    if posting and _is_cross_site():
        abort(403, _STALE_FORM)
    if request.endpoint in _OPEN:
        return
    if (user := links.signed_in(book(), _session())) is None:
        abort(401, "Open the personal link that your instructor sent you.")
    g.user = user
    g.csrf = hmac.new(_session().encode(), b"form", "sha256").hexdigest()
    if request.routing_exception is None and not may_use(request.blueprint):
        abort(403, f"This page is not for {user.role}s.")
    if posting and not hmac.compare_digest(request.form.get("csrf", "").encode(), g.csrf.encode()):
        abort(403, _STALE_FORM)


@pages.app_template_global()
def may_use(blueprint: str | None) -> bool:
    return "user" in g and g.user.role in _ROLES.get(blueprint, ())


@pages.get("/in/<token>")
def welcome(token: str) -> ResponseReturnValue:
    """It asks first. Otherwise a page could sign its visitor in as someone else, unnoticed."""
    user = _holder(token)
    if links.signed_in(book(), _session()) == user:
        return redirect(url_for("common.home"))
    person = book().person(user.id) if user.role == "student" else None
    return render_template("welcome.html", who=person or user.id, role=user.role)


@pages.post("/in/<token>")
def sign_in(token: str) -> ResponseReturnValue:
    with book().writing():  # So that a link cannot be revoked between these two steps.
        session = links.sign_in(book(), _holder(token))
    address = urlsplit(site().address)
    response = redirect(url_for("common.home"), 303)
    response.set_cookie(
        site().cookie,
        session,
        max_age=links.SESSION_SECONDS,
        path=address.path or "/",
        secure=address.scheme == "https",
        httponly=True,
        samesite="Lax",
    )
    return response


@pages.post("/out")
def sign_out() -> ResponseReturnValue:
    links.sign_out(book(), _session())
    return redirect(url_for("common.home"), 303)


def _session() -> str:
    return request.cookies.get(site().cookie, "")


def _holder(token: str) -> links.User:
    ended = "This link does not work. It may have been replaced: ask your instructor for a new one."
    return links.holder(book(), token) or abort(401, ended)


def _is_cross_site() -> bool:
    """Browsers send Sec-Fetch-Site over HTTPS and on loopback, and Origin everywhere."""
    if relation := request.headers.get("Sec-Fetch-Site"):
        return relation not in ("same-origin", "none")
    origin = request.headers.get("Origin")
    ours = (request.host, urlsplit(site().address).netloc)
    return origin is not None and origin.partition("://")[2] not in ours
