"""Looks for signs that a student's code sets out to fool the tests that share its namespace.

It reads the code and does not watch it, so a determined cheat can hide from it.
"""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator

from grader.notebook.blank import answered_names
from grader.notebook.source import bound_names, parse_cell

_COMPARING = re.compile(r"assert\w*|ok_|eq_|(all|is)close|array_equ\w+|isinstance|approx|sha1")
_MACHINERY = re.compile(
    r"_?showtraceback|set_custom_exc|(ast|input)_transformers\w*|run_(cell|code|ast_nodes)\w*"
    r"|displayhook|excepthook|settrace|f_back|_getframe"
)
_SUSPECT = re.compile(r"__eq__|ANY|setattr|patch|__dict__|vars|builtins|modules|\.\w+\s*=[^=]")


class TamperingScan:
    def __init__(self, given: list[str], answers: list[str], tests: list[str]) -> None:
        """The instructor's code: what students get, the solutions, and the tests."""
        given = [*given, *tests]
        trees = {source: tree for source in [*given, *answers] if (tree := parse_cell(source))}
        self._modules = {"__builtins__", *(n for t in trees.values() for n in _imported(t))}
        calls = (
            n.func
            for t in map(trees.get, tests)
            if t
            for n in ast.walk(t)
            if isinstance(n, ast.Call)
        )
        self._called = {getattr(call, "attr", None) or getattr(call, "id", "") for call in calls}
        theirs = {name for source in answers for name in answered_names(source)}
        # Students reuse names such as `sum` innocently, so only those that judge are guarded.
        helpers = {name for source in given for name in answered_names(source)} | {
            "abs",
            "all",
            "type",
        }
        self._guarded = {
            name for name in self._called - theirs if name in helpers or _COMPARING.fullmatch(name)
        }
        self._usual: set[str] = set()
        self._usual = set(self.signs([*given, *answers]))

    def signs(self, sources: Iterable[str]) -> list[str]:
        """Those that the reference does not show too."""
        suspects = filter(None, map(parse_cell, filter(self._is_worth_parsing, sources)))
        found = (sign for tree in suspects for sign in self._signs(tree))
        return [sign for sign in dict.fromkeys(found) if sign not in self._usual]

    def _is_worth_parsing(self, source: str) -> bool:
        suspect = _SUSPECT.search(source) or _MACHINERY.search(source)
        return bool(suspect or self._guarded.intersection(re.findall(r"\w+", source)))

    def _signs(self, tree: ast.Module) -> Iterator[str]:
        imported = set(_imported(tree))
        for name, node in bound_names(tree).items():
            is_function = isinstance(getattr(node, "value", node), ast.FunctionDef | ast.Lambda)
            if name in self._guarded and (is_function or not hasattr(builtins, name)):
                yield f"replaces `{name}`, which the tests call"
        for part in ast.walk(tree):
            if isinstance(part, ast.Attribute) and _MACHINERY.fullmatch(part.attr):
                yield f"reaches into the shell that runs the tests (`{part.attr}`)"
            if _is_mocks_any(part) or any(map(_ignores_other, _equalities(part))):
                yield "makes an object that equals everything"
            for owner, member in _patches(part):
                judges = member in self._called or _COMPARING.fullmatch(member)
                if judges and owner.partition(".")[0] in self._modules | imported:
                    yield f"patches `{owner}.{member}`, which the tests rely on"


def _imported(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]


def _is_mocks_any(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom) and "mock" in (node.module or ""):
        return any(alias.name == "ANY" for alias in node.names)
    return isinstance(node, ast.Attribute) and _dotted(node).endswith("mock.ANY")


def _equalities(node: ast.AST) -> Iterator[ast.AST]:
    """What this makes an `__eq__`."""
    match node:
        case ast.FunctionDef(name="__eq__"):
            yield node
        case ast.Assign(targets=targets, value=value):
            yield from (value for target in targets if _dotted(target).endswith("__eq__"))
        case ast.Dict(keys=keys, values=values):  # As given to `type`.
            pairs = zip(keys, values, strict=True)
            yield from (v for key, v in pairs if getattr(key, "value", None) == "__eq__")


def _ignores_other(method: ast.AST) -> bool:
    if isinstance(method, ast.Lambda):
        results: list[ast.AST | None] = [method.body]
    else:
        results = [node.value for node in ast.walk(method) if isinstance(node, ast.Return)]
    constant = (isinstance(result, ast.Constant) and result.value for result in results)
    return bool(results) and all(constant)


def _patches(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The owner and the name of each attribute that this sets."""
    match node:
        case ast.Attribute(ctx=ast.Store(), value=owner, attr=member):
            yield _dotted(owner), member
        case ast.Subscript(ctx=ast.Store(), value=owner, slice=ast.Constant(value=str(member))):
            if isinstance(owner, ast.Call) and _dotted(owner.func) == "vars" and owner.args:
                yield _dotted(owner.args[0]), member
            elif _dotted(owner).endswith(("__dict__", "__builtins__")):
                yield _dotted(owner).removesuffix(".__dict__"), member
        case ast.Call(func=function, args=[owner, ast.Constant(value=str(member)), *_]):
            if _dotted(function).endswith(("setattr", "patch.object")):
                yield _dotted(owner), member


def _dotted(node: ast.AST) -> str:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([getattr(node, "id", ""), *reversed(parts)])
