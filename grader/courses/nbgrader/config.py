"""Reads nbgrader_config.py: where an nbgrader course keeps things, and its settings."""

import ast
import contextlib
import datetime as dt
import functools
import gc
import glob
import importlib
import logging
import os
import re
import sys
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.errors import GraderError

CONFIG = "nbgrader_config.py"
_SQLITE = "sqlite:///"
# A statement that fails may be left out, unless it sets something that a grade depends on.
_DECISIVE = re.compile(
    r"\bc\.(Clear|Execute|NotebookClient|Autograde|Include|Instantiate|Ignore|AssignLate|Late"
    r"|Exchange\.timezone"
    r"|CourseDirectory\.(?!course_id|root|db_students|db_assignments))"
)
_CUSTOM_STEPS = (
    ("Autograde", "sanitize_preprocessors"),
    ("Autograde", "autograde_preprocessors"),
    ("Autograde", "pre_convert_hook"),
    ("GenerateAssignment", "preprocessors"),
)
_QUIET = logging.Logger("nbgrader", logging.CRITICAL + 1)
_READING = threading.Lock()  # It changes the working folder and the import path.


@functools.cache
def import_nbgrader() -> None:
    # Where this is installed, jsonschema spends a second on grammars that nbgrader never uses.
    unused: Any = sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.disable()  # What it loads lives for good, and looking through it takes time.
    try:
        with warnings.catch_warnings(action="ignore"):
            importlib.import_module("nbgrader")
    except ImportError as error:
        raise GraderError(
            f'An nbgrader course needs nbgrader ({error}): pip install ".[nbgrader]" in grader.'
        ) from None
    finally:
        gc.freeze()
        gc.enable()
        if unused is None:
            del sys.modules["rfc3987_syntax"]


