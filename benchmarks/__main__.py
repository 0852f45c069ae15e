"""Runs the benchmarks, and prints each as a Markdown table. It needs Linux, and a quiet machine."""

import pkgutil
import subprocess
import tempfile
import time
from pathlib import Path

import click

# Each is called with an empty folder and `long`, and yields pairs of a label and a figure.
BENCHMARKS = {
    "class": "ratios:four_problems",
    "nbgrader": "ratios:their_format",
    "chapters": "ratios:chapters",
    "cookbook": "ratios:cookbook",
    "otter": "otter:measure",
    "scale": "scale:measure",
    "authoring": "authoring:measure",
    "tables": "tables:measure",
    "records": "records:measure",
    "site": "site:measure",
    "term": "term:measure",
    "load": "load:measure",
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--long", is_flag=True, help="Add the largest sizes. It takes about half an hour.")
@click.option(
    "--public",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Also time each nbgrader assignment in this folder: one subfolder of sources for each.",
)
def main(names: tuple[str, ...], long: bool, public: Path | None) -> None:
    """With no NAMES and no --public, it runs them all."""
    chosen = {name: (BENCHMARKS[name], long) for name in names or ([] if public else BENCHMARKS)}
    if public:
        chosen["public"] = ("ratios:public", public.resolve())
    failed = []
    for name, (function, argument) in chosen.items():
        click.echo(f"\n## {name}\n\n| Work | Measured |\n|---|---|")
        started = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            measure = pkgutil.resolve_name(f"benchmarks.{function}")
            try:
                for label, figure in measure(Path(folder), argument):
                    click.echo(f"| {label} | {figure} |")
            except subprocess.SubprocessError as error:
                click.echo(error, err=True)
                failed.append(name)
        click.echo(f"\n({time.monotonic() - started:.0f} s)")
    if failed:
        raise click.ClickException(f"These did not finish: {', '.join(failed)}.")


if __name__ == "__main__":  # Workers import this module too.
    main()
