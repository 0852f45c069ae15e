"""Writes the `checks.py` of one problem of an outline."""

import ast
import inspect
import re
from collections.abc import Callable, Collection, Iterable, Sequence

from grader.courses.native.outline.cells import ByHand, Check, Given, Sample, Solution, Written
from grader.judge.authoring import Problem
from grader.notebook.source import DEFINITIONS, Statement, names_in, parse_cell, statements_of

_METHODS = {name: method for name, method in vars(Problem).items() if not name.startswith("_")}
# A notebook may have a `problem` of its own, as with CVXPY, so only our methods count.
DECLARATION = re.compile(rf"^(@problem\.|problem\.(?=\w+\())({'|'.join(_METHODS)})\b", re.M)
_CAN_BE_HIDDEN = [n for n, f in _METHODS.items() if "practice" in inspect.signature(f).parameters]
_PREDEFINED = {"problem", "Problem", "close", "np"}


def statements(cells: Iterable[Given | Solution | Check | Sample]) -> list[Statement]:
    return [statement for cell in cells for statement in statements_of(cell.source)]


def behind(
    names: Collection[str],
    above: Sequence[Statement],
    usable: Callable[[ast.stmt], bool] = lambda _: True,
) -> tuple[list[str], set[str]]:
    """The statements that give these names their values, and all the names that those use."""
    wanted, reached, found = set(names), set(names), []
    for statement in reversed(above):
        does = names_in(statement.node)
        if usable(statement.node) and ("*" in does.bound or wanted & (does.bound | does.changed)):
            found.append(statement.text)
            wanted = (wanted - does.bound) | _taken_from_above(statement.node)
            reached |= does.used
    return found[::-1], reached


def _taken_from_above(node: ast.stmt) -> set[str]:
    """A loop's own variables are not among them."""
    if isinstance(node, ast.For | ast.With):
        heading = [node.iter] if isinstance(node, ast.For) else node.items
        own = [node.target] if isinstance(node, ast.For) else node.items
        used = {name for part in heading for name in names_in(part).used}
        bound = {name for part in own for name in names_in(part).bound}
        for statement in node.body:
            used |= _taken_from_above(statement) - bound
            bound |= names_in(statement).bound
        return used
    return names_in(node).used


def used_by(check: Check) -> set[str]:
    """The names that the check takes from the cells above it."""
    used: set[str] = set()
    bound: set[str] = set()
    for node in (statement.node for statement in statements([check])):
        does = names_in(node)
        used |= _taken_from_above(node) - bound
        bound |= does.bound
        if is_declaration(check):  # It names its answers in strings and parameters.
            used |= {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
            used |= {str(part.value) for part in ast.walk(node) if isinstance(part, ast.Constant)}
    return used


def is_declaration(check: Check) -> bool:
    """Whether the cell is a piece of checks.py, such as `problem.formula(...)`."""
    return not check.asserts_only and DECLARATION.search(check.source) is not None


def declaration(check: Check, above: Sequence[Statement]) -> str:
    """It runs in the judge, so it takes only imports, functions and constants from above."""
    source = _hidden(check.source) if check.hidden else check.source
    source = re.sub(r"(?m)^from grader import .*\bproblem\b.*$", "", source)
    for statement in statements_of(source):
        match statement.node:  # The heading has made the problem, with its title and points.
            case ast.Assign([ast.Name("problem")], ast.Call(ast.Name("Problem"), _, keywords)):
                kept = (each for each in keywords if each.arg in ("limits", "strand"))
                settings = (f"problem.{each.arg} = {ast.unparse(each.value)}" for each in kept)
                source = source.replace(statement.text, "\n".join(settings))
    tree = ast.parse(source)
    needed, _ = behind(names_in(tree).used - names_in(tree).bound, above, _runs_anywhere)
    return "\n".join([*needed, source]).strip()


def _runs_anywhere(node: ast.stmt) -> bool:
    if names_in(node).bound & _PREDEFINED:
        return False
    if isinstance(node, ast.Assign):
        return not any(isinstance(part, ast.Call) for part in ast.walk(node))
    return isinstance(node, (ast.Import, ast.ImportFrom, *DEFINITIONS))


def _hidden(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = [
                ast.Call(each, [], []) if _declares(each) else each for each in node.decorator_list
            ]
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and _declares(node.func):
            others = [keyword for keyword in node.keywords if keyword.arg != "practice"]
            node.keywords = [*others, ast.keyword("practice", ast.Constant(False))]
    return ast.unparse(tree)


def _declares(node: ast.expr) -> bool:
    match node:
        case ast.Attribute(value=ast.Name(id="problem"), attr=method):
            return method in _CAN_BE_HIDDEN
    return False


def snippet(check: Check, answers: Collection[str], setup: Sequence[str]) -> str:
    arguments = [quoted(check.source), f"name={literal(check.name)}"]
    arguments.append(f"answers=[{', '.join(map(literal, sorted(answers)))}]")
    if check.about:
        arguments.append(f"about={literal(check.about)}")
    if check.points is not None:
        arguments.append(f"points={check.points:.12g}")
    if check.hidden:
        arguments.append("practice=False")
    if check.asserts_only:
        arguments.append("asserts_only=True")
    if setup:
        arguments.append("setup=" + quoted("\n".join(setup)))
    return "problem.snippet(\n" + "".join(f"    {each},\n" for each in arguments) + ")"


def for_the_marker(cell: Written | ByHand, name: str, rubric: dict[str, float]) -> str:
    lines = ", ".join(f"{literal(line)}: {worth:.12g}" for line, worth in rubric.items())
    method = "written" if isinstance(cell, Written) else "by_hand"
    return f"problem.{method}({literal(name)}, {{{lines}}})"


def literal(text: str) -> str:
    plain = repr(text)
    return plain if '"' in text or "'" in text else f'"{plain[1:-1]}"'


def quoted(text: str, margin: str = "\n") -> str:
    """As an author would write it: in triple quotes, and raw if it has a backslash."""
    prefix = "r" if "\\" in text else ""
    for quotes in ('"""', "'''"):
        written = f"{prefix}{quotes}{margin}{text}{margin}{quotes}"
        match parse_cell(written):
            case ast.Module(body=[ast.Expr(value=ast.Constant(value=value))]):
                if value == f"{margin}{text}{margin}":
                    return written
    return repr(text)
