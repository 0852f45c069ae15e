"""`grader validate --watch`: the verdict and a preview of the prompts, on each save."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path

import click
import watchfiles
from rich.console import Console
from rich.markdown import Markdown

from grader.courses.authoring import NativeCourse, Preview
from grader.courses.isolation import authoring_launcher
from grader.courses.protocol import Depth, Finding
from grader.errors import GraderError, WrongCall

Show = Callable[[Iterable[tuple[str, list[Finding]]]], object]


def watch(root: Path, name: str, depth: Depth, sandbox: bool, show: Show) -> None:
    """Follows a problem or an assignment until Ctrl-C."""
    console = Console()
    # Its first, empty answer comes once it is watching, so no save is missed.
    saves = watchfiles.watch(root / "problems", rust_timeout=200, yield_on_timeout=True, step=50)
    with closing(authoring_launcher(root, sandbox)) as launcher, suppress(KeyboardInterrupt):
        for count, changes in enumerate(saves):
            if count and not changes:
                continue
            console.clear()
            try:
                preview = Preview(NativeCourse(root), name, launcher)
                console.print(Markdown(preview.text()))
                show(preview.findings(depth))
                click.echo(f"Typeset, with figures: {preview.write_page().as_uri()}")
            except GraderError as error:
                if not count and isinstance(error, WrongCall):
                    raise
                show([(name, [Finding(str(error))])])
            click.echo("Watching for changes. Ctrl-C ends it.")
