"""Marks one problem, or one check of it, across the class: a group of alike answers at a time."""

import unicodedata

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from grader.errors import GraderError
from grader.feedback.model import Reader
from grader.gradebook import marking
from grader.gradebook.marking import Answer, Decision, Opened
from grader.gradebook.marks import WHOLE
from grader.reports.feedback import graded_problem
from grader.reports.pages import problem_fragment
from grader.web.context import book, field, find_assignment, if_refused, site, user

pages = Blueprint("marking", __name__, url_prefix="/staff/<name>/mark")


@pages.get("")
def sheet(name: str) -> ResponseReturnValue:
    assignment = find_assignment(name)
    grades = assignment.grades(book())
    parts = {part.id: part for part in grades.parts}
    part = parts.get(request.args.get("part", "")) or abort(404)
    grouped = "apart" not in request.args
    found = marking.sheet(grades, part.id, request.args.get("check"), grouped=grouped)
    at = request.args.get("at", type=int)
    with site().opened.lock:
        others = [each for session, each in site().opened.by_session().items() if session != g.csrf]
        index = found.position(at, others, onward=at is None or "onward" in request.args)
        site().opened.keep(g.csrf, Opened(user().id, found.places(index)))
    return render_template(
        "staff/mark.html",
        assignment=assignment,
        part=part,
        sheet=found,
        index=index,
        other_marker=found.opened_by(index, others),
        # Work that was handed in after the page was opened must not get a mark unseen.
        ticked={ticket.partition(":")[0] for ticket in request.form.getlist("ticket")},
        feedback=answer_fragment(found.groups[index][0]) if found.groups else "",
    )


@pages.post("")
@if_refused(sheet)
def save(name: str) -> ResponseReturnValue:
    part, check = request.args.get("part", ""), request.args.get("check", WHOLE)
    grades = find_assignment(name).grades(book())
    marking.mark_answers(grades, part, check, request.form.getlist("ticket"), decision())
    at, onward, apart = field("next"), field("onward") or None, request.args.get("apart")
    then = url_for(".sheet", name=name, part=part, check=check, at=at, onward=onward, apart=apart)
    return redirect(then, 303)


def decision() -> Decision:
    """What the form holds."""
    typed = unicodedata.normalize("NFKC", field("score")).replace(",", ".")
    try:
        score = float(typed) if typed else None
    except ValueError:
        raise GraderError("Write the score as a number, such as 1.5.") from None
    met = tuple(line.replace("\r\n", "\n") for line in request.form.getlist("met"))
    return Decision(user().id, score, field("comment"), met, field("member") or None)


def answer_fragment(answer: Answer) -> Markup:
    return problem_fragment(graded_problem(answer.problem, Reader.STAFF))
