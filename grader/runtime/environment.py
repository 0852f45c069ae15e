"""Says which software is installed, without importing any of it."""

import functools
import hashlib
import os
import platform
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path

from grader import __version__
from grader.cache import stamp_of
from grader.errors import GraderError
from grader.runtime.sandbox.readable import ENGINE, library_folders


class NotInstalled(GraderError):
    """It names the libraries and never this package, whose name on PyPI is somebody else's."""

    def __init__(self, feature: str, *requirements: str) -> None:
        super().__init__(feature, *requirements)

    def __str__(self) -> str:
        feature, *requirements = self.args
        python = f'"{sys.executable}"'
        install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install -p {python}"
        quoted = " ".join(f'"{each}"' for each in requirements)
        return f"{feature} needs libraries that are not installed. Run:\n  {install} {quoted}"


@functools.cache
def engine() -> tuple[str, str]:
    """This grader and this Python. A change in either may change any result."""
    digest = hashlib.sha256()
    for folder, folders, names in os.walk(ENGINE):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(name for name in names if name.endswith(".py")):
            with open(os.path.join(folder, name), "rb") as file:
                digest.update(file.read())
    python = ".".join(platform.python_version_tuple()[:2])
    return f"grader-{__version__}+{digest.hexdigest()[:16]}", f"python-{python}"


def installed(course_folders: Iterable[Path] = ()) -> list[str]:
    """Each library as `name-version`. A loose module in a course's folders counts as one too."""
    found = [name for folder in library_folders() for name in _distributions(Path(folder))]
    for folder in course_folders:
        found += _distributions(folder) or _loose_modules(folder)
    return sorted(set(found))


def add_course_libraries(root: Path, folders: Iterable[str], tell: Callable[[str], None]) -> None:
    """Lets a grader that is installed apart, as by pipx, use the course's own environment.

    Where both have a library, the grader's version is the one that is used.
    """
    found = [root / folder for folder in folders]
    for prefix in (root / ".venv", root / "venv"):
        if not (prefix / "pyvenv.cfg").is_file() or prefix.resolve() == Path(sys.prefix).resolve():
            continue
        packages = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
        if not packages.is_dir():
            tell(
                f"The libraries in {prefix} cannot be used: they are for another version of Python "
                f"than the grader's, {platform.python_version()}. Make both use the same version."
            )
        found.append(packages)
    for folder in found:
        if _distributions(folder) and str(folder.resolve()) not in sys.path:
            sys.path.append(str(folder.resolve()))


def _distributions(folder: Path) -> list[str]:
    names = os.listdir(folder) if folder.is_dir() else []
    endings = (".dist-info", ".egg-info")
    return [name.rpartition(".")[0] for name in names if name.endswith(endings)]


def _loose_modules(folder: Path) -> Iterator[str]:
    for path in folder.glob("[!._]*"):
        yield f"{path.name.partition('.')[0]}-{stamp_of([path])}"
