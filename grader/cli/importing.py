"""`grader import`."""

from pathlib import Path

import click

from grader.cli import options

_MOST_LISTED = 8


@click.command("import")
@click.argument("source", type=options.EXISTING)
@click.option("--name", help="The assignment's name. [default: the file's]")
@options.no_sandbox
def import_(source: Path, name: str | None, no_sandbox: bool) -> None:
    """Turn a notebook, an nbgrader course or an Otter master into problem folders."""
    from grader.courses.authoring import NativeCourse
    from grader.courses.importing.writing import import_into, review
    from grader.results import points

    root = options.course_root()
    imported, refusals = import_into(NativeCourse(root), source, name, not no_sandbox)
    sound = bool(imported) and not refusals
    for each in imported:
        options.tell(f"Wrote problems/{each.name}.* from {each.source}. Trying it out.")
        found = review(root, each, not no_sandbox)
        came_over = [
            f"Problems: {each.problems}, worth {points(found.points)} points",
            f"Checks: {each.checks}, of which hidden: {each.hidden_checks}",
            f"Answers marked by hand: {each.by_hand}",
            f"Data files: {', '.join(each.data[:_MOST_LISTED]) or 'none'}"
            + (f" and {len(each.data) - _MOST_LISTED} more" if each.data[_MOST_LISTED:] else ""),
        ]
        _section("What came over", came_over)
        _section("Tests that can still be fooled", found.weak or ["None were found."])
        _section("What needs you", [*each.remarks, *found.to_fix] or ["Nothing."])
        options.tell(f"\nNext: `grader validate {each.name}`, then `grader release {each.name}`.\n")
        sound = sound and found.can_be_released
    _section("Not imported", refusals)
    if not sound:
        raise SystemExit(1)


def _section(title: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"\n{click.style(title, bold=True)}")
        options.tell(*("  - " + line.replace("\n", "\n    ") for line in lines))
