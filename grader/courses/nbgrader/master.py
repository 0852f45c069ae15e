"""The instructor's version of an assignment, as plain data that any worker can grade with."""

import fnmatch
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from grader.limits import Limits

# An answer is judged by the tests below it. A manual answer and a task are marked by hand.
Role = Literal["plain", "locked", "answer", "manual", "test", "task"]
BY_HAND = "answer"  # The name of the one check of a cell that is marked by hand.
SKIP_TAG = "skip-execution"


class MasterCell(Struct, frozen=True):
    kind: str
    role: Role
    solved: str  # As the instructor wrote it, with each AUTOTEST written out.
    graded: str  # Without the solutions.
    released: str  # Also without the hidden tests and the mark scheme.
    metadata: dict[str, Any]  # As nbgrader leaves it in autograded/.
    attachments: dict[str, Any] = {}
    id: str = ""  # Its grade_id.
    checksum: str = ""  # Of the released cell.
    points: float = 0.0
    part: str = ""  # If it carries points, its name in the grades.
    title: str = ""  # The heading that it stands under.

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "manual")

    @property
    def is_locked(self) -> bool:
        return self.role in ("locked", "test", "task")

    @property
    def skipped(self) -> bool:
        return SKIP_TAG in self.metadata.get("tags", ())


class Question(Struct, frozen=True):
    """A run of answer cells, and the run of tests below it, by their places in the notebook."""

    answers: tuple[int, ...]
    tests: tuple[int, ...]


class MasterNotebook(Struct, frozen=True):
    name: str
    cells: tuple[MasterCell, ...]
    kernelspec: dict[str, Any]

    @property
    def filename(self) -> str:
        return f"{self.name}.ipynb"

    def questions(self) -> list[Question]:
        runs: list[tuple[list[int], list[int]]] = [([], [])]
        for place, cell in enumerate(self.cells):
            if cell.is_answer and cell.kind == "code":
                if runs[-1][1]:
                    runs.append(([], []))
                runs[-1][0].append(place)
            elif cell.role == "test":
                runs[-1][1].append(place)
        return [Question(tuple(answers), tuple(tests)) for answers, tests in runs if tests]


class Master(Struct, frozen=True):
    name: str
    notebooks: tuple[MasterNotebook, ...]
    files: dict[str, bytes]  # Data and modules, by path relative to the notebooks.
    student_files: tuple[str, ...]  # Patterns of those whose student's copy counts.
    limits: Limits
    ignored_stderr: str = ""  # A regular expression.
    output_lines: int = -1  # Kept of each cell, or -1 for all.
    outside_files: dict[str, bytes] = {}  # Those that the source reaches by a path such as ../../a.
    # The notebooks inside the archives among `files`: each one's name, and its cells' digest.
    shipped_notebooks: tuple[tuple[str, str], ...] = ()

    @property
    def course_files(self) -> dict[str, bytes]:
        """Those that replace the student's. The source's copy of any other may be a solution."""
        theirs = {n for pattern in self.student_files for n in fnmatch.filter(self.files, pattern)}
        return {name: content for name, content in self.files.items() if name not in theirs}

    def without_hidden_tests(self) -> "Master":
        def visible(cell: MasterCell) -> MasterCell:
            solved = cell.released if cell.role == "test" else cell.solved
            return replace(cell, solved=solved, graded=cell.released)

        notebooks = (replace(n, cells=tuple(map(visible, n.cells))) for n in self.notebooks)
        return replace(self, notebooks=tuple(notebooks))
