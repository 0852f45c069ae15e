"""`grader validate --watch`: the verdict and a preview of the prompt, on each save."""

from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

import click
import watchfiles
from rich.console import Console
from rich.markdown import Markdown

from grader.courses.authoring import look_over
from grader.courses.isolation import authoring_launcher
from grader.courses.protocol import Depth
from grader.errors import GraderError, WrongCall


def watch_problem(root: Path, problem_id: str, depth: Depth, sandbox: bool) -> Iterator[list[str]]:
    """Yields the complaints after each save, until Ctrl-C."""
    console = Console()
    # Its first, empty answer comes once it is watching, so no save is missed.
    saves = watchfiles.watch(root / "problems", rust_timeout=200, yield_on_timeout=True, step=100)
    with closing(authoring_launcher(root, sandbox)) as launcher, suppress(KeyboardInterrupt):
        for count, changes in enumerate(saves):
            if count and not changes:
                continue
            try:
                preview = look_over(root, problem_id, depth, launcher)
            except GraderError as error:
                if not count and isinstance(error, WrongCall):
                    raise
                yield [str(error)]
                continue
            console.clear()
            console.print(Markdown(preview.text))
            if preview.page:
                click.echo(f"\nTypeset, with figures: {preview.page.as_uri()}")
            yield preview.complaints
            click.echo("Watching for changes. Ctrl-C ends it.")
