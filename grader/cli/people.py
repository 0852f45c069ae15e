"""Commands that say who is in the class, whose work is whose, and which attempt counts."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options

if TYPE_CHECKING:
    from grader.gradebook.grades import Grades


@click.command()
@click.argument("file", type=options.EXISTING_FILE, required=False)
@click.option("--yes", is_flag=True, help="Go ahead even if students lose their links.")
@options.gradebook
def roster(file: Path | None, yes: bool, gradebook: Path | None) -> None:
    """List the class, or replace it with the people in FILE."""
    from grader.errors import GraderError
    from grader.gradebook import people
    from grader.notes.wording import listing

    course = options.course()
    book = options.open_book(course.root, gradebook)
    options.keep_tables_current(course.root, book)
    people.follow_roster(book, course.root, course.settings)
    if file is None:
        for person in book.people():
            others = [f"{each.source} {each.id}" for each in person.linked]
            facts = [*person.aliases, person.email, *others, person.group]
            options.tell("  ".join([str(person), *filter(None, facts)]))
        return
    if not yes and (ending := people.preview_roster(book, file).links_ending):
        raise GraderError(
            f"{file} leaves out {listing(map(str, ending))}, whose links to the site would stop "
            "working. Add --yes if that is meant."
        )
    change = people.replace_roster(book, course.settings, file, options.user())
    options.tell(f"Added {len(change.added)} to the roster, and took {len(change.leaving)} off it.")


@click.command()
@click.argument("assignment")
@click.argument("student", required=False)
@click.argument("person", required=False)
@click.option("--nobody", is_flag=True, help="The work is nobody's on the roster.")
@options.gradebook
def settle(
    assignment: str, student: str | None, person: str | None, nobody: bool, gradebook: Path | None
) -> None:
    """Say which PERSON a submission belongs to, or list those that are in doubt."""
    from grader.gradebook import people
    from grader.grading.records import find_person, find_student

    grades = options.open_grades(assignment, gradebook)
    book = grades.book
    if student is None:
        doubts = people.unsettled(book, assignment)
        for each in doubts:
            candidates = " or ".join(map(str, each.candidates))
            whose = f"could be {candidates}" if candidates else "is not on the roster"
            options.tell(f"{each.student}: {each.sender} {whose}")
        how = f"Settle one with `grader settle {assignment} STUDENT PERSON`, or with --nobody."
        options.tell(how if doubts else "Nothing is in doubt.")
        return
    if nobody == bool(person):
        raise click.UsageError("Give either the PERSON on the roster, or --nobody.")
    student = find_student(grades, student)
    owner = find_person(book, person) if person else None
    people.settle(book, assignment, student, owner.id if owner else None, options.user())
    options.tell(f"The work of {student} is now {f'{owner}' if owner else 'nobody'}'s.")


@click.command()
@click.argument("assignment")
@options.gradebook
def regroup(assignment: str, gradebook: Path | None) -> None:
    """Give an assignment the groups that the roster has now."""
    from grader.gradebook import people

    people.regroup(options.open_grades(assignment, gradebook).book, assignment, options.user())
    options.tell(
        f"{assignment} has the roster's groups. `grader log {assignment}` lists the moves."
    )


@click.command()
@click.argument("assignment")
@click.argument("student")
@click.option("--choose", type=int, metavar="N", help="Make this attempt count.")
@click.option("--by-rule", is_flag=True, help="Take back an earlier --choose.")
@click.option("--remove", type=int, metavar="N", help="This attempt is a stray, and never counts.")
@click.option("--restore", type=int, metavar="N", help="Take back a --remove.")
@options.no_sandbox
@options.gradebook
def attempts(
    assignment: str,
    student: str,
    choose: int | None,
    by_rule: bool,
    remove: int | None,
    restore: int | None,
    no_sandbox: bool,
    gradebook: Path | None,
) -> None:
    """List a student's attempts, choose the one that counts, or remove a stray."""
    from grader.gradebook import attempts as decide
    from grader.grading.records import find_student

    grades = options.open_grades(assignment, gradebook)
    book, who = grades.book, options.user()
    student = find_student(grades, student)
    own = [attempt.id for attempt in book.attempts(assignment, student)]
    wanted = {decide.restore: restore, decide.remove: remove, decide.choose: choose}
    changes = [(change, number) for change, number in wanted.items() if number is not None]
    for _, number in changes:
        if number not in own:
            raise click.UsageError(f"{student} has no attempt {number}. Theirs are {own}.")
    if changes or by_rule:
        from grader.grading.grade import Options, grade

        with book.writing():
            if by_rule:
                decide.unchoose(book, assignment, student, who)
            for change, number in changes:
                change(book, assignment, number, who)
        student = (
            book.submission(own[0]).student if not book.attempts(assignment, student) else student
        )
        counted = book.counted(assignment, student)
        if counted and book.result(counted.id) is None:
            how = Options(students=[student], sandbox=not no_sandbox, who=who)
            grade(options.course(), assignment, book, how)
    _list_attempts(options.open_grades(assignment, gradebook), student)


def _list_attempts(grades: "Grades", student: str) -> None:
    from grader.results import points

    grade = grades.of(student)
    for attempt in grades.book.attempts(grades.assignment, student):
        time = attempt.time_in(grades.rules.lms_zone)
        when = "handed in" if time else "taken in"
        local = (time or attempt.received_at).astimezone(grades.rules.lms_zone)
        facts = [f"{attempt.id:>4}", attempt.origin, f"{when} {local:%Y-%m-%d %H:%M}"]
        if grade.submission and attempt.id == grade.submission.id:
            facts.append(f"COUNTS: {points(grade.score)} of {points(grade.max_score)}")
        remarks = {
            "chosen": attempt.chosen,
            "removed": attempt.removed,
            "no answers": not attempt.has_answers,
        }
        options.tell(
            "  ".join([*facts, *(f"({word})" for word, holds in remarks.items() if holds)])
        )


@click.command()
@click.argument("assignment")
@click.argument("old")
@click.argument("new")
@options.gradebook
def rename(assignment: str, old: str, new: str, gradebook: Path | None) -> None:
    """Give the marks of the problem OLD to the problem NEW."""
    from grader.gradebook import renaming

    book = options.open_grades(assignment, gradebook).book
    renaming.rename(book, assignment, old, new, options.user())
    options.tell(f"The marks of {old} now count for {new}.")
