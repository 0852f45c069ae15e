"""The few lines of a built notebook that mean something to the judge."""

import contextlib
import json
import re
import textwrap
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from grader.notebook.read import Cell

DEFAULT_VARIANT = "default"
NO_PICTURE = "This picture appears once the answer above works"

# After a restart, the name `grader` is gone, and a bare call would end in a NameError.
_UNLESS_RESTARTED = ' if "grader" in dir() else print("Run the cells above first, from the top.")'
_CALL_END = rf"\)(?:{re.escape(_UNLESS_RESTARTED)})?;?"
_SELF_CHECK = re.compile(
    rf"""^(?:grader\.)?check\([ \t]*["']([\w.-]+)["'][ \t]*{_CALL_END}""", re.M
)
_SUMMARY = re.compile(rf"\s*grader\.check\({_CALL_END}\s*")
_HEADING = re.compile(r"^#{1,4} +([\w.-]*\w)", re.M)
_EXPLORE = "@grader.explore\ndef your_answer_at_work():\n"
_UNINDENTED = re.compile(r"\n[^\s#]")
_VARIANT = re.compile(r'^# Numbers drawn for (".{1,1000}")$', re.M)
_IMPORTS = re.compile(r"^[ \t]*(?:import|from) +([\w., ]+)", re.M)

# Each payload has a line to itself, which a syntax error does not quote. Format 1 had it inline.
_ENGINE_OPENS = 'exec(__import__("zlib").decompress(__import__("base64").b64decode("""'
_PRACTICE_OPENS = 'grader.setup("""'
_INLINE_PAYLOADS = ('exec(__import__("zlib").decompress(', 'grader.setup("')
_PRACTICE = re.compile(r'^ *grader\.setup\("(?:""\n)?([A-Za-z0-9+/=.]*)\n? *"+\)$', re.M)
_LONG_LINE = 200
# A traceback would quote the payloads, so nothing may leave the cell as an exception.
_GUARDED = """\
try:
    {engine_opens}
{engine}
    \""")), {{}})
    import grader
    {practice_opens}
{practice}
    \""")
except KeyboardInterrupt:
    print("The set-up was interrupted. Run this cell again.")
except Exception as _error:
    print(getattr(_error, "advice", "This cell is damaged. Copy it from a fresh notebook."))"""

# What is worth importing before the fork, by the word that gives it away in an import.
_HEAVY = {
    "sympy": ("sympy",),
    "matplotlib": ("matplotlib.pyplot",),
    "pylab": ("matplotlib.pyplot",),
    "pandas": ("pandas",),
    "scipy": ("scipy.linalg", "scipy.optimize", "scipy.special", "scipy.stats"),
    "seaborn": ("matplotlib.pyplot", "pandas", "seaborn"),
    "sklearn": (
        *("sklearn.cluster", "sklearn.compose", "sklearn.datasets", "sklearn.ensemble"),
        *("sklearn.impute", "sklearn.linear_model", "sklearn.model_selection", "sklearn.pipeline"),
    ),
    # Polars is not here, since importing it starts threads, which a fork would lose.
    "torch": ("torch",),
    "optim": ("torch._dynamo",),  # The first optimiser imports it, which takes seconds.
    "jax": ("jax",),
    "pint": ("pint",),
}


def self_check(problem: str | None) -> str:
    call = f'grader.check("{problem}")' if problem else "grader.check()"
    return call + _UNLESS_RESTARTED


def explore_cell(source: str) -> str:
    """Inside a function, the picture's variables stay out of the student's way."""
    return _EXPLORE + textwrap.indent(source.strip(), "    ")


def self_checked(source: str) -> list[str]:
    return _SELF_CHECK.findall(source) if "check(" in source else []


def is_summary(source: str) -> bool:
    return _SUMMARY.fullmatch(source) is not None


def headings(markdown: str, problems: Collection[str]) -> list[str]:
    """The problems whose heading the text holds."""
    return [word for word in _HEADING.findall(markdown) if word in problems]


def setup_code(practice: str, engine: str | None) -> str:
    if engine is None:
        return f'import grader\n{_PRACTICE_OPENS}\n{practice}\n""")'
    return _GUARDED.format(
        engine_opens=_ENGINE_OPENS, engine=engine, practice_opens=_PRACTICE_OPENS, practice=practice
    )


def practice_in(cells: Iterable[Cell]) -> str | None:
    return next((found[1] for cell in cells if (found := _PRACTICE.search(cell.source))), None)


def without_payloads(cell: Cell) -> Cell:
    """Blanks the long lines that grading has no use for: the self-check's, and pictures."""
    if len(cell.source) < _LONG_LINE:
        return cell
    lines = cell.source.split("\n")
    for index, line in enumerate(lines):
        if cell.kind != "code":
            lines[index] = "" if line.startswith("![") and len(line) > _LONG_LINE else line
        elif line.endswith((_ENGINE_OPENS, _PRACTICE_OPENS)) and index + 1 < len(lines):
            # The brackets still match, and nothing is unpacked.
            lines[index], lines[index + 1] = line.replace(_ENGINE_OPENS, '((("""'), ""
        elif line.startswith(_INLINE_PAYLOADS):
            lines[index] = ""
    return replace(cell, source="\n".join(lines))


def only_shows(source: str) -> bool:
    """Whether the cell is a self-check or a picture and no more, and so not worth running."""
    if source.startswith(_EXPLORE):
        return not _UNINDENTED.search(source, len(_EXPLORE) - 1)
    return is_summary(source) or _SELF_CHECK.fullmatch(source.strip()) is not None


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
    words |= {"optim" for source in run if "torch.optim" in source}
    return frozenset(library for word in words & _HEAVY.keys() for library in _HEAVY[word])
