"""The `--container` option, which runs the same command again inside a container."""

import functools
import os
import shlex
import sys
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import click

from grader.cli import options
from grader.errors import GraderError, WrongCall


def container_option(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--container", is_flag=True, help="Run in Docker or Podman, as macOS and Windows need."
    )
    @functools.wraps(command)
    def here_or_in_container(container: bool, **values: Any) -> None:
        from grader.runtime.session.forked import CannotConfine

        if container:
            raise SystemExit(_run_in_container(values))
        try:
            command(**values)
        except CannotConfine as refusal:
            if options.in_container():
                raise
            raise GraderError(f"{refusal}\n{_advice(values)}") from None

    return here_or_in_container


def _advice(values: dict[str, Any]) -> str:
    import subprocess

    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    command = join(["grader", *_arguments(values, str), "--container"])
    return f"With Docker or Podman installed, this runs it in a Linux container:\n  {command}"


def _run_in_container(values: dict[str, Any]) -> int:
    import subprocess

    from grader.grading import container

    if values.get("scheduler"):
        raise WrongCall("--scheduler grades on the cluster's machines, so it needs no --container.")
    course, published = options.course(), None
    if "port" in values:
        host, port = values["host"], values["port"]
        if not port:
            raise WrongCall("With --container, give --port a number other than 0.")
        host = "127.0.0.1" if host == "localhost" else f"[{host}]" if ":" in host else host
        published = f"{host}:{port}:{port}"
        values |= {"host": "0.0.0.0", "url": values["url"] or f"http://{_named(host)}:{port}"}

    mounts: dict[PurePath, bool] = {course.root: True}
    for name in filter(None, [course.settings.roster, *course.settings.libraries]):
        mounts.setdefault((course.root / name).resolve(), False)

    def shared(path: Path) -> str:
        mounts.setdefault(path.resolve(), False)
        return str(container.inside(path.resolve()))

    arguments = _arguments(values, shared)
    for parameter in click.get_current_context().command.params:
        if parameter.type is options.OUTPUT and (path := values.get(parameter.name or "")):
            path.parent.mkdir(parents=True, exist_ok=True)
            mounts[path.resolve().parent] = True
    engine = container.find_engine()
    image = container.image_for(engine, course.root, lambda text: click.echo(text, err=True))
    run = container.run_command(engine, image, arguments, Path.cwd(), mounts, published)
    if sys.platform != "win32":  # The engine then hears Ctrl-C and SIGTERM, and passes them on.
        os.execv(run[0], run)
    return subprocess.run(run).returncode


def _named(host: str) -> str:
    import socket

    return socket.gethostname() if host in ("0.0.0.0", "[::]") else host


def _arguments(values: dict[str, Any], shown: Callable[[Path], str]) -> list[str]:
    """The command line that gives these values, with each path as `shown` has it."""
    command = click.get_current_context().command
    words = [command.name or ""]
    for parameter in command.params:
        value = values.get(parameter.name or "")
        if value is None or value is False or value == parameter.default:
            continue
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(parameter, click.Option):
                words.append(max(parameter.opts, key=len))
            if each is not True:
                words.append(shown(each) if isinstance(each, Path) else str(each))
    return words
