"""Finds what an answer's code uses, from the notebook's source alone.

A pattern is one of `SYNTAX`, "recursion", a method such as ".sort", a name of the notebook such as
"=helper", or a full name such as "builtins.sorted", "numpy.sum" or "scipy".
"""

import ast
import functools
import hashlib
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from grader.judge.checks.base import NotebookCode
from grader.judge.snippets.surroundings import imported_by
from grader.notebook.source import DEFINITIONS, Names, names_in, parse_cell

SYNTAX: dict[str, tuple[type, ...]] = {
    "for": (ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp),
    "while": (ast.While,),
    "if": (ast.If, ast.IfExp),
    "try": (ast.Try,),
    "lambda": (ast.Lambda,),
    "yield": (ast.Yield, ast.YieldFrom),
    "global": (ast.Global,),
    "**": (ast.Pow,),
    "@": (ast.MatMult,),
    "*": (ast.Mult,),
    "/": (ast.Div,),
    "//": (ast.FloorDiv,),
    "%": (ast.Mod,),
}
PLAIN_TYPES = (list, str, dict, set)
_NAMESPACES = re.compile(r"builtins|__dict__|vars\(|globals\(")
_BY_NAME = ("getattr", "eval", "exec", "__import__", "import_module", "methodcaller", "agg")


class Use(NamedTuple):
    is_certain: bool
    cell: int
    line: int


class _Statement(NamedTuple):
    cell: int
    node: ast.stmt
    names: Names


def digest_of_statement(node: ast.stmt) -> bytes:
    """It is the same for every version of Python, and for any layout of the code."""
    text = "".join(ast.unparse(node).split()).translate(dict.fromkeys(map(ord, "()'\"")))
    return hashlib.blake2b(text.encode(), digest_size=8).digest()


def has_method_form(pattern: str) -> bool:
    """Whether `x.sum()` is another way to call this library function."""
    package, name = pattern.partition(".")[0], pattern.rpartition(".")[2]
    if package in ("torch", "pandas"):
        return name != package and name.islower()
    return package == "numpy" and hasattr(np.ndarray, name)


