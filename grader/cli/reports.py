"""Commands that report on a class, and that act on what the report finds."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options

if TYPE_CHECKING:
    from grader.reports.writing import Pages

_MOST_LISTED = 5


@click.command()
@click.argument("assignment")
@options.gradebook
def report(assignment: str, gradebook: Path | None) -> None:
    """Write the feedback pages, the class report and the report of similar code."""
    from grader.notes.wording import counted
    from grader.reports.writing import Pages

    course = options.course()
    pages = Pages(options.open_grades(assignment, gradebook))
    write_feedback(pages)
    path, found = pages.write_class_report(adoptable=course.has_problem_folders)
    click.echo(f"Wrote {options.shown(path)}")
    groups = [(id_, group) for id_, each in found.problems.items() for group in each.groups]
    for id_, group in sorted(groups, key=lambda pair: -len(pair[1].students))[:_MOST_LISTED]:
        if (count := len(group.students)) > 1:
            click.echo(f"  {id_} group {group.id}: {count} students are wrong alike, with no hint")
    path, similar = pages.write_similarity(course.assignment(assignment).boilerplate)
    pairs = counted(len(similar.pairs), "pair") if similar.pairs else "no pairs"
    click.echo(f"Wrote {options.shown(path)}: {pairs} to look at")
    for pair in similar.pairs[:_MOST_LISTED]:
        options.tell(f"  {similar.people[pair.first]} and {similar.people[pair.second]}")
    options.tell(*pages.notices())


def write_feedback(pages: "Pages") -> None:
    from grader.notes.wording import counted

    written = pages.write_feedback()
    count = counted(written.pages, "feedback page")
    click.echo(f"Wrote {count} in {options.shown(written.folder)}")
    if written.packed:
        click.echo(f"Packed {written.packed} for your LMS in {options.shown(written.archive)}")


@click.command()
@click.argument("assignment")
@click.argument("problem")
@click.argument("group")
@click.option("--hint", required=True, help="What these students should read.")
@click.option("--name", help="The file's name in wrong/. [default: mistake_GROUP]")
@options.no_sandbox
@options.gradebook
def adopt(
    assignment: str,
    problem: str,
    group: str,
    hint: str,
    name: str | None,
    no_sandbox: bool,
    gradebook: Path | None,
) -> None:
    """Turn a GROUP of wrong answers from the class report into a file in wrong/."""
    from grader.courses.authoring import Adoption
    from grader.courses.authoring import adopt as run
    from grader.feedback.text import printable
    from grader.notes.wording import counted

    grades = options.open_grades(assignment, gradebook)
    adoption = Adoption(problem, group, name or f"mistake_{group}", hint, not no_sandbox)
    adopted = run(options.course_root(), grades, adoption)
    click.echo(printable(adopted.source))
    done = (
        f"Wrote {options.shown(adopted.path)}."
        if adopted.path
        else f"Add that cell to {problem} in your notebook."
    )
    click.echo(f"{done} It is a student's code: read it before you commit.")
    click.echo(
        f"`grader grade {assignment}` gives the hint to {counted(adopted.students, 'student')}, "
        "and `grader build` puts it in the self-check."
    )
