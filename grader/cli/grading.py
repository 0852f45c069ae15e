"""Commands for grading."""

from pathlib import Path

import click

from grader.cli import options
from grader.cli.container import container_option

_LAYOUTS = ("Canvas", "Moodle", "Blackboard", "Brightspace", "plain", "student")


@click.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, type=options.EXISTING, metavar="[PATH]...")
@click.option("--json", "json_file", type=options.OUTPUT, help="Write this run's results here.")
@click.option("--csv", "csv_file", type=options.OUTPUT, help="Write this run's scores here.")
@click.option("--roster", type=options.EXISTING_FILE, help="A class list, as CSV or XLSX.")
@click.option(
    "--layout",
    type=click.Choice(_LAYOUTS, case_sensitive=False),
    help="How the files are named. [default: by the look of the whole download]",
)
@options.jobs
@click.option(
    "--time-limit",
    type=click.FloatRange(0, 10**5, min_open=True),
    metavar="SECONDS",
    help="CPU time for one cell or one check.",
)
@click.option("--fresh", is_flag=True, help="Ignore stored results.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@options.no_sandbox
@options.gradebook
@container_option
def grade(
    assignment: str,
    paths: tuple[Path, ...],
    json_file: Path | None,
    csv_file: Path | None,
    roster: Path | None,
    layout: str | None,
    jobs: int | None,
    time_limit: float | None,
    fresh: bool,
    scheduler: str | None,
    no_sandbox: bool,
    gradebook: Path | None,
) -> None:
    """Grade notebooks, folders or zips. With no PATH, grade again what has changed."""
    from grader.cli import results, summary
    from grader.grading.grade import Options
    from grader.grading.grade import grade as run
    from grader.reports import scores

    course = options.course()
    how = Options(
        paths=paths,
        roster=roster,
        layout=layout,
        who=options.user(),
        jobs=jobs,
        time_limit=time_limit,
        fresh=fresh,
        sandbox=not no_sandbox,
        scheduler=scheduler,
    )
    book = options.open_book(course.root, gradebook)
    outputs = scores.outputs_of(book, roster, *paths)
    for output in filter(None, (json_file, csv_file)):
        outputs.check(output, scores.holds_our_scores)
    if no_sandbox:
        click.echo("Student code is running unconfined, with all of your rights.", err=True)
    with summary.progress_bar() as progress:
        outcome = run(course, assignment, book, how, progress, options.tell)
    if not results.deliver(outcome, json_file, csv_file, [roster, *paths]):
        raise SystemExit(1)


@click.command()
def doctor() -> None:
    """Say which promises of confinement this machine can keep."""
    from grader.runtime.doctor import diagnose

    found = diagnose()
    for promise, kept in found.kept.items():
        word = click.style("ok  ", fg="green") if kept else click.style("FAIL", fg="red")
        click.echo(f"{word} Student code {promise}")
    click.echo("\n".join(found.notes))
    if not all(found.kept.values()):
        raise SystemExit(1)
