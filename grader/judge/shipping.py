"""Ships an author's function to the self-check as source, with only what it refers to.

A pickle would tie the student to the instructor's version of Python.
"""

import ast
import importlib
import inspect
import linecache
import symtable
import sys
import types
from typing import Any

from grader.judge.plain import packed, unpacked
from grader.judge.problem import AUTHORS_MODULE
from grader.runtime.wire.peer import library_place
from grader.values.packing import Unsendable

Shipped = list[Any]  # A tag, then its parts.


class Unshippable(Exception):
    pass


def ship(value: Any, within: tuple[object, ...] = ()) -> Shipped:
    if isinstance(value, types.ModuleType):
        if value.__name__ == AUTHORS_MODULE:
            raise Unshippable("import the names that it needs from a shared module, not the module")
        return ["module", value.__name__]
    if isinstance(value, types.FunctionType | type) and value.__module__ == AUTHORS_MODULE:
        return _definition(value, within)
    if place := library_place(value) or _importable(value):
        return ["library", *place]
    try:
        return ["data", packed(value)]
    except Unsendable:
        if isinstance(value, dict):
            return ["dict", [[ship(k, within), ship(v, within)] for k, v in value.items()]]
        if isinstance(value, list | tuple):
            return ["list", [ship(item, within) for item in value]]
        raise Unshippable(f"it needs a {type(value).__name__}, which cannot ship") from None


def rebuild(shipped: Shipped) -> Any:
    match shipped:
        case ["module", name]:
            return importlib.import_module(name)
        case ["library", module, name]:
            return getattr(importlib.import_module(module), name)
        case ["data", data]:
            return unpacked(data, symbolic=True, live=True)
        case ["list", items]:
            return [rebuild(item) for item in items]
        case ["dict", pairs]:
            return {rebuild(key): rebuild(item) for key, item in pairs}
    _, name, source, needs, defaults = shipped
    namespace = {need: rebuild(value) for need, value in needs.items()}
    namespace["__name__"] = AUTHORS_MODULE
    filename = f"check {hash(source)}"  # Feedback finds the line of a failed assertion by this.
    linecache.cache[filename] = len(source), None, source.splitlines(True), filename
    exec(compile(source, filename, "exec", optimize=0), namespace)
    if defaults:
        namespace[name].__defaults__ = tuple(rebuild(defaults))
    return namespace[name]


def sources(shipped: object) -> list[str]:
    """All the source that a shipped value holds, for validation to search."""
    if isinstance(shipped, dict):
        shipped = list(shipped.values())
    if not isinstance(shipped, list | tuple):
        return []
    own = [shipped[2]] if shipped and shipped[0] == "source" else []
    return own + [source for part in shipped for source in sources(part)]


def _importable(value: Any) -> tuple[str, str] | None:
    module, name = getattr(value, "__module__", None), getattr(value, "__name__", None)
    if not isinstance(module, str) or not isinstance(name, str):
        return None
    return (module, name) if getattr(sys.modules.get(module), name, None) is value else None


def _definition(value: Any, within: tuple[object, ...]) -> Shipped:
    if any(value is outer for outer in within):
        raise Unshippable(f"{value.__name__} is part of a cycle of functions")
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [member for member in members if isinstance(member, types.FunctionType)]
    if not functions:
        raise Unshippable(f"the class {value.__name__} has no methods")
    node = _node(value, functions[0].__code__)
    defaults = None
    if not isinstance(node, ast.ClassDef):  # A default may come from a loop that has ended.
        node.args.defaults = [ast.Constant(None) for _ in node.args.defaults]
        defaults = ship(value.__defaults__, (*within, value)) if value.__defaults__ else None
    if isinstance(node, ast.FunctionDef):
        node.decorator_list = []
    name = "function" if isinstance(node, ast.Lambda) else value.__name__
    source = (
        f"function = {ast.unparse(node)}" if isinstance(node, ast.Lambda) else ast.unparse(node)
    )
    visible = dict(functions[0].__globals__)
    for function in functions:
        visible |= inspect.getclosurevars(function).nonlocals
    needs = {
        need: ship(visible[need], (*within, value))
        for need in sorted(_free_names(source))
        if need in visible and visible[need] is not value and need != "__class__"
    }
    return ["source", name, source, needs, defaults]


def _free_names(source: str) -> set[str]:
    tables, names = [symtable.symtable(source, "<check>", "exec")], set()
    while tables:
        table = tables.pop()
        names |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        tables += table.get_children()
    return names


def _node(value: Any, code: types.CodeType) -> ast.FunctionDef | ast.ClassDef | ast.Lambda:
    tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    places = [(line, column or 0) for line, _, column, end in code.co_positions() if line and end]

    def holds(node: Any) -> object:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        if not isinstance(node, ast.Lambda):
            return node.name == value.__name__ and first <= code.co_firstlineno <= node.end_lineno
        start, end = (
            (node.body.lineno, node.body.col_offset),
            (node.end_lineno, node.end_col_offset),
        )
        inside = all(start <= place <= end for place in places)
        return value.__name__ == "<lambda>" and first == code.co_firstlineno and inside

    kinds = (ast.FunctionDef, ast.ClassDef, ast.Lambda)
    found = [node for node in ast.walk(tree) if isinstance(node, kinds) and holds(node)]
    if not found:
        raise Unshippable(f"the source of {value.__name__} was not found")
    return found[-1]
