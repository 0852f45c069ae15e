"""The working folder of a student process: its files, and its place among the imports."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """Creates a program as executable: zips lose modes, and the sandbox ignores `chmod`."""
    is_program = content.startswith((b"#!", b"\x7fELF")) or path.suffix == ".sh"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.touch(0o777 if is_program else 0o666, exist_ok=False)
    path.write_bytes(content)


def enter(folder: str, files: Mapping[str, bytes]) -> None:
    """As in IPython, its modules come after the standard library and before installed ones."""
    for name, content in files.items():
        write(Path(folder, name), content)
    os.chdir(folder)
    if process := sys.modules.get("multiprocessing.process"):  # Spawned workers import from there.
        vars(process)["ORIGINAL_DIR"] = folder
    installed = [
        index
        for index, entry in enumerate(sys.path)
        if os.path.basename(entry) in ("site-packages", "dist-packages")
    ]
    sys.path.insert(min(installed, default=0), "")


def prefer_own_grader_module(files: Mapping[str, bytes]) -> None:
    """A course from elsewhere may have a module of its own called `grader`."""
    if "grader.py" in files or "grader/__init__.py" in files:
        modules = (name.removesuffix(".py").removesuffix("/__init__") for name in files)
        for module in (name for name in modules if name.partition("/")[0] == "grader"):
            sys.modules.pop(module.replace("/", "."), None)