class CourseConfig:
    def __init__(self, folder: Path) -> None:
        import_nbgrader()
        from jupyter_core.paths import jupyter_config_path
        from nbgrader.apps.baseapp import NbGrader
        from nbgrader.coursedir import CourseDirectory
        from traitlets.config import Config

        self.notes: list[str] = []
        self.settings: Any = Config()
        self._folder = folder
        with self._within():
            for place in [*map(Path, reversed(jupyter_config_path())), folder]:
                self._run(place / CONFIG)
        app = self.make(NbGrader)  # It moves settings from their old names to their new ones.
        self.settings = app.config
        self.directory = self.make(CourseDirectory)
        self._stated_root = folder / self.settings.CourseDirectory.get("root", "")
        # A course that was copied here still names the place that it came from.
        self.root = folder
        if not self.assignments() and self._stated_root.is_dir():
            self.root = self._stated_root.resolve()

    def make(self, configurable: Any) -> Any:
        """One of nbgrader's classes, set up as the course asks."""
        from traitlets import TraitError

        try:
            with self._within(), warnings.catch_warnings(action="ignore"):
                return configurable(config=self.settings, log=_QUIET)
        except (TraitError, ImportError) as error:
            raise GraderError(f"{CONFIG}: {error}") from None

    @property
    def exchange_zone(self) -> dt.tzinfo | None:
        """The one that timestamp.txt was written in, if that is not UTC."""
        from dateutil import tz

        name = self.settings.Exchange.get("timezone", "UTC")
        if name != "UTC" and tz.gettz(name) is None:
            raise GraderError(f"{CONFIG}: Exchange.timezone is {name!r}, which is no time zone.")
        return None if name == "UTC" else tz.gettz(name)

    def refuse_custom_steps(self) -> None:
        """A grade made without them could differ from nbgrader's."""
        for section, key in _CUSTOM_STEPS:
            stated = self.settings[section].get(key)
            if hasattr(stated, "get_value"):  # It was changed in place, as by `append`.
                stated = stated.get_value([])
            for step in stated if isinstance(stated, list) else filter(None, [stated]):
                name = step if isinstance(step, str) else f"{step.__module__}.{step.__name__}"
                if not name.startswith(("nbgrader.", "nbconvert.")):
                    raise GraderError(
                        f"{CONFIG}: {section}.{key} runs {name.removeprefix('builtins.')}, which "
                        "may change grades, and grader cannot run it. If it changes none, put that "
                        'setting under `if "grader" not in sys.modules:`.'
                    )

    def late_penalty_plugin(self) -> Any:
        from nbgrader.preprocessors import AssignLatePenalties

        step = self.make(AssignLatePenalties)
        step.init_plugin()
        return step.plugin_inst if step.enabled else None

    def path(self, stated: str) -> Path:
        path = Path(stated).expanduser()
        if path.is_relative_to(self._stated_root):
            path = path.relative_to(self._stated_root)
        return self.root / path

    def folder(self, step: str, assignment: str, student: str = ".") -> Path:
        """`step` is source, release, submitted or autograded."""
        named = getattr(self.directory, f"{step}_directory")
        stated = self.directory.directory_structure.format(
            nbgrader_step=named, student_id=student, assignment_id=assignment
        )
        return self.path(os.path.normpath(stated))

    def assignments(self) -> list[str]:
        found = _matching(self.folder("source", "\0"))
        return [name for name, folder in found if any(folder.glob("[!.]*.ipynb"))]

    def inbox(self, assignment: str) -> Path:
        """The folder that holds every student's submission."""
        pattern = self.folder("submitted", assignment, "\0")
        return next(path for path in pattern.parents if "\0" not in str(path))

    def submitted(self, assignment: str) -> dict[str, Path]:
        """Each student's folder. One that holds no assignment at all counts too."""
        pattern = self.folder("submitted", assignment, "\0")
        own = next(path for path in [*reversed(pattern.parents), pattern] if "\0" in path.name)
        empty = {who: path for who, path in _matching(own) if not any(path.iterdir())}
        left_out = self.directory.student_id_exclude.split(",")
        found = empty | dict(_matching(pattern))
        return {who: found[who] for who in sorted(found) if who not in left_out}

    @property
    def database(self) -> Path | str:
        """The file of an SQLite gradebook, or the address of another kind."""
        address = str(self.settings.CourseDirectory.get("db_url", "") or f"{_SQLITE}gradebook.db")
        if not address.startswith(_SQLITE):
            return address
        path = self.path(address.removeprefix(_SQLITE))
        return path if path.parent.is_dir() else self.root / path.name

    @contextlib.contextmanager
    def _within(self) -> Iterator[None]:
        """nbgrader runs in the course's folder, and imports plug-ins from there."""
        with _READING, contextlib.chdir(self._folder):
            sys.path.insert(0, str(self._folder))
            try:
                yield
            finally:
                sys.path.remove(str(self._folder))

    def _run(self, path: Path) -> None:
        """Many files also set up a hub or an exchange, which this machine need not have."""
        if not path.is_file():
            return
        try:
            statements = ast.parse(path.read_bytes(), str(path)).body
        except (SyntaxError, ValueError) as error:
            raise GraderError(f"{path} is not valid Python: {error}.") from None
        names = {
            "c": self.settings,
            "get_config": lambda: self.settings,
            "load_subconfig": lambda name: self._run(path.parent / name),
            "__file__": str(path),
        }
        for statement in statements:
            try:
                exec(compile(ast.Module([statement], []), path, "exec"), names)
            except Exception as error:
                failure = f"{path}, line {statement.lineno}: {type(error).__name__}: {error}"
                if _DECISIVE.search(ast.unparse(statement)):
                    raise GraderError(" ".join([*self.notes, f"{failure}."])) from None
                self.notes.append(f"{failure}. That statement was left out.")


def _matching(pattern: Path) -> list[tuple[str, Path]]:
    """The folders that fit a path with a NUL in place of a name, and those names."""
    named = re.compile(re.escape(str(pattern)).replace("\0", r"([^/\\]+)"))
    paths = sorted(filter(os.path.isdir, glob.glob(glob.escape(str(pattern)).replace("\0", "*"))))
    return [(match[1], Path(path)) for path in paths if (match := named.fullmatch(path))]
