"""Packs a notebook's set-up cell: the engine, the practice cases, and what to install for them."""

import ast
import base64
import functools
import json
import lzma
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.notebook import markers
from grader.notebook.source import parse_cell
from grader.selfcheck.payload import Payload

_ENGINE = Path(__file__).resolve().parents[1]
_PACKAGES = ("feedback", "formulas", "judge", "notebook", "notes", "runtime", "selfcheck", "values")

# Each requirement, by the name that it is imported under.
_FOR_THE_ENGINE = {"numpy": "numpy", "msgspec": "msgspec>=0.19"}
_FOR_FORMULAS = {"lark": "lark>=1.2", "flint": "python-flint>=0.9"}
# Only names that we know are installed: any other may be a stranger's package on PyPI.
_KNOWN_LIBRARIES = {
    name: name
    for name in ("matplotlib", "networkx", "pandas", "pint", "polars", "scipy", "seaborn", "sympy")
} | {"sklearn": "scikit-learn", "statsmodels": "statsmodels", "tqdm": "tqdm", "PIL": "pillow"}


def setup_code(payload: Payload, code: Iterable[str], *, with_engine: bool = True) -> str:
    """`code` is that of the other cells. With no engine, it needs grader to be installed."""
    cases = payload.encode()
    if not with_engine:
        return markers.setup_code(cases, None)
    imported = {name for source in code for name in _imported(source)}
    kinds = {kind for suite in payload.suites for kind in suite.kinds.values()}
    needed = _FOR_THE_ENGINE | (_FOR_FORMULAS if "formula" in kinds else {})
    wanted = {name: _KNOWN_LIBRARIES[name] for name in sorted(imported & _KNOWN_LIBRARIES.keys())}
    # A number may be typed as text, and any answer may come as a SymPy expression.
    if "number" in kinds or "sympy" in imported:
        wanted |= _FOR_FORMULAS
    return markers.setup_code(cases, _packed_engine(f"{needed!r}, {wanted!r}"))


def _imported(source: str) -> Iterator[str]:
    tree = parse_cell(source) if "import" in source else None
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]


@functools.cache
def _packed_engine(requirements: str) -> str:
    paths = [*_ENGINE.glob("*.py"), *(p for n in _PACKAGES for p in (_ENGINE / n).rglob("*.py"))]
    sources = {p.relative_to(_ENGINE).as_posix(): p.read_text(encoding="utf-8") for p in paths}
    engine = base64.b64encode(lzma.compress(json.dumps(sources, sort_keys=True).encode())).decode()
    program = f"{sources['selfcheck/bootstrap.py']}\nstart({engine!r}, {requirements})\n"
    return base64.b64encode(zlib.compress(program.encode())).decode()
