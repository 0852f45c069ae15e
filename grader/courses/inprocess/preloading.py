"""Chooses what to import once, before the fork, instead of in every notebook."""

import re
import sys
from collections.abc import Iterator, Sequence

from grader.notebook.markers import heavy_libraries

_IMPORT = re.compile(r"^[ \t]*(?:import +([\w., ]+)|from +([\w.]+) +import +\(?([\w, ]*))", re.M)
_SHOWY = {"antigravity", "idlelib", "test", "this", "tkinter", "turtle"}
# Importing these starts no thread and reads nothing of a student's.
_SAFE = (sys.stdlib_module_names - _SHOWY) | {
    *("numpy", "scipy", "sympy", "mpmath", "pandas", "sklearn", "statsmodels", "networkx"),
    *("mpl_toolkits", "PIL", "nose", "pytest", "requests", "bs4", "yaml"),
}
_IN_PARTS = ("scipy", "sklearn", "PIL", "unittest")  # What is taken from these is often a module.
_PUBLIC_MODULE = re.compile(r"[a-zA-Z]\w*(\.[a-zA-Z]\w*)*")
# NumPy imports these only when a function needs them.
_ON_FIRST_USE = {
    re.compile(r"\b(np|numpy)\.testing\b"): ("numpy.testing",),
    re.compile(r"\b(loadtxt|genfromtxt|savetxt)\b"): ("bz2", "gzip", "lzma", "urllib.parse"),
    # Only where it finds this does tqdm.auto draw a widget, instead of writing to stderr.
    re.compile(r"\btqdm\b"): ("ipykernel.zmqshell",),
}


def preloaded(code: Sequence[str], files: Sequence[str]) -> frozenset[str]:
    """`files` lie beside the notebook, where one may have the name of a library."""
    local = {re.split(r"[./]", name)[0] for name in files}
    text = "\n".join(code)
    safe = {name for name in _imports(text) if name.partition(".")[0] in _SAFE - local}
    lazy = {name for use, names in _ON_FIRST_USE.items() if use.search(text) for name in names}
    heavy = heavy_libraries(code)
    pictures = {"grader.runtime.student.pictures"} if "matplotlib.pyplot" in heavy else set()
    return heavy | safe | lazy | pictures


def _imports(text: str) -> Iterator[str]:
    for plain, package, members in _IMPORT.findall(text):
        names = [item.split()[0] for item in (plain or members).split(",") if item.strip()]
        if package:
            names = [package, *(f"{package}.{name}" for name in names if package in _IN_PARTS)]
        yield from (name for name in names if _PUBLIC_MODULE.fullmatch(name))
