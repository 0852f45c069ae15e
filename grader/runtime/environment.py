"""Says which software is installed, without importing any of it."""

import functools
import hashlib
import os
import platform
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader import __version__
from grader.cache import stamp_of
from grader.runtime.sandbox.readable import ENGINE, library_folders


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
    return sorted(found)


def _distributions(folder: Path) -> list[str]:
    names = os.listdir(folder) if folder.is_dir() else []
    endings = (".dist-info", ".egg-info")
    return [name.rpartition(".")[0] for name in names if name.endswith(endings)]


def _loose_modules(folder: Path) -> Iterator[str]:
    for path in folder.glob("[!._]*"):
        yield f"{path.name.partition('.')[0]}-{stamp_of([path])}"