class AnswerCode:
    """The statements that make one answer, with the student's helpers behind it."""

    def __init__(
        self, answer: str, code: NotebookCode, given: Collection[bytes], trusted: Collection[str]
    ) -> None:
        """What was `given` is left out, and so are the `trusted` answers of earlier problems."""
        self._answer, self._sources = answer, code.sources
        self._statements: list[_Statement] = []
        self._imports: dict[str, str] = {}
        self._defined: set[str] = set()
        self._gather(code.defined_in.get(answer, 0), given, trusted)
        nodes = [node for each in self._statements for node in ast.walk(each.node)]
        for node in nodes:
            self._imports |= {name: origin for name, (origin, _) in imported_by(node).items()}
        self._classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        methods = (part for n in nodes if isinstance(n, ast.ClassDef) for part in n.body)
        self._own_methods = {part.name for part in methods if isinstance(part, DEFINITIONS)}
        assigned = (n for n in nodes if isinstance(n, ast.Assign) and self._makes_own(n.value))
        self._own_objects = {"self", *(ast.unparse(n.targets[0]) for n in assigned)}

    @property
    def is_visible(self) -> bool:
        """An answer that comes from a module of the student's own cannot be read."""
        imported = self._answer in self._imports
        return bool(self._statements) and not imported

    def uses(self, pattern: str) -> list[Use]:
        if pattern == "recursion":
            return list(self._recursion())
        if self._answer in self._imports and self._is(self._imports[self._answer], pattern):
            return [Use(True, self._statements[0].cell, self._statements[0].node.lineno)]
        return [
            Use(is_certain and not is_aside, each.cell, getattr(node, "lineno", each.node.lineno))
            for each in self._statements
            for node, is_aside in _walk(each.node)
            if (is_certain := self._match(node, pattern, each.names)) is not None
        ]

    def _gather(self, answer_cell: int, given: Collection[bytes], trusted: Collection[str]) -> None:
        end = (max(self._sources, default=0) + 1, 0)
        waiting, seen = [(self._answer, end)], set()
        while waiting:
            name, before = waiting.pop()
            for each in self._setting(name, before, answer_cell if name == self._answer else None):
                place = each.cell, each.node.lineno
                self._imports |= {n: origin for n, (origin, _) in imported_by(each.node).items()}
                self._defined.add(name)
                if (*place, each.node.col_offset) in seen or digest_of_statement(
                    each.node
                ) in given:
                    continue
                seen.add((*place, each.node.col_offset))
                self._statements.append(each)
                # A function looks its names up when it is called.
                is_late = any(
                    isinstance(n, (*DEFINITIONS, ast.Lambda)) for n in ast.walk(each.node)
                )
                used = each.names.used - set(trusted)
                waiting += [(other, end if is_late else place) for other in sorted(used)]
        for source in self._sources.values():
            for node, _ in _statements_of(source) if "import *" in source else ():
                self._imports |= {n: o for n, (o, _) in imported_by(node).items() if n[0] == "*"}

    def _setting(
        self, name: str, before: tuple[int, int], last_cell: int | None
    ) -> Iterator[_Statement]:
        """From the last statement that changes the name back to the one that binds it."""
        for cell in sorted(self._sources, reverse=True):
            statements = _statements_of(self._sources[cell]) if name in self._sources[cell] else ()
            for node, names in reversed(statements):
                if (cell, node.lineno) >= before:
                    continue
                binds = name in names.bound and (last_cell is None or cell <= last_cell)
                if binds or name in names.changed:
                    yield _Statement(cell, node, names)
                is_compound = isinstance(node, ast.If | ast.For | ast.While | ast.Try)
                if (
                    binds
                    and not is_compound
                    and (name not in names.used or isinstance(node, DEFINITIONS))
                ):
                    return

    def _match(self, node: ast.AST, pattern: str, names: Names) -> bool | None:
        """True for a certain use, False for a doubtful one, and None for none."""
        if isinstance(getattr(node, "op", node), SYNTAX.get(pattern, ())):
            return True
        last = pattern.rpartition(".")[2].removeprefix("=")
        match node:
            case ast.Name(id=name) if pattern == f"={name}":
                return True if name in names.used else None
            case ast.Name() | ast.Attribute() if self._is(self._origin(node, names, last), pattern):
                return True
            case ast.Call(func=ast.Attribute(value=owner, attr=method)) if method == last:
                if pattern == f".{method}" or has_method_form(pattern):
                    return self._method_use(owner, method, pattern, names)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in _BY_NAME:
                texts = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
                named = re.compile(rf"(?<!\w){re.escape(last)}(?!\w)")
                return False if any(named.search(str(text)) for text in texts) else None
            case ast.Subscript(value=table, slice=ast.Constant(value=key)) if key == last:
                return False if _NAMESPACES.search(ast.unparse(table)) else None
        return None

    def _method_use(self, owner: ast.expr, method: str, pattern: str, names: Names) -> bool | None:
        if self._origin(owner, names, "").partition(".")[0] not in ("", "builtins"):
            return None  # A library's function of the same name.
        if method in self._own_methods:
            is_own = ast.unparse(owner) in self._own_objects or self._makes_own(owner)
            return None if is_own else False
        # With `numpy.sort` banned, `xs.sort()` may be a list's.
        return pattern.startswith(".") or not any(hasattr(cls, method) for cls in PLAIN_TYPES)

    def _makes_own(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") in self._classes

    def _origin(self, node: ast.AST, names: Names, sought: str) -> str:
        if isinstance(node, ast.Attribute):
            owner = self._origin(node.value, names, "")
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
            return ""
        if node.id in self._imports:
            return self._imports[node.id]
        if node.id not in names.used or node.id in self._defined:
            return ""
        if node.id == "__builtins__":
            return "builtins"
        starred = [module for name, module in self._imports.items() if name.startswith("* ")]
        return (
            f"{starred[-1]}.{node.id}" if starred and node.id == sought else f"builtins.{node.id}"
        )

    def _is(self, origin: str, pattern: str) -> bool:
        """A library offers one function under several paths, so only the two ends must agree."""
        ours, theirs = pattern.split("."), origin.split(".")
        if ours[0] == "builtins":  # A star import may or may not have replaced it.
            is_starred = f"* {origin.rpartition('.')[0]}" in self._imports
            return theirs[-1] == ours[-1] and (origin == pattern or is_starred)
        same_ends = len(theirs) > 1 and (theirs[0], theirs[-1]) == (ours[0], ours[-1])
        return bool(origin) and (same_ends or theirs[: len(ours)] == ours)

    def _recursion(self) -> Iterator[Use]:
        """Each function that can come round to itself, alone or through others."""
        functions: dict[str, tuple[ast.AST, Use]] = {}
        for each in self._statements:
            for node in ast.walk(each.node):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    functions[node.name] = node, Use(True, each.cell, node.lineno)
                elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
                    functions[ast.unparse(node.targets[0])] = (
                        node.value,
                        Use(True, each.cell, node.lineno),
                    )
        calls = {
            name: self._called_by(node) & functions.keys() for name, (node, _) in functions.items()
        }
        for name, (_, use) in functions.items():
            reached, waiting = set(), list(calls[name])
            while waiting:
                reached.add(callee := waiting.pop())
                waiting += calls[callee] - reached
            if name in reached:
                yield use

    def _called_by(self, function: ast.AST) -> set[str]:
        """A function that is passed on, as to `map`, counts as called."""
        attributes = (n.attr for n in ast.walk(function) if isinstance(n, ast.Attribute))
        return names_in(function).used | self._own_methods.intersection(attributes)


@functools.lru_cache(maxsize=256)
def _statements_of(source: str) -> list[tuple[ast.stmt, Names]]:
    tree = parse_cell(source)
    return [(node, names_in(node)) for node in tree.body] if tree else []


def _walk(statement: ast.stmt) -> Iterator[tuple[ast.AST, bool]]:
    """Each node, and whether it only asserts or prints. Annotations and type tests are left out."""
    waiting: list[tuple[ast.AST, bool]] = [(statement, False)]
    while waiting:
        node, is_aside = waiting.pop()
        yield node, is_aside
        called = getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""
        left_out = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        left_out += node.args[1:] if called == "isinstance" and isinstance(node, ast.Call) else []
        for child in ast.iter_child_nodes(node):
            if child not in left_out and not isinstance(child, ast.operator):
                only_shown = called == "print" and child is not getattr(node, "func", None)
                waiting.append((child, is_aside or only_shown or isinstance(node, ast.Assert)))
