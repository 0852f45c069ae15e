"""Commands for writing problems and handing them out."""

from collections.abc import Iterable
from pathlib import Path

import click

from grader.cli import nbgrader, options


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a working starter course in FOLDER."""
    from grader.courses.native import scaffold

    scaffold.init(folder)
    click.echo(f"Made a course with one problem, {scaffold.FIRST_PROBLEM}. Next:")
    click.echo(f"  cd {folder}\n  grader validate\n  grader build")


@click.command()
@click.argument("problem_id", metavar="ID")
def new(problem_id: str) -> None:
    """Start a problem from a working example."""
    from grader.courses.native import scaffold
    from grader.courses.native.course import Course

    folder = scaffold.new(Course(options.course_root()), problem_id)
    click.echo(f"Made {options.shown(folder)}. Edit it with this running:")
    click.echo(f"  grader validate --watch {problem_id}")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if they are stale.")
@options.no_sandbox
def build(assignments: tuple[str, ...], only_check: bool, no_sandbox: bool) -> None:
    """Write student_template/ and reference/."""
    from grader.courses.native import build as building
    from grader.courses.native.course import Course

    course = Course(options.course_root())
    if only_check:
        stale = building.stale(course, assignments)
        for path in stale:
            click.echo(f"{options.shown(path)} is missing or stale. Run `grader build`.")
        if stale:
            raise SystemExit(1)
        click.echo("The notebooks are up to date.")
        return
    for path in building.build(course, assignments, not no_sandbox):
        click.echo(f"Wrote {options.shown(path)}")


@click.command()
@click.argument("assignment")
@click.option("--output", "-o", type=options.OUTPUT, help="[default: release/ASSIGNMENT.ipynb]")
@click.option("--student", help="Draw this student's own numbers.")
@click.option("--roster", type=options.EXISTING_FILE, help="Write a notebook for each student.")
@options.no_sandbox
def release(
    assignment: str, output: Path | None, student: str | None, roster: Path | None, no_sandbox: bool
) -> None:
    """Write the one file that students get."""
    from grader.courses.native import build as building
    from grader.courses.native.course import Course
    from grader.lms.roster import read_roster

    if roster and (student or output):
        raise click.UsageError("--roster goes with neither --student nor --output.")
    students = [person.id for person in read_roster(roster)] if roster else [student]
    course = Course(options.course_root())
    for path in building.release(course, assignment, students, output, not no_sandbox):
        click.echo(f"Wrote {options.shown(path)}")


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--seeds", type=click.IntRange(1), default=5, show_default=True, help="Draws of cases."
)
@click.option("--variants", type=click.IntRange(1), default=10, show_default=True)
@click.option("--mutation/--no-mutation", default=True, help="Mutate each solution.  [default: on]")
@click.option("--watch", is_flag=True, help="Validate again, and preview the prompt, on each save.")
@options.jobs
@options.no_sandbox
def validate(
    ids: tuple[str, ...],
    seeds: int,
    variants: int,
    mutation: bool,
    watch: bool,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Prove that right answers pass and wrong ones fail."""
    from grader.courses.native import validate as validating
    from grader.courses.native.course import is_nbgrader_course

    root, depth = options.course_root(), validating.Depth(seeds, variants, mutation)
    if watch:
        from grader.cli.watch import watch_problem

        if len(ids) != 1 or is_nbgrader_course(root):
            raise click.UsageError("--watch takes the ID of one problem folder.")
        for complaints in watch_problem(root, ids[0], depth, not no_sandbox):
            show_verdicts([(ids[0], complaints)])
    elif is_nbgrader_course(root):
        if not show_verdicts(nbgrader.verdicts(root, ids, mutation, not no_sandbox)):
            raise SystemExit(1)
    elif not show_verdicts(validating.validate(root, ids, depth, not no_sandbox, jobs)):
        raise SystemExit(1)


def show_verdicts(verdicts: Iterable[tuple[str, list[str]]]) -> bool:
    passed = failed = 0
    for name, complaints in verdicts:
        word, colour = ("FAIL", "red") if complaints else ("ok  ", "green")
        click.echo(f"{click.style(word, fg=colour)} {name}")
        for complaint in complaints:
            click.echo("     * " + complaint.replace("\n", "\n       "))
        passed, failed = passed + (not complaints), failed + bool(complaints)
    click.echo(f"{passed} valid, {failed} to fix")
    return not failed


@click.command()
@click.argument("notebook", type=options.EXISTING_FILE)
def check(notebook: Path) -> None:
    """Try your own notebook on its practice cases."""
    from grader.feedback.notebook import summary_line
    from grader.feedback.text import printable, problem_text
    from grader.selfcheck.saved import check_notebook

    result = check_notebook(notebook)
    for problem_id, each in result.problems.items():
        click.echo(problem_text(problem_id, each, reveal=True))
    for flag in result.flags:
        click.echo(f"Note: {printable(str(flag))}")
    click.echo(summary_line(result.problems))
