"""Reads which of the notebook's names one top-level statement uses and sets."""

import ast
import contextlib
import dis
import types
from collections.abc import Callable, Iterator
from typing import NamedTuple

# How the file name of a cell's code begins. Numba caches only code that is named as IPython does.
CELL_FILE_PREFIX = "<ipython-input-"
_READS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# Methods that send their object elsewhere, and leave it as it was.
_OUTPUT_METHODS = ("to_", "save", "dump", "write")


class Names(NamedTuple):
    assigned: frozenset[str]
    changed: frozenset[str]  # In place, as by `xs.append(1)` or `table["a"] = 1`.
    read_now: frozenset[str]
    read_later: frozenset[str]  # By the functions that it defines, with the globals that they set.
    imports_all: bool
    is_conditional: bool  # It has a body, which may not have run.


def names_in(statement: ast.stmt, transform: Callable[[str], str]) -> Names:
    """`transform` turns a cell with magics into Python."""
    tree = ast.Module([statement, *_inside_magic(statement, transform)], [])
    try:
        code = compile(tree, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except SyntaxError:
        code = compile("", "", "exec")
    own = list(dis.get_instructions(code))
    nested = [step for inner in _nested(code) for step in dis.get_instructions(inner)]
    read_now = frozenset(step.argval for step in own if step.opname in _READS)
    later = frozenset(step.argval for step in nested if step.opname in (*_READS, "STORE_GLOBAL"))
    only_defines = isinstance(statement, _DEFINITIONS)
    return Names(
        assigned=frozenset(s.argval for s in own if s.opname in ("STORE_NAME", "STORE_GLOBAL")),
        changed=frozenset() if only_defines else frozenset(_changed(tree)),
        read_now=read_now if only_defines else read_now | later,  # A comprehension runs at once.
        read_later=later,
        imports_all=any(isinstance(n, ast.alias) and n.name == "*" for n in ast.walk(tree)),
        is_conditional=not only_defines and hasattr(statement, "body"),
    )


def _inside_magic(statement: ast.stmt, transform: Callable[[str], str]) -> list[ast.stmt]:
    """`%%time` and its like hold their code as text, in their last argument."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic" | "run_line_magic"), arguments)):
            with contextlib.suppress(SyntaxError, ValueError, IndexError):
                return ast.parse(transform(str(ast.literal_eval(arguments[-1])))).body
    return []


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield constant
            yield from _nested(constant)


def _changed(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Call(ast.Attribute(target, method))):
                if method.startswith(_OUTPUT_METHODS):
                    continue
            case ast.Attribute(target, ctx=ast.Store()) | ast.Subscript(target, ctx=ast.Store()):
                pass
            case _:
                continue
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            yield target.id
