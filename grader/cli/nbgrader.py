"""Commands for going to and coming from nbgrader."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from grader.cli import options


@click.command("export-nbgrader")
@click.argument("assignment")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@options.no_sandbox
def export_nbgrader(assignment: str, folder: Path | None, no_sandbox: bool) -> None:
    """Write ASSIGNMENT into the nbgrader course in FOLDER. [default: release/nbgrader]"""
    from grader.courses.native.course import Course
    from grader.courses.to_nbgrader import export_assignment

    course = Course(options.course_root())
    folder = folder or course.root / "release" / "nbgrader"
    for path in export_assignment(course, assignment, folder, not no_sandbox):
        click.echo(f"Wrote {options.shown(path)}")
    click.echo("It holds the solutions and the graded cases, so hand out only its release. Next:")
    click.echo(f"  cd {options.shown(folder)}\n  nbgrader generate_assignment {assignment}")


def verdicts(
    root: Path, names: Sequence[str], mutation: bool, sandbox: bool
) -> Iterator[tuple[str, list[str]]]:
    """For `grader validate`. Below each notebook's verdict, it prints what does not fail it."""
    from grader.courses.nbgrader.validate import validate_course

    for name, findings in validate_course(root, names, mutation, sandbox):
        yield name, [finding.text for finding in findings if finding.fails]
        for note in (finding.text for finding in findings if not finding.fails):
            click.echo("     - " + note.replace("\n", "\n       "))
