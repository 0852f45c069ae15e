"""Commands for writing problems and handing them out."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import options

if TYPE_CHECKING:
    from grader.courses.protocol import Finding


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--notebook", is_flag=True, help="Write the assignment as one notebook, not folders.")
def init(folder: Path, notebook: bool) -> None:
    """Make a working starter course in FOLDER."""
    from grader.courses.authoring import scaffold

    first = scaffold.init(folder, notebook)
    click.echo(f"Made a course with one problem. To change it, open {first}. Next:")
    click.echo(f"  cd {folder}\n  grader validate\n  grader release {scaffold.FIRST_WEEK}")
    if not notebook:
        click.echo("To write an assignment as one notebook instead: `grader new week2 --notebook`.")


@click.command()
@click.argument("problem_id", metavar="ID")
@click.option("--notebook", is_flag=True, help="Start the assignment ID as one notebook.")
def new(problem_id: str, notebook: bool) -> None:
    """Start a problem from a working example."""
    from grader.courses import authoring

    start = authoring.scaffold.new_notebook if notebook else authoring.scaffold.new
    made = start(authoring.NativeCourse(options.course_root()), problem_id)
    click.echo(f"Made {options.shown(made)}. Edit it with this running:")
    click.echo(f"  grader validate --watch {problem_id}")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if they are stale.")
@options.no_sandbox
def build(assignments: tuple[str, ...], only_check: bool, no_sandbox: bool) -> None:
    """Write student_template/ and reference/."""
    from grader.courses import authoring

    course = authoring.NativeCourse(options.course_root())
    if only_check:
        stale = authoring.stale(course, assignments)
        for path in stale:
            click.echo(f"{options.shown(path)} is missing or stale. Run `grader build`.")
        if stale:
            raise SystemExit(1)
        click.echo("The notebooks are up to date.")
        return
    for path in authoring.build(course, assignments, not no_sandbox):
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
    """Validate an assignment, and write the one file that students get."""
    from grader.courses import authoring
    from grader.lms.roster import read_roster

    if roster and (student or output):
        raise click.UsageError("--roster goes with neither --student nor --output.")
    students = [person.id for person in read_roster(roster)] if roster else [student]
    course = authoring.NativeCourse(options.course_root())

    def tell(news: str | Path) -> None:
        click.echo(f"Wrote {options.shown(news)}" if isinstance(news, Path) else news)

    authoring.release(course, assignment, students, output, not no_sandbox, show_findings, tell)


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
    from grader.courses.protocol import Depth

    course, depth = options.course(), Depth(seeds, variants, mutation)
    if watch:
        from grader.cli import watch as watching

        if len(ids) != 1 or not course.has_problem_folders:
            raise click.UsageError("--watch takes one problem or one assignment of problems/.")
        watching.watch(course.root, ids[0], depth, not no_sandbox, show_findings)
    elif not show_findings(course.validate(ids, depth, not no_sandbox, jobs)):
        raise SystemExit(1)


def show_findings(validated: Iterable[tuple[str, list["Finding"]]]) -> bool:
    passed = failed = 0
    for name, findings in validated:
        if any(finding.fails for finding in findings):
            click.echo(f"{click.style('FAIL', fg='red')} {name}")
            failed += 1
        else:
            click.echo(f"{click.style('ok  ', fg='green')} {name}")
            passed += 1
        for finding in sorted(findings, key=lambda finding: not finding.fails):
            bullet = "*" if finding.fails else "-"
            click.echo(f"     {bullet} " + finding.text.replace("\n", "\n       "))
    click.echo(f"{passed} valid, {failed} to fix")
    return not failed


@click.command()
@click.argument("notebook", type=options.EXISTING_FILE)
def check(notebook: Path) -> None:
    """Try your own notebook on its practice cases."""
    from grader.feedback.model import Reader, problem_feedback
    from grader.feedback.text import printable, problem_text, summary_line
    from grader.selfcheck.saved import check_notebook

    result = check_notebook(notebook)
    problems = [problem_feedback(*each, Reader.SELF_CHECK) for each in result.problems.items()]
    for problem in problems:
        click.echo(problem_text(problem))
    for flag in result.flags:
        click.echo(f"Note: {printable(str(flag))}")
    click.echo(summary_line(problems))
