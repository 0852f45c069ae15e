"""The `grader` command. Each subcommand parses, calls one operation and shows the result.

Operations are imported inside the commands, so that `grader --help` loads only click.
"""

import atexit
import gc
import os
from typing import Any

import click

from grader import __version__
from grader.cli import (
    authoring,
    gradescope,
    grading,
    importing,
    nbgrader,
    people,
    records,
    reports,
    site,
)
from grader.errors import GraderError, WrongCall

# For the help. A command that is in no list comes last.
_TASKS = {
    "Write problems": "init new import validate check adopt",
    "Hand them out": "build release",
    "Grade": "grade show mark",
    "Keep the records": "roster settle regroup attempts forget rename log",
    "Give the grades back": "export report",
    "Run the site": "serve links revoke",
    "Work elsewhere": "gradescope export-nbgrader doctor",
}


class _Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        unlisted = {name: command for name, command in self.commands.items() if not command.hidden}
        width = max(map(len, unlisted))
        for task, names in [*_TASKS.items(), ("Other commands", " ".join(unlisted))]:
            rows = [
                (name.ljust(width), unlisted.pop(name).get_short_help_str(200))
                for name in names.split()
                if name in unlisted
            ]
            if rows:
                with formatter.section(task):
                    formatter.write_dl(rows)

    def invoke(self, ctx: click.Context) -> Any:
        # The judge's arrays are small, and each core already has a worker.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(100_000)  # Imports make many objects and little garbage.
        atexit.register(gc.freeze)  # Nor is there a need to look for it on the way out.
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (GraderError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, WrongCall) else 1)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Write exercises, hand them out as notebooks, and grade a class.

    Exit status: 0 when the job is done, 1 when something needs attention, 2 for a wrong call.
    """


for module in (
    authoring,
    grading,
    importing,
    records,
    people,
    site,
    reports,
    gradescope,
    nbgrader,
):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)
