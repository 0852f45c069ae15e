"""The staff's views of an assignment: the grid, the report, the queue and each submission."""

import datetime as dt
import math
import statistics

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.courses import open_course
from grader.gradebook import appeals, backlog, flags, marking, release
from grader.gradebook.book import Submission
from grader.gradebook.marks import WHOLE
from grader.reports.classwide import class_fragment, class_report
from grader.reports.similar import similarity_fragment, similarity_report
from grader.web.context import book, field, find_assignment, or_else, site, user
from grader.web.marking import answer_fragment, decision
from grader.web.student import practice_of

pages = Blueprint("review", __name__, url_prefix="/staff/<name>")
_CELLS_A_PAGE = 4000


@pages.get("")
def grid(name: str) -> ResponseReturnValue:
    this = find_assignment(name)
    grades = this.grades(book())
    every = list(grades)
    scores = [grade.score for grade in every if grade.score is not None]
    sought = request.args.get("q", "").strip().casefold()
    rows = [each for each in every if sought in f"{each.name} {each.student}".casefold()]
    rows.sort(key=lambda grade: (grade.name or grade.student).casefold())
    if request.args.get("sort") == "total":
        rows.sort(key=lambda grade: -1 if grade.score is None else grade.score)
    size = max(25, _CELLS_A_PAGE // (len(grades.parts) + 6))
    last = max(1, math.ceil(len(rows) / size))
    page = min(max(request.args.get("page", 1, type=int), 1), last)
    return render_template(
        "staff/grid.html",
        assignment=this,
        grades=grades,
        rows=rows[(page - 1) * size : page * size],
        page=page,
        last=last,
        students=len(every),
        handed_in=sum(grade.submission is not None for grade in every),
        mean=statistics.fmean(scores) if scores else None,
        to_mark=sum(len(grade.to_review) for grade in every),
        grading=backlog.awaiting_grades(book(), name),
        visibility=release.visibility(book(), name),
    )


@pages.get("/report")
def report(name: str) -> ResponseReturnValue:
    this = find_assignment(name)
    adoptable = open_course(site().service.root).has_problem_folders
    body = class_fragment(class_report(this.grades(book())), adoptable=adoptable)
    return render_template("staff/report.html", assignment=this, tab="Report", body=body)


@pages.get("/similarity")
def similarity(name: str) -> ResponseReturnValue:
    this = find_assignment(name)
    body = similarity_fragment(similarity_report(this.grades(book()), this.boilerplate))
    return render_template("staff/report.html", assignment=this, tab="Similar", body=body)


@pages.get("/queue")
def queue(name: str) -> ResponseReturnValue:
    this = find_assignment(name)
    grading = backlog.awaiting_grades(book(), name)
    return render_template(
        "staff/queue.html",
        assignment=this,
        queue=marking.queue(this.grades(book()), grading),
        grading=grading,
        outdated=len(site().service.outdated(book(), this)),
    )


@pages.post("/flags")
@or_else(queue)
def dismiss(name: str) -> ResponseReturnValue:
    found = _submission(name, request.form.get("number", 0, type=int))
    grade = find_assignment(name).grades(book()).of(found.student)
    if grade.submission == found:
        flags.dismiss(book(), name, grade, request.form.getlist("flag"), user().id)
    return redirect(url_for(".queue", name=name, _anchor="flags"), 303)


@pages.get("/submissions/<int:number>")
def submission(name: str, number: int) -> ResponseReturnValue:
    this, found = find_assignment(name), _submission(name, number)
    grades = this.grades(book())
    grade = grades.of(found.student)
    counts = grade.submission == found
    answers = filter(None, (marking.answer_of(grades, grade, p.id, WHOLE) for p in grades.parts))
    changes = (row for row in book().history(name) if row[2] in (grade.student, *grade.aliases))
    return render_template(
        "staff/submission.html",
        assignment=this,
        submission=found,
        grade=grade,
        counts=counts,
        answers=[(each, answer_fragment(each)) for each in answers] if counts else [],
        practice=None if counts else practice_of(this, found),
        attempts=book().attempts(name, found.student),
        requests=appeals.appeals(book(), name, found.student),
        changes=[(dt.datetime.fromisoformat(at), who, what) for at, who, _, what in changes],
    )


@pages.post("/submissions/<int:number>/score")
@or_else(submission)
def override(name: str, number: int) -> ResponseReturnValue:
    grades = find_assignment(name).grades(book())
    marking.mark_answers(grades, field("part"), WHOLE, [field("ticket")], decision())
    anchor = f"problem-{field('part')}"
    return redirect(url_for(".submission", name=name, number=number, _anchor=anchor), 303)


@pages.post("/submissions/<int:number>/reply")
@or_else(submission)
def reply(name: str, number: int) -> ResponseReturnValue:
    asked = request.form.get("request", 0, type=int)
    appeals.answer(book(), find_assignment(name).name, asked, field("reply"), user().id)
    flash("The student can now read your reply.")
    return redirect(url_for(".queue", name=name), 303)


def _submission(name: str, number: int) -> Submission:
    return book().submission_to(find_assignment(name).name, number) or abort(404)
