"""The instructor's page for the roster and for everybody's links."""

from collections.abc import Sequence
from typing import get_args

from flask import Blueprint, abort, flash, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from grader.errors import GraderError
from grader.gradebook import access, links, people
from grader.gradebook.links import User
from grader.gradebook.marks import Conflict
from grader.lms.tables import write_table
from grader.notes.wording import counted, listing
from grader.web import recent
from grader.web.context import book, field, if_refused, latest_changes, site, user
from grader.web.transfers import data_address, saved_uploads, scratch

pages = Blueprint("people", __name__, url_prefix="/people")


@pages.get("")
def everybody() -> ResponseReturnValue:
    holders = links.holders(book())
    return render_template(
        "staff/people.html",
        students=sorted(book().people(), key=lambda person: str(person).casefold()),
        linked={each.id for each in holders if each.role == "student"},
        unlinked=len(access.without_links(book())),
        staff=[each for each in holders if each.role != "student"],
        owner=links.OWNER,
        changes=latest_changes(""),
    )


@pages.post("/roster")
@if_refused(everybody)
def roster() -> ResponseReturnValue:
    with scratch() as folder:
        roster = saved_uploads(folder)[0]
        _require_consent(people.preview_roster(book(), roster))
        settings = site().service.catalogue.course.settings
        change = people.replace_roster(book(), settings, roster, user().id)
    flash(
        f"Students on the roster: {len(book().people())}. Added: {len(change.added)}. "
        f"Taken off: {len(change.leaving)}."
    )
    return redirect(url_for(".everybody"), 303)


@pages.post("/links")
@if_refused(everybody)
def missing_links() -> ResponseReturnValue:
    if not (users := access.without_links(book())):
        raise GraderError("Everybody on the roster has a link. A link is shown only once.")
    return _new_links(users)


@pages.post("/link")
@if_refused(everybody)
def one_link() -> ResponseReturnValue:
    return _new_links([_named()])


@pages.post("/staff")
@if_refused(everybody)
def add_staff() -> ResponseReturnValue:
    named = _named()
    for holder in links.holders(book()):
        if holder.role != "student" and holder.id.casefold() == named.id.casefold():
            raise GraderError(
                f"{holder.id} already has a link, as {holder.role}. "
                "For another person, choose another name."
            )
    return _new_links([named])


@pages.get("/links")
def new_links() -> ResponseReturnValue:
    if (rows := site().new_links.by_session().get(g.csrf)) is None:
        return redirect(url_for(".everybody"))
    with scratch() as folder:
        write_table(path := folder / "links.csv", access.HEADER, rows)
        address = data_address(path)
    return render_template("staff/links.html", rows=rows, address=address, minutes=recent.MINUTES)


@pages.post("/revoke")
@if_refused(everybody)
def revoke() -> ResponseReturnValue:
    access.revoke(book(), named := _named(), user().id)
    flash(f"The link of {named.id} no longer works, and they are signed out.")
    return redirect(url_for(".everybody"), 303)


def _require_consent(change: people.RosterChange) -> None:
    """The box that is ticked holds the number of students whose leaving was shown."""
    if change.leaving and field("leaving") != str(len(change.leaving)):
        g.leaving = len(change.leaving)
        raise Conflict(
            f"Nothing has changed yet. This file would take {counted(g.leaving, 'student')} off "
            f"the roster, and end {counted(len(change.links_ending), 'link')}: "
            f"{listing(map(str, change.leaving))}. "
            "If that is meant, choose it again and tick the box."
        )


def _named() -> User:
    role = next((role for role in get_args(links.Role) if role == field("role")), None)
    named = User(role or abort(400), field("id"))
    if named == user():
        raise GraderError("That is your own link. Change it with `grader links`.")
    return named


def _new_links(users: Sequence[User]) -> ResponseReturnValue:
    for replaced in set(users).intersection(links.holders(book())):
        flash(f"The earlier link of {replaced.id} no longer works, and they are signed out.")
    site().new_links.keep(g.csrf, access.make_links(book(), users, site().address, user().id))
    return redirect(url_for(".new_links"), 303)
