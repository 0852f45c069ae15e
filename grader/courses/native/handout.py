"""Makes the notebook that a student starts from, and the zip of its data if that is large."""

import io
import zipfile
from dataclasses import replace
from functools import cached_property

from grader.cache import digest_of
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.lesson import lesson
from grader.courses.native.releases import release_line
from grader.errors import BrokenProblem
from grader.judge.problem import ProblemFolder
from grader.judge.suite import Suite
from grader.limits import MB
from grader.notebook import markers
from grader.notebook.read import read_cells
from grader.notebook.write import NewCell, notebook_bytes
from grader.runtime.session.process import Launcher
from grader.selfcheck.packing import setup_code
from grader.selfcheck.payload import Payload

_ROOM_FOR_OUTPUTS = 0.2  # Of the largest file that can be handed in.


class HandoutMaker:
    """It remembers figures and suites, so each further variant is quick."""

    def __init__(self, assignment: NativeAssignment, launcher: Launcher) -> None:
        self._assignment = assignment
        self._course = assignment.course
        self._launcher = launcher
        self._figures: dict[tuple[str, str], str] = {}
        for fault in assignment.broken.values():
            raise BrokenProblem(fault)

    def notebook(self, variant: str = markers.DEFAULT_VARIANT) -> bytes:
        """It carries the self-check's code, so that students install no grader."""
        assignment = self._assignment
        if variant == markers.DEFAULT_VARIANT or not assignment.has_variants:
            return self._shared_notebook
        shared_setup, encoded = self._shared_setup
        varying = [id_ for id_, problem in assignment.problems.items() if problem.has_variants]
        personal = Payload.personalised(encoded, self._suites(varying, variant))
        setup = shared_setup.replace(encoded, personal)
        return notebook_bytes(self._lesson(variant, "stub.py", setup))

    def cells(self, answers: str, *, with_engine: bool) -> list[NewCell]:
        """`answers` is the file that fills the answer cells: the stub or the solution."""
        assignment = self._assignment
        suites = self._suites(assignment.ids, markers.DEFAULT_VARIANT)
        if archive := assignment.data_archive_name:
            payload = Payload(suites, assignment.outline, {}, archive, tuple(assignment.data))
        else:
            payload = Payload(suites, assignment.outline, assignment.data)
        setup = setup_code(payload, self._code, with_engine=with_engine)
        return self._lesson(markers.DEFAULT_VARIANT, answers, setup)

    def _suites(self, ids: list[str], variant: str) -> list[Suite]:
        suites = [self._assignment.suite(id_, variant, True, self._launcher) for id_ in ids]
        for suite in suites:
            if suite.fault:
                raise BrokenProblem(suite.fault)
        return suites

    def _lesson(self, variant: str, answers: str, setup: str) -> list[NewCell]:
        setup = f"{release_line(self._assignment.release(variant))}\n{setup}"
        name = self._assignment.name
        return lesson(self._course, name, variant, answers, setup, self._figure, self._problems)

    @cached_property
    def _problems(self) -> list[ProblemFolder]:
        """With prepared checks, since a rule such as that printing counts comes from those."""
        assignment, variant = self._assignment, markers.DEFAULT_VARIANT
        return [
            replace(problem, checks=assignment.suite(id_, variant, False, self._launcher).checks)
            for id_, problem in assignment.problems.items()
        ]

    @cached_property
    def _shared_notebook(self) -> bytes:
        entry, cache = ("handout", self._assignment.name), self._course.cache
        if not (content := cache.get(entry, self._basis)):
            content = self._new_notebook()
            cache.put(entry, self._basis, content)
        return content

    @cached_property
    def _shared_setup(self) -> tuple[str, str]:
        """The code of the shared notebook's set-up cell, and the payload in it."""
        cells = read_cells("handout.ipynb", self._shared_notebook, self._assignment.limits)
        setup = next(cell for cell in cells if cell.id == "setup")
        line = release_line(self._assignment.release(markers.DEFAULT_VARIANT))
        return setup.source.partition(f"{line}\n")[2], markers.practice_in([setup]) or ""

    def _new_notebook(self) -> bytes:
        content = notebook_bytes(self.cells("stub.py", with_engine=True))
        most = self._assignment.limits.file_mb
        if len(content) > (1 - _ROOM_FOR_OUTPUTS) * most * MB:
            raise BrokenProblem(
                f"The notebook of {self._assignment.name} takes {len(content) / MB:.1f} MB, and "
                f"students can hand back {most} MB with their outputs. Use smaller pictures and "
                "cases, or raise `file_mb` under [limits] in course.toml."
            )
        return content

    @cached_property
    def _code(self) -> list[str]:
        """From which the set-up cell learns what to install."""
        pictures = (problem.text("explore.py") for problem in self._assignment.problems.values())
        return [*self._assignment.boilerplate, *pictures]

    @cached_property
    def _basis(self) -> bytes:
        assignment = self._assignment
        files = [problem.files for problem in assignment.problems.values()]
        framing = self._course.framing(assignment.name)
        return digest_of(assignment.parts, files, framing, assignment.limits)

    def _figure(self, problem: ProblemFolder, name: str) -> str:
        if (problem.id, name) not in self._figures:
            self._figures[problem.id, name] = figure(self._course, problem, name, self._launcher)
        return self._figures[problem.id, name]


def figure(course: NativeCourse, problem: ProblemFolder, name: str, launcher: Launcher) -> str:
    """A `data:` address, which JupyterLab, VS Code and Colab all show."""
    if name not in problem.files:
        raise BrokenProblem(f"{problem.label('prompt.md')} shows {name}, which is missing. Add it.")
    builder = course.suite_builder(problem, launcher, markers.DEFAULT_VARIANT)
    entry, basis = ("figure", problem.id, name), builder.basis
    if stored := course.cache.get(entry, basis):
        return stored.decode()
    for output in builder.outputs(name):
        if image := output.get("data", {}).get("image/png"):
            address = f"data:image/png;base64,{image.strip()}"
            course.cache.put(entry, basis, address.encode())
            return address
    raise BrokenProblem(f"{problem.label(name)} draws nothing. Draw one figure with pyplot.")


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()
