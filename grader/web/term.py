"""The term: every student by every assignment."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from grader.gradebook.term import Term
from grader.grading.records import term_of
from grader.reports.export import term_caveats
from grader.reports.grid import page_of
from grader.web import exporting
from grader.web.context import asked_view, book, field, if_refused, site

pages = Blueprint("term", __name__, url_prefix="/term")


@pages.get("")
def table() -> ResponseReturnValue:
    term = term_of(site().service.catalogue.course, book())
    page = page_of(term.everybody(), len(term.assignments), asked_view())
    return render_template("staff/term.html", term=term, page=page)


@pages.get("/exports")
def exports() -> ResponseReturnValue:
    catalogue = site().service.catalogue
    term = term_of(catalogue.course, book())
    parts = {name: assignment.parts for name, assignment in catalogue.assignments.items()}
    caveats = term_caveats(term, lambda name: parts.get(name, ()))
    return render_template("staff/term_exports.html", term=term, caveats=caveats)


@pages.get("/grades.<any(csv, xlsx, json):ending>")
@if_refused(lambda ending: exports())
def export(ending: str) -> ResponseReturnValue:
    return exporting.download(_synced_term(), f"term.{ending}")


@pages.post("/fill")
@if_refused(exports)
def fill() -> ResponseReturnValue:
    term = _synced_term()
    columns = {each.assignment: field(f"column {each.assignment}") for each in term.assignments}
    return exporting.fill_in(term, columns)


def _synced_term() -> Term:
    return term_of(site().service.catalogue.course, book(), to_export=True)
