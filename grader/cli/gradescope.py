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
_minutes = click.option(
    "--minutes",
    type=click.FloatRange(0, 40, min_open=True),
    default=10,
    show_default=True,
    help="The autograder's timeout, as it is set on Gradescope.",
)


@click.command()
@click.argument("assignment")
@click.option(
    "--output", "-o", type=options.OUTPUT, help="[default: grades/ASSIGNMENT-gradescope.zip]"
)
@_visibility
@_minutes
@click.option("--no-sandbox", is_flag=True, help="For machines where the sandbox is refused.")
def gradescope(
    assignment: str, output: Path | None, visibility: "Visibility", minutes: float, no_sandbox: bool
) -> None:
    """Pack an assignment as a Gradescope autograder."""
    from grader.files import Outputs
    from grader.grading.gradescope import pack
    from grader.lms.gradescope import is_our_autograder
    from grader.results import points

    course = options.course()
    output = output or course.root / "grades" / f"{assignment}-gradescope.zip"
    outputs = Outputs(course.root / "grades")
    with outputs.guarding(output, is_our_autograder):
        packed = pack(course.assignment(assignment), visibility, not no_sandbox, minutes, output)
    click.echo(f"Wrote {options.shown(output)}. It holds the solutions: keep it from students.")
    most = points(packed.automatic_points)
    click.echo(f"Upload it to a programming assignment with {most} autograder points.")
    if packed.points_by_hand:
        questions = ", ".join(f"{id_} ({points(n)})" for id_, n in packed.points_by_hand.items())
        click.echo(f"Enable manual grading there, with these questions and points: {questions}.")
    for notice in [*packed.notices, *outputs.notices()]:
        click.echo(notice, err=True)
    if no_sandbox:
        click.echo(
            "Student code will run as another user, but with the network open to it.", err=True
        )


@click.command(hidden=True)
@click.argument("assignment")
@_visibility
@_minutes
@options.no_sandbox
def gradescope_run(
    assignment: str, visibility: "Visibility", minutes: float, no_sandbox: bool
) -> None:
    """Grade the submission in Gradescope's folders. Only instructors see what it prints."""
    from grader.feedback.text import printable
    from grader.grading.autograder import run
    from grader.results import points

    grade = run(Path.cwd(), assignment, visibility, not no_sandbox, minutes)
    total = grade.error or f"{points(grade.score)} of {points(grade.max_score)}"
    click.echo(printable("\n".join(map(str, [total, *grade.flags]))))
