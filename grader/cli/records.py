"""Commands that read or amend the gradebook."""

import functools
from pathlib import Path

import click

from grader.cli import options, reports


@click.command()
@click.argument("assignment", required=False)
@click.option("--output", "-o", type=options.OUTPUT, required=True, help=".csv, .xlsx or .json")
@click.option("--into", type=options.EXISTING_FILE, help="Fill in a copy of this LMS gradebook.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="TITLE",
    help="The column to fill in, where its title does not tell. For the term: ASSIGNMENT=TITLE.",
)
@click.option("--so-far", is_flag=True, help="Also fill in scores with answers still to be marked.")
@click.option("--no-feedback", is_flag=True, help="Write no feedback pages.")
@options.gradebook
def export(
    assignment: str | None,
    output: Path,
    into: Path | None,
    columns: tuple[str, ...],
    so_far: bool,
    no_feedback: bool,
    gradebook: Path | None,
) -> None:
    """Write an assignment's grades or the term's, or fill them into your LMS's gradebook.

    With an ASSIGNMENT, it also writes the feedback pages.
    """
    from grader.grading.records import present_parts, term_of
    from grader.reports import export as exporting
    from grader.reports.scores import keep_current
    from grader.reports.writing import Pages

    if columns and not into:
        raise click.UsageError("--column names a column of the file after --into. Add that file.")
    course = options.course()
    request = exporting.Request(output, into, _by_assignment(columns, assignment), so_far)
    grades = options.open_grades(assignment, gradebook) if assignment else None
    source = grades or term_of(course, options.open_book(course.root, gradebook), to_export=True)
    told = exporting.export(source, functools.partial(present_parts, course.root), request)
    options.tell(*told.filled, *told.left, *told.unmatched, *told.caveats)
    options.tell(f"Wrote {options.shown(output)}")
    if grades:
        options.tell(*keep_current(grades))
    if grades and not no_feedback and not grades.book.read_only:
        reports.write_feedback(pages := Pages(grades))
        options.tell(*pages.notices())
    if told.unmatched:
        raise SystemExit(1)


def _by_assignment(columns: tuple[str, ...], assignment: str | None) -> dict[str, str]:
    if assignment:
        if len(columns) > 1:
            raise click.UsageError("One assignment goes into one --column.")
        return {assignment: columns[0]} if columns else {}
    pairs = [column.partition("=") for column in columns]
    if not all(name and title for name, _, title in pairs):
        raise click.UsageError("Say whose column it is, as in --column 'week1=Homework 1'.")
    return {name.strip(): title for name, _, title in pairs}


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option(
    "--runs", is_flag=True, help="Also list each submission, and each time it was judged."
)
@options.gradebook
def show(assignment: str, student: str, runs: bool, gradebook: Path | None) -> None:
    """Print one student's feedback and written answers."""
    from grader.feedback.model import Reader
    from grader.feedback.text import printable, problem_text
    from grader.grading.records import find_grade
    from grader.reports.feedback import graded_problem
    from grader.results import points

    grades = options.open_grades(assignment, gradebook)
    grade = find_grade(grades, student)
    for each in grade.problems.values():
        lines = [problem_text(graded_problem(each, Reader.STAFF))]
        checks = each.result.checks if each.result else ()
        lines += [f"  {check.name}: {check.written}" for check in checks if check.written]
        lines += [f"  {m.marker} gave {points(m.score)}. {m.comment}" for m in each.marks.values()]
        click.echo(printable("\n".join(lines)))
    total = grade.error or f"{points(grade.score)} of {points(grade.max_score)}"
    click.echo(printable("; ".join([f"{grade.student}: {total}", *map(str, grade.flags)])))
    for attempt in grades.book.attempts(assignment, grade.student) if runs else ():
        counts = ", which counts" if attempt == grade.submission else ""
        received = f"{attempt.received_at:%Y-%m-%d %H:%M} UTC"
        click.echo(printable(f"{attempt.origin or attempt.filename}, stored {received}{counts}"))
        for at, versions, parts in grades.book.runs(attempt.id):
            click.echo(
                f"  {at[:16].replace('T', ' ')}  judged {parts or 'nothing'}\n    {versions}"
            )


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.argument("problem")
@click.argument("score", type=float, required=False)
@click.option("--check", default="", help="Mark this one check, such as a written answer.")
@click.option("--comment", "-m", help="The student reads this.")
@click.option("--apart", is_flag=True, help="Mark this member alone, and not their group.")
@click.option("--clear", is_flag=True, help="Drop the earlier score and comment.")
@options.gradebook
def mark(
    assignment: str,
    student: str,
    problem: str,
    score: float | None,
    check: str,
    comment: str | None,
    apart: bool,
    clear: bool,
    gradebook: Path | None,
) -> None:
    """Give a score or a comment by hand. Whichever you leave out stays as it was."""
    from grader.gradebook.marks import Place, marks_of, set_mark
    from grader.grading.records import find_grade
    from grader.results import points

    if score is None and comment is None and not clear:
        raise click.UsageError("Give a SCORE, a --comment or --clear.")
    grades = options.open_grades(assignment, gradebook)
    student = find_grade(grades, student).student
    with grades.book.writing():
        if old := marks_of(grades.book, assignment, student).get((problem, check)):
            apart = apart or old.apart
        if old and not clear:
            score = old.score if score is None else score
            comment = old.comment if comment is None else comment
        place = Place(assignment, student, problem, check)
        set_mark(grades.book, place, score, comment or "", options.user(), apart=apart)
    grades = options.open_grades(assignment, gradebook)  # nbgrader's gradebook gets the mark too.
    total = f"{points(grades.of(student).score)} of {points(grades.max_score)}"
    options.tell(f"{student} now has {total}")
    if (group := grades.of(student).group) and not apart:
        options.tell(f"The mark is for all of {group}. With --apart, it is for one member.")


@click.command()
@click.argument("assignment")
@click.argument("student")
@options.gradebook
def forget(assignment: str, student: str, gradebook: Path | None) -> None:
    """Take a submission, such as a trial run, off the grade list."""
    from grader.gradebook import attempts
    from grader.grading.records import find_grade

    grades = options.open_grades(assignment, gradebook)
    student = find_grade(grades, student).student
    attempts.forget(grades.book, assignment, student, options.user())
    click.echo(f"{student} is no longer graded for {assignment}. The submission stays stored.")


@click.command()
@click.argument("assignment", required=False)
@options.gradebook
def log(assignment: str | None, gradebook: Path | None) -> None:
    """List who changed an assignment's attempts and scores, or else the roster and the links."""
    if assignment:
        book = options.open_grades(assignment, gradebook).book
    else:
        book = options.open_book(options.course_root(), gradebook)
    options.tell(*("  ".join(change) for change in book.history(assignment or "")))
