"""Replaces the parts of Python that a sandbox would break, so that ordinary code runs under each.

Nothing here protects anything: a student can undo it all, and is then merely refused. The template
installs the stand-ins once. A Python that student code starts installs them again, through
`startup/sitecustomize.py`, so this package imports only the standard library and itself.
"""

import json
import os
import sys

from . import machine, paths, proc, processes, signals

_VARIABLE = "GRADER_STAND_INS"
_STARTUP_FOLDER = os.path.join(os.path.dirname(__file__), "startup")


def install(missing_features: list[str]) -> None:
    """It must come before the libraries are imported, as they keep the functions that they find."""
    machine.install()
    if "folders" in missing_features:
        paths.install_detours()
        processes.install_shared_memory()
    if "sockets" in missing_features:
        processes.install_connections()
    if "signals" in missing_features:
        signals.install()
    if "renaming" in missing_features:
        paths.install_renaming()


def install_in_libraries(missing_features: list[str]) -> None:
    if "folders" in missing_features and (torch := sys.modules.get("torch")):
        paths.install_in_torch(torch)
        processes.install_in_torch(torch)


def enter(missing_features: list[str], scratch: str, detours: dict[str, str]) -> None:
    """Points the stand-ins, in this process and those that it starts, at its own folders."""
    _locate(scratch, detours)
    os.environ[_VARIABLE] = json.dumps([missing_features, scratch, detours])
    os.environ["PYTHONPATH"] = _STARTUP_FOLDER
    if "proc" in missing_features:
        os.register_at_fork(after_in_child=proc.install)
    if detours:
        paths.lead_python_along_detours()


def install_in_subprocess() -> None:
    missing_features, scratch, detours = json.loads(os.environ[_VARIABLE])
    install(missing_features)
    _locate(scratch, detours)
    if "proc" in missing_features:
        proc.install()


def _locate(scratch: str, detours: dict[str, str]) -> None:
    paths.DETOURS.update(detours)
    signals.pipe_path = os.path.join(scratch, signals.PIPE_NAME)
