"""Commands for Gradescope: one packs the autograder, and the autograder runs the other."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options

if TYPE_CHECKING:
    from grader.lms.gradescope import Visibility

_visibility = click.option(
    "--visibility",
    type=click.Choice(["after_published", "after_due_date", "visible"]),
    default="after_published",
    show_default=True,
    help="When students see their score, and feedback on the graded cases.",
)


@click.command()
@click.argument("assignment")
@click.option(
    "--output", "-o", type=options.OUTPUT, help="[default: grades/ASSIGNMENT-gradescope.zip]"
)
@_visibility
@click.option("--no-sandbox", is_flag=True, help="For machines where the sandbox is refused.")
def gradescope(
    assignment: str, output: Path | None, visibility: "Visibility", no_sandbox: bool
) -> None:
    """Pack an assignment as a Gradescope autograder."""
    from grader.grading.gradescope import Autograder, pack
    from grader.results import points

    root = options.course_root()
    output = output or root / "grades" / f"{assignment}-gradescope.zip"
    most = pack(root, Autograder(assignment, visibility, not no_sandbox), output)
    click.echo(f"Wrote {options.shown(output)}. It holds the solutions: keep it from students.")
    click.echo(f"Upload it to a programming assignment with {points(most)} autograder points.")
    if no_sandbox:
        click.echo(
            "Student code will run as another user, but with the network open to it.", err=True
        )


@click.command(hidden=True)
@click.argument("assignment")
@_visibility
@options.no_sandbox
def gradescope_run(assignment: str, visibility: "Visibility", no_sandbox: bool) -> None:
    """Grade the submission in Gradescope's folders. Only instructors see what it prints."""
    from grader.feedback.text import printable
    from grader.grading.gradescope import Autograder, run
    from grader.results import points

    grade = run(Path.cwd(), Autograder(assignment, visibility, not no_sandbox))
    total = grade.error or f"{points(grade.score)} of {points(grade.max_score)}"
    click.echo(printable("\n".join(map(str, [total, *grade.flags]))))
