"""Commands for going to nbgrader."""

from pathlib import Path

import click

from grader.cli import options


@click.command("export-nbgrader")
@click.argument("assignment")
@click.argument("folder", required=False, type=click.Path(file_okay=False, path_type=Path))
@options.no_sandbox
def export_nbgrader(assignment: str, folder: Path | None, no_sandbox: bool) -> None:
    """Write ASSIGNMENT into the nbgrader course in FOLDER. [default: release/nbgrader]"""
    from grader.courses.authoring import NativeCourse, export_assignment

    course = NativeCourse(options.course_root())
    folder = folder or course.root / "release" / "nbgrader"
    for path in export_assignment(course, assignment, folder, not no_sandbox):
        click.echo(f"Wrote {options.shown(path)}")
    click.echo("It holds the solutions and the graded cases, so hand out only its release. Next:")
    click.echo(f"  cd {options.shown(folder)}\n  nbgrader generate_assignment {assignment}")
