"""Makes the file that a student starts from, in a process of its own, and keeps it."""

import functools
import hashlib
import io
import shutil
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

from grader import files
from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import Course
from grader.errors import GraderError
from grader.grading.catalogue import Offered
from grader.grading.resident import Resident, give_way
from grader.notebook.markers import DEFAULT_VARIANT
from grader.runtime.session.process import temporary_folder

_Wanted = tuple[str, str, str]  # The assignment, the course's stamp and the variant.


class Handouts:
    def __init__(self, root: Path, sandbox: bool) -> None:
        self._folder = temporary_folder()
        self._press = Resident(functools.partial(_press, root, sandbox))
        self._thread = ThreadPoolExecutor(1)
        self._made: dict[_Wanted, tuple[Future[Path], float]] = {}
        self._lock = threading.Lock()

    def order(self, offered: Offered, student: str | None = None) -> Future[Path]:
        """The file has the name that the student should get."""
        personal = student if offered.personal else None
        wanted = (offered.name, offered.stamp, personal or DEFAULT_VARIANT)
        with self._lock:
            if wanted not in self._made or _is_spent(*self._made[wanted]):
                self._made[wanted] = (
                    self._thread.submit(self._make, offered, wanted),
                    time.monotonic(),
                )
            return self._made[wanted][0]

    def _make(self, offered: Offered, wanted: _Wanted) -> Path:
        folder = offered.released_in
        filename, content = _packed(folder, offered.name) if folder else self._press.do(wanted)
        key = hashlib.sha256(ascii((wanted[0], wanted[2])).encode()).hexdigest()
        files.write(path := self._folder / key / filename, content)  # Over an older edition.
        return path

    def close(self) -> None:
        self._press.close()
        self._thread.shutdown(cancel_futures=True)
        shutil.rmtree(self._folder, ignore_errors=True)


def _is_spent(made: Future[Path], ordered: float) -> bool:
    """A failure stands long enough to be told. A file stands until the system clears it away."""
    if not made.done():
        return False
    return time.monotonic() > ordered + 60 if made.exception() else not made.result().exists()


@contextmanager
def _press(root: Path, sandbox: bool) -> Iterator[Callable[[_Wanted], tuple[str, bytes]]]:
    give_way(2)
    from grader.courses.native.build import Builder

    with closing(authoring_launcher(root, sandbox)) as launcher:
        builder = functools.lru_cache(8)(lambda name, _: Builder(Course(root), name, launcher))
        yield lambda wanted: (f"{wanted[0]}.ipynb", builder(*wanted[:2]).release(wanted[2]))


def _packed(folder: Path, name: str) -> tuple[str, bytes]:
    """What nbgrader has released."""
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    found = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    if not found:
        raise GraderError(f"{folder} is empty. Run `nbgrader generate_assignment {name}`.")
    if len(found) == 1:
        return found[0].name, (folder / found[0]).read_bytes()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in found:
            archive.write(folder / path, Path(name, path))
    return f"{name}.zip", packed.getvalue()
