"""Leads Python's file functions along detours: from /tmp to the student's own folder, say."""

import builtins
import errno
import functools
import io
import os
import re
import sys
from collections.abc import Callable
from importlib.machinery import FileFinder
from typing import Any

DETOURS: dict[str, str] = {}  # From a folder, to the path that stands for it.

_ONE_PATH = """access chdir chmod listdir listxattr lstat mkdir mkfifo open readlink remove rmdir
    scandir stat statvfs truncate unlink utime"""
_TWO_PATHS = "link rename replace symlink"
_FEATURE_SETS = (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks)


def detour(path: Any, detours: dict[str, str] = DETOURS) -> Any:
    """The path by the detour of its nearest folder that has one. Anything else stays as it is."""
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or not text.startswith(tuple(detours)):
        return path
    folders = [folder for folder in detours if f"{text}/".startswith(f"{folder}/")]
    if not folders:
        return path
    nearest = max(folders, key=len)
    return detours[nearest] + text.removeprefix(nearest)


def detour_in_command(command: str) -> str:
    return re.sub(r"(?<![\w./])/[\w./-]+", lambda path: detour(path[0]), command)


class _Detouring:
    """A class, as a function would become a method where a library keeps it in a class."""

    def __init__(self, function: Callable[..., Any], paths: int = 1) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._paths = paths
        for functions in _FEATURE_SETS:
            if function in functions:
                functions.add(self)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        paths = map(detour, args[: self._paths])
        return self._function(*paths, *args[self._paths :], **keywords)

    def __reduce__(self) -> str:
        return self._function.__name__


def install_detours() -> None:
    for names, paths in ((_ONE_PATH, 1), (_TWO_PATHS, 2)):
        vars(os).update({name: _Detouring(getattr(os, name), paths) for name in names.split()})
    vars(builtins)["open"] = vars(io)["open"] = _Detouring(open)
    sys.path_hooks.insert(0, functools.partial(_detouring_finder, sys.path_hooks[-1]))
    try:
        import sqlite3
    except ImportError:
        return
    vars(sqlite3)["connect"] = _Detouring(sqlite3.connect)


def install_in_torch(torch: Any) -> None:
    """It opens the file to save to from C++."""
    save = torch.save
    torch.save = functools.wraps(save)(lambda obj, f, *a, **k: save(obj, detour(f), *a, **k))


def _detouring_finder(usual_finder: Callable[[str], Any], folder: str) -> Any:
    if (other := detour(folder)) == folder:
        raise ImportError("this folder has no detour")
    return usual_finder(other)


def lead_python_along_detours() -> None:
    """Lets this Python import, and start another, where its own folders have detours."""
    for folder, finder in list(sys.path_importer_cache.items()):
        if isinstance(finder, FileFinder) and detour(folder) != folder:
            del sys.path_importer_cache[folder]
    program = os.path.realpath(sys.executable)
    if (detour(program), detour(sys.executable)) != (program, sys.executable):
        # The new Python cannot find its libraries from its own place, so it is told each of them.
        vars(sys)["executable"] = vars(sys)["_base_executable"] = detour(program)
        _prepend("PATH", os.path.dirname(program))
        _prepend("LD_LIBRARY_PATH", f"{sys.base_prefix}/lib")
        os.environ["PYTHONHOME"] = detour(sys.base_prefix)
        os.environ["PYTHONPATH"] = ":".join([os.environ["PYTHONPATH"], *filter(None, sys.path)])
        if spawn := sys.modules.get("multiprocessing.spawn"):
            spawn.set_executable(sys.executable)
    for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH"):
        if name in os.environ:
            os.environ[name] = ":".join(map(detour, os.environ[name].split(":")))


def _prepend(variable: str, folder: str) -> None:
    os.environ[variable] = ":".join(filter(None, [folder, os.environ.get(variable)]))


def install_renaming() -> None:
    """The first Landlock lets no file move to another folder, so it is copied and deleted."""
    vars(os).update(rename=_or_by_copying(os.rename), replace=_or_by_copying(os.replace))


def _or_by_copying(rename: Callable[..., None]) -> Callable[..., None]:
    def move(src: Any, dst: Any, **options: Any) -> None:
        import shutil

        try:
            rename(src, dst, **options)
        except OSError as error:
            if error.errno != errno.EXDEV or options:
                raise
            if os.path.isdir(src) and not os.path.islink(src):
                shutil.copytree(src, dst, symlinks=True, dirs_exist_ok=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst, follow_symlinks=False)
                os.unlink(src)

    return move
