"""`grader release`: validates an assignment, and writes what students get."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from grader.courses.isolation import authoring_launcher
from grader.courses.native.assignment import NativeAssignment
from grader.courses.native.course import NativeCourse
from grader.courses.native.handout import HandoutMaker
from grader.courses.native.validate import Validated, findings, remembered, validate_changed
from grader.courses.protocol import Depth
from grader.errors import BrokenProblem, GraderError
from grader.files import Outputs
from grader.limits import Limits
from grader.notebook import markers
from grader.notebook.read import Unreadable, read_notebook
from grader.runtime.session.process import Launcher

_ONLY_WHAT_BLOCKS = Depth(seeds=1, variants=1, mutation=False)


def release(
    course: NativeCourse,
    name: str,
    students: Sequence[str | None],
    output: Path | None,
    sandbox: bool,
    show: Callable[[list[Validated]], object],
    tell: Callable[[str | Path], None],
) -> None:
    """None stands for the notebook that the whole class shares. `tell` hears of each file."""
    assignment = NativeAssignment(course, name)
    folder = course.root / "release"
    paths = {student: output or _path(folder, name, student) for student in students}
    outputs = Outputs(folder)
    for path in paths.values():
        outputs.check(path, _is_untouched_handout)
    found = [each for each in validate_changed(course, assignment.ids, Depth(), sandbox) if each[1]]
    if blocking := [each.text for _, own in found for each in own if each.blocks_release]:
        raise GraderError("\n".join([f"{name} was not released.", *dict.fromkeys(blocking)]))
    if found:
        show(found)
    with closing(authoring_launcher(course.root, sandbox)) as launcher:
        maker = HandoutMaker(assignment, launcher)
        for student, path in paths.items():
            variant = student or markers.DEFAULT_VARIANT
            content = maker.notebook(variant)
            assignment.release_log.record(assignment.release(variant))
            outputs.write(path, content, _is_untouched_handout)
            tell(path)
    if assignment.data_archive_name:
        archive = (output.parent if output else folder) / assignment.data_archive_name
        outputs.write(archive, assignment.data_archive())
        tell(archive)
        tell("The data is too large to go inside the notebook, so hand out both files.")
    for notice in outputs.notices():
        tell(notice)


def require_releasable(assignment: NativeAssignment, launcher: Launcher) -> None:
    """For the site, where a student is waiting: it looks only for what would stop a release."""
    course = assignment.course
    for id_ in assignment.ids:
        known = (remembered(course, id_, depth) for depth in (Depth(), _ONLY_WHAT_BLOCKS))
        if all(found is None for found in known):  # Only problems that passed are remembered.
            for finding in findings(course, id_, _ONLY_WHAT_BLOCKS, launcher):
                if finding.blocks_release:
                    raise BrokenProblem(finding.text)


def _path(folder: Path, name: str, student: str | None) -> Path:
    if student:
        folder = folder / name / quote(student, safe="@")
    return folder / f"{name}.ipynb"


def _is_untouched_handout(path: Path) -> bool:
    try:
        cells = read_notebook(path.name, path.read_bytes(), Limits(), outputs=True).cells
    except Unreadable:
        return False
    return markers.practice_in(cells) is not None and not any(cell.outputs for cell in cells)
