"""Runs from a notebook's set-up cell, where grader is not installed, so this file stands alone.

The engine, and any library that is missing, go into a folder of our own in the user's cache. That
works on a read-only or externally managed Python, and changes nothing that is installed.
"""

import base64
import contextlib
import hashlib
import importlib
import importlib.metadata
import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

_PIP_OPTIONS = ("--retries", "1", "--no-compile")  # Offline, it then gives up within seconds.
_IN_BROWSER = sys.platform == "emscripten"


class SetupFailed(Exception):
    def __init__(self, advice: str) -> None:
        self.advice = advice  # The cell prints this.


def start(engine: str, needed: "dict[str, str]", wanted: "dict[str, str]") -> None:
    """`needed` is for the self-check and `wanted` for the cells: requirements, by import name."""
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SetupFailed("This notebook needs Python 3.11 or later. Choose a newer kernel.")
    try:
        cache = _cache()
        libraries = cache / f"{sys.implementation.cache_tag}-{sysconfig.get_platform()}"
        if str(libraries) not in sys.path:
            sys.path.append(str(libraries))  # Last, so that it hides nothing that is installed.
            sys.path.insert(0, f"{libraries}-newer")
        _provide(needed, libraries)
        try:
            _provide(wanted, libraries)
        except SetupFailed as failure:  # The verdicts do not depend on a picture.
            print(failure.advice)
        _load(engine, cache)
    except OSError as error:
        raise SetupFailed(f"The set-up could not write its files ({error}). Make room.") from None
    except ImportError as error:
        advice = "Install or upgrade that library, or choose another kernel."
        raise SetupFailed(f"The set-up stopped: {error}. {advice}") from None


def _cache() -> Path:
    with contextlib.suppress(OSError, RuntimeError):
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "grader"
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
        return cache
    return Path(tempfile.mkdtemp(prefix="grader-self-check-"))


def _load(engine: str, cache: Path) -> None:
    """The practice cases were made for this engine, whichever other one may be installed."""
    import lzma

    home = cache / f"engine-{hashlib.sha256(engine.encode()).hexdigest()[:16]}"
    entry = home / "grader" / "__init__.py"
    for name, source in json.loads(lzma.decompress(base64.b64decode(engine))).items():
        if not (path := home / "grader" / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_suffix(f".{os.getpid()}")  # Another kernel may be doing the same.
            draft.write_text(source, encoding="utf-8")
            draft.replace(path)
    if getattr(sys.modules.get("grader"), "__file__", None) != str(entry):
        for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
            del sys.modules[name]
        spec = importlib.util.spec_from_file_location("grader", entry)
        assert spec and spec.loader
        sys.modules["grader"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["grader"])
    importlib.import_module("grader.selfcheck.notebook")


def _provide(requirements: "dict[str, str]", libraries: Path) -> None:
    importlib.invalidate_caches()
    missing = [need for name, need in requirements.items() if not importlib.util.find_spec(name)]
    # An old copy stays where it is, and this kernel alone gets a newer one.
    too_old = [need for need in requirements.values() if need not in missing and _is_too_old(need)]
    for needs, folder in ((missing, libraries), (too_old, Path(f"{libraries}-newer"))):
        if names := " ".join(map(_name_in, needs)):
            print(f"Installing {names} (only this once).")
            if _IN_BROWSER:
                _install_in_browser(needs, names)
            else:
                _install(needs, names, folder)
    importlib.invalidate_caches()


def _is_too_old(requirement: str) -> bool:
    name, _, lowest = requirement.partition(">=")
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        return bool(lowest) and _numbers(importlib.metadata.version(name)) < _numbers(lowest)
    return False


def _numbers(version: str) -> "list[int]":
    return [int(number) for number in re.findall(r"\d+", version)]


def _install(missing: "list[str]", names: str, libraries: Path) -> None:
    """Follows the dependencies itself, since pip would fetch those that are installed as well."""
    with tempfile.TemporaryDirectory(dir=libraries.parent) as draft:
        asked: set[str] = set()
        while missing:
            command = [*_installer(names), "--quiet", "--no-deps", "--target", draft, *missing]
            environment = os.environ | {"PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
            if subprocess.run(command, capture_output=True, env=environment).returncode:
                raise SetupFailed(
                    f"Could not download {names}. Check your connection, or install it in the "
                    "way that is usual on your system, and run this cell again."
                )
            asked.update(missing)
            fetched = list(importlib.metadata.distributions(path=[draft]))
            needs = {need for each in fetched for need in each.requires or ()}
            missing = [
                need
                for need in sorted(needs - asked)
                if "extra" not in need.partition(";")[2] and not _is_present(need, draft)
            ]
        # Nothing is moved in before all is there, so an interrupt leaves no half of a library.
        shutil.copytree(draft, libraries, dirs_exist_ok=True, copy_function=shutil.move)


def _installer(names: str) -> "list[str]":
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip", "install", *_PIP_OPTIONS]
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--python", sys.executable]
    for wheel in Path(sysconfig.get_path("stdlib"), "ensurepip").glob("_bundled/pip-*.whl"):
        return [sys.executable, str(wheel / "pip"), "install", *_PIP_OPTIONS]
    raise SetupFailed(f"This Python has no pip. Install {names}, and run this cell again.")


def _install_in_browser(missing: "list[str]", names: str) -> None:
    """Pyodide has no processes. It installs by awaiting, which not every browser allows here."""
    try:
        installer = "piplite" if importlib.util.find_spec("piplite") else "micropip"
        wait_for = importlib.import_module("pyodide.ffi").run_sync
        wait_for(importlib.import_module(installer).install(missing))
    except Exception:
        advice = f"Run `%pip install {names}` in a new cell, and then this cell again."
        raise SetupFailed(advice) from None


def _is_present(requirement: str, draft: str) -> bool:
    found = importlib.metadata.distributions(name=_name_in(requirement), path=[draft, *sys.path])
    return any(True for _ in found)


def _name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement, maxsplit=1)[0]
