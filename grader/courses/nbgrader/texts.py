"""What can be told about a cell from its text alone."""

import ast
import functools
import re

from grader.notebook.read import parse
from grader.notebook.repair import bound_names, is_placeholder

_MAGIC = re.compile(r"^([ \t]*)[%!].*", re.M)
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
_WORD = re.compile(r"\w+")
_LONGEST = 50_000


def squeezed(source: str) -> str:
    """Editors change white space without being asked."""
    return "".join(source.split())


def words(source: str) -> frozenset[str]:
    return frozenset(_WORD.findall(source))


def likeness(these: frozenset[str], those: frozenset[str]) -> float:
    return len(these & those) / max(1, len(these | those))


def without_magics(source: str) -> str:
    """Python on the same lines, unless the cell was not valid to begin with."""
    return source if parse(source) else _MAGIC.sub(r"\1pass", source)


def tree_of(source: str) -> ast.Module | None:
    return parse(source) or parse(_MAGIC.sub(r"\1pass", source))


def as_code(text: str) -> str:
    """The code in a cell that was turned into Markdown."""
    fenced = "```" in text and parse(text) is None and _FENCED.findall(text[:_LONGEST])
    return "\n".join(fenced) if fenced else text


@functools.lru_cache(2048)
def _defined(source: str) -> frozenset[str]:
    tree = tree_of(as_code(source))
    bound = bound_names(tree) if tree else {}
    return frozenset(name for name, node in bound.items() if not _is_blank(node))


def defined(source: str) -> frozenset[str]:
    """The names that a cell gives a real value, rather than a placeholder."""
    return _defined(source) if len(source) < _LONGEST else frozenset()


def acted_on(source: str) -> frozenset[str]:
    """What a cell changes without naming it anew: `rows.sort()`, `table["a"] = 1`, `total += 1`."""
    tree = tree_of(as_code(source)) if len(source) < _LONGEST else None
    names = set()
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            node = node.value.func
        elif isinstance(node, ast.AugAssign):
            node = node.target
        elif not isinstance(node, ast.Attribute | ast.Subscript) or isinstance(node.ctx, ast.Load):
            continue
        while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        names.add(getattr(node, "id", ""))
    return frozenset(names - {"", "print", "display"})


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):  # One that only prints or plots is an answer too.
        calls = (
            isinstance(part, ast.Expr) and isinstance(part.value, ast.Call) for part in node.body
        )
        return is_placeholder(node) and not any(calls)
    return is_placeholder(node)
