"""Finds the files that an assignment's notebooks run with."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from grader.courses.nbgrader.config import CONFIG, CourseConfig
from grader.errors import GraderError
from grader.limits import MB, Limits
from grader.lms.archives import Unpacker
from grader.lms.choice import walk
from grader.lms.entries import is_archive, is_notebook, on_disk
from grader.notebook.blank import squeezed
from grader.notebook.read import Cell, read_cells

_UPWARD_PATH = re.compile(r"""(?:\.\./)+[^'"\s{*,;)]*|(?<=['"])(?:\.\./)+[^'"\n{*]*""")
# As in os.path.join("..", "data") and Path("..") / "data".
_JOINT = re.compile(r"""(?<=\.\.)/?['"]\)?\s*[,/]\s*['"]""")
_GOES_UP = re.compile(r"""\.\./|['"]\.\.['"]|\.parents?\b|pardir""")
_STEPS = ("source", "solution", "source_with_tests", "submitted", "autograded", "feedback")


def own_files(config: CourseConfig, name: str) -> dict[str, bytes]:
    """Those beside and below the source notebooks."""
    from nbgrader.utils import find_all_files

    folder = config.folder("source", name)
    found = map(Path, find_all_files(str(folder), [*config.directory.ignore, "*.ipynb"]))
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in sorted(found) if p.is_file()}


def outside_files(
    config: CourseConfig, name: str, code: Iterable[str], libraries: Sequence[str], limits: Limits
) -> dict[str, bytes]:
    """Those that the instructor's code reaches by a path such as ../../../shared, by that path.

    Such a path leads from autograded/STUDENT/NAME, where nbgrader runs, or else from the source.
    """
    text = _JOINT.sub("/", "\n".join(code))
    if not _GOES_UP.search(text):
        return {}
    starts = [config.folder("autograded", name, "x"), config.folder("source", name)]
    data = (config.root / f for f in libraries if not any((config.root / f).glob("*.dist-info")))
    wanted = [os.path.relpath(folder, starts[0]) for folder in data]
    wanted += sorted(set(_UPWARD_PATH.findall(text)))
    found: dict[str, Path] = {}
    for stated in wanted:
        for path in (stated, os.path.dirname(stated)):  # The end of a name may be filled in later.
            targets = [Path(os.path.normpath(start / path)) for start in starts]
            if target := next((each for each in targets if _may_supply(config, each)), None):
                found |= _files_at(target, os.path.normpath(path))
                break
    # What is too large is left out. The reference then fails, and its error names the file.
    files, room = {}, limits.disk_mb * MB // 2
    for key, file in sorted(found.items(), key=lambda item: item[1].stat().st_size):
        if (room := room - file.stat().st_size) >= 0:
            files[key] = file.read_bytes()
    return files


def _may_supply(config: CourseConfig, path: Path) -> bool:
    """Students must not get solutions, each other's work, grades, or what is outside the course."""
    root = config.root.resolve()
    names = [getattr(config.directory, f"{step}_directory") for step in _STEPS]
    private = [root / name for name in (*names, "grades", CONFIG, "course.toml")]
    private += [config.folder(step, name) for step in _STEPS for name in config.assignments()]
    private.append(Path(config.database))
    is_private = any(path.is_relative_to(p) or p.is_relative_to(path) for p in private)
    return path.exists() and path.is_relative_to(root.parent) and not is_private


def _files_at(target: Path, key: str) -> dict[str, Path]:
    found = {}
    for file in sorted(target.rglob("*")) if target.is_dir() else [target]:
        parts = file.relative_to(target).parts
        is_hidden = any(part.startswith((".", "__pycache__")) for part in (*parts, file.name))
        if file.is_file() and not is_hidden and file.suffix != ".ipynb":
            found["/".join([key, *parts])] = file
    return found


def shipped_notebooks(
    config: CourseConfig, name: str, files: Mapping[str, bytes], limits: Limits
) -> Iterator[tuple[str, str]]:
    """The name and the digest of each notebook in an archive that students are given."""
    folder = config.folder("source", name)
    for entry in (on_disk(folder / file) for file in files):
        if not is_archive(entry):
            continue
        with closing(Unpacker(max_bytes=2**31, max_files=200_000)) as unpacker:
            try:
                for file in (each.file for each in walk([entry], unpacker)):
                    if is_notebook(file):
                        cells = read_cells(file.name, file.read(limits.file_mb * MB), limits)
                        yield file.name, cells_digest(cells)
            except GraderError:  # What cannot be read here cannot be graded either.
                continue


def cells_digest(cells: Iterable[Cell]) -> str:
    """It stays the same when a notebook is run and saved."""
    text = "".join(squeezed(cell.source) for cell in cells)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
