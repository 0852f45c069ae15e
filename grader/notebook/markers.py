"""The few lines of a built notebook that mean something to the judge."""

import contextlib
import json
import re
import textwrap
from collections.abc import Iterable

from msgspec.structs import replace

from grader.notebook.read import Cell

DEFAULT_VARIANT = "default"
NO_PICTURE = "This picture appears once the answer above works"

_SELF_CHECK = re.compile(r"""^(?:grader\.)?check\([ \t]*["']([\w.-]+)["'][ \t]*\);?""", re.M)
_SUMMARY = "grader.check()"
_EXPLORE = "@grader.explore\ndef your_answer_at_work():\n"
_UNINDENTED = re.compile(r"\n[^\s#]")
_VARIANT = re.compile(r'^# Numbers drawn for (".{1,1000}")$', re.M)
_PRACTICE = re.compile(r'^grader\.setup\("([A-Za-z0-9+/=]*)"\)$', re.M)
_LONG_LINE = 200
_PAYLOADS = ('exec(__import__("zlib").decompress(', 'grader.setup("')
_IMPORTS = re.compile(r"^[ \t]*(?:import|from) +([\w., ]+)", re.M)

# What is worth importing before the fork, by the word that gives it away in an import.
_HEAVY = {
    "sympy": ("sympy",),
    "matplotlib": ("matplotlib.pyplot",),
    "pylab": ("matplotlib.pyplot",),
    "pandas": ("pandas",),
    "scipy": ("scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats"),
    "seaborn": ("matplotlib.pyplot", "pandas", "seaborn"),
    "sklearn": ("sklearn.datasets", "sklearn.linear_model", "sklearn.model_selection"),
}


def self_check(problem: str | None) -> str:
    return f'grader.check("{problem}")' if problem else _SUMMARY


def explore_cell(source: str) -> str:
    """Inside a function, the picture's variables stay out of the student's way."""
    return _EXPLORE + textwrap.indent(source.strip(), "    ")


def self_checked(source: str) -> list[str]:
    return _SELF_CHECK.findall(source)


def practice_line(encoded: str) -> str:
    return f'grader.setup("{encoded}")'


def practice_in(cells: Iterable[Cell]) -> str | None:
    return next((found[1] for cell in cells if (found := _PRACTICE.search(cell.source))), None)


def engine_line(encoded: str) -> str:
    return f'exec(__import__("zlib").decompress(__import__("base64").b64decode("{encoded}")), {{}})'


def without_payloads(cell: Cell) -> Cell:
    """Blanks the long lines that grading has no use for: the self-check's, and pictures."""
    if len(cell.source) < _LONG_LINE:
        return cell
    starts = _PAYLOADS if cell.kind == "code" else ("![",)
    lines = ("" if line.startswith(starts) else line for line in cell.source.split("\n"))
    return replace(cell, source="\n".join(lines))


def only_shows(source: str) -> bool:
    """Whether the cell is a self-check or a picture and no more, and so not worth running."""
    if source.startswith(_EXPLORE):
        return not _UNINDENTED.search(source, len(_EXPLORE) - 1)
    return source.strip() == _SUMMARY or _SELF_CHECK.fullmatch(source.strip()) is not None


def variant_line(variant: str) -> str:
    return f"# Numbers drawn for {json.dumps(variant)}"


def variant_in(cells: Iterable[Cell]) -> str | None:
    for cell in cells:
        if found := _VARIANT.search(cell.source):
            with contextlib.suppress(ValueError):
                return str(json.loads(found[1])).encode(errors="replace").decode()
    return None


def heavy_libraries(sources: Iterable[str]) -> frozenset[str]:
    run = [source for source in sources if not only_shows(source)]
    lines = (line for source in run if "import" in source for line in _IMPORTS.findall(source))
    words = {word for line in lines for word in re.findall(r"\w+", line)}
    words |= {"scipy" for source in run if "lambdify" in source}  # Which SymPy then imports.
    return frozenset(library for word in words & _HEAVY.keys() for library in _HEAVY[word])
