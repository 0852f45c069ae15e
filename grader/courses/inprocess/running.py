"""Starts the process that a notebook runs in, as a Jupyter kernel would be set up for it."""

import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from grader.courses.inprocess.preloading import preloaded
from grader.limits import Limits
from grader.runtime.session.process import Launcher
from grader.runtime.session.session import Session, SessionConfig

_OPENS_NOTEBOOKS = re.compile(r"^(?!.*otter\.Notebook).*(ipynb|nbimporter|importnb)", re.M)


class Kernel:
    def __init__(self, code: Iterable[str], files: Mapping[str, bytes]) -> None:
        """`code` and `files` are the instructor's. They show what every notebook will need."""
        sources = [*code, *modules_in(files)]
        self._libraries = preloaded(sources, list(files))
        self.opens_notebooks = any(map(_OPENS_NOTEBOOKS.search, sources))

    def session(
        self, launcher: Launcher, files: Mapping[str, bytes], limits: Limits, **environment: str
    ) -> Session:
        config = SessionConfig(
            limits, self._libraries, files, as_jupyter=True, environment=environment
        )
        return Session(launcher, config)


def modules_in(files: Mapping[str, bytes]) -> list[str]:
    return [c.decode(errors="replace") for name, c in files.items() if name.endswith(".py")]


def with_time_limit(limits: Limits, seconds: float | None) -> Limits:
    if not seconds:
        return limits
    in_all = max(limits.notebook_cpu_seconds, 3 * seconds)
    return replace(limits, cpu_seconds=seconds, notebook_cpu_seconds=in_all)
