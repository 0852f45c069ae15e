"""What a cell's source says, without running it: the names that it binds, uses and changes."""

import ast
import re
import warnings
from dataclasses import dataclass, field

from grader.limits import MB

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)

_LONGEST = MB // 4
_MAGIC = re.compile(r"^([ \t]*)(?:%%?[A-Za-z]|!(?!=)).*", re.M)
_ASSIGNED_MAGIC = re.compile(r"^([ \t]*[\w, ]{1,200}=[ \t]*)[%!].*", re.M)
_CELL_BREAK = re.compile(r"^# %%[ \t]*$", re.M)
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.M | re.S)
_WORD = re.compile(r"\w+")
_BODY = re.compile(r"^((?:def|class) +\w+).*(?:\n(?:[ \t].*|$))*", re.M)
# The start of each statement, up to its first call or the `=` before that.
_TARGETS = re.compile(r"(?:^|[:;])[ \t(]*(?:[^(\n]*=|[^(\n]*)", re.M)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def parse(source: str) -> ast.Module | None:
    """The source's tree, or None if it is not plain Python or is too long to be worth it."""
    if len(source) > _LONGEST:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_cell(source: str) -> ast.Module | None:
    """As `parse`, for a cell that may hold IPython's `%magics` and `!commands`."""
    return parse(source) or parse(without_magics(source))


def without_magics(source: str) -> str:
    """Python on the same lines, unless the cell was not valid to begin with."""
    if parse(source):
        return source
    return _ASSIGNED_MAGIC.sub(r"\1get_ipython()", _MAGIC.sub(r"\1pass", source))


def syntax_error(source: str) -> SyntaxError | None:
    """Why `parse_cell` fails."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(without_magics(source))
    except SyntaxError as error:
        return error
    return None


def cells_of(file: str) -> list[str]:
    """The cells of one of a problem's files, which lines that say `# %%` divide."""
    return [cell.strip("\n") for cell in _CELL_BREAK.split(file) if cell.strip()]


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    lines: range  # From 1.
    text: str  # It runs by itself.


def statements_of(source: str) -> list[Statement]:
    """A cell's top-level statements, or none if it does not parse."""
    tree, lines = parse_cell(source), source.split("\n")
    found = []
    for node in tree.body if tree else ():
        span = lines_of(node)
        text = "\n".join(lines[span.start - 1 : span[-1]])
        shares_a_line = node.col_offset or ";" in lines[span[-1] - 1]
        found.append(Statement(node, span, ast.unparse(node) if shares_a_line else text))
    return found


def lines_of(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or node.lineno) + 1)


def compiles(source: str) -> bool:
    """Stricter than `parse`, which accepts a `return` outside any function."""
    if parse(source) is None:
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def fenced_code(markdown: str) -> list[str]:
    return _FENCED.findall(markdown[:50_000])


def bound_names(tree: ast.Module) -> dict[str, ast.stmt]:
    """The top-level definition or assignment that last binds each name."""
    bound: dict[str, ast.stmt] = {}
    for node in tree.body:
        if isinstance(node, DEFINITIONS):
            bound[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for part in (part for target in targets for part in ast.walk(target)):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                    bound[part.id] = node
    return bound


def mentions_definition(source: str, name: str) -> bool:
    """Whether the source seems to define the name. It works on source that does not parse."""
    if name not in source:
        return False
    word = rf"\b{re.escape(name)}\b"
    ways = rf"(?:def|class) +{word}|[\w, (]{{0,200}}{word}[\w, ):]{{0,200}}=(?!=)"
    imported = rf"(?:import|from) .{{0,200}}{word}"
    return re.search(rf"^[ \t]{{0,40}}(?:{ways}|{imported})", source, re.M) is not None


def possible_targets(source: str) -> set[str]:
    """The words that a cell may bind or change. It is rough, and much quicker than a parse."""
    return set(_WORD.findall(" ".join(_TARGETS.findall(_BODY.sub(r"\1", source)))))


@dataclass
class Names:
    """What some code does with the notebook's global names."""

    bound: set[str] = field(default_factory=set)  # In any way. `from m import *` binds "*".
    used: set[str] = field(default_factory=set)  # Read, at once or inside a function.
    changed: set[str] = field(default_factory=set)  # In place: `a[0] = 1`, `a.sort()`, `a += b`.


def names_in(code: ast.AST) -> Names:
    """For a statement or a whole cell. A method call counts as a change if its result is unused."""
    try:
        return _scope([code])
    except RecursionError:
        return Names()


def borrowed_names(statement: ast.stmt) -> set[str]:
    """Those that the statement binds only as a loop's counter, or after `as`.

    A loop with a `break` searches for a value, so its counter is meant to be kept.
    """
    if not isinstance(statement, ast.For | ast.While | ast.With | ast.If | ast.Try):
        return set()
    targets: list[ast.AST] = []
    assigned: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.For) and not any(isinstance(n, ast.Break) for n in ast.walk(node)):
            targets.append(node.target)
        elif isinstance(node, ast.withitem) and node.optional_vars:
            targets.append(node.optional_vars)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr):
            assigned |= names_in(node).bound
    return {name for target in targets for name in names_in(target).bound} - assigned


def defines_afresh(source: str, name: str) -> bool:
    """Whether the cell gives the name a value that owes nothing to the one that it had."""
    tree = parse_cell(source)
    for statement in tree.body if tree else ():
        names = names_in(statement)
        is_new = isinstance(statement, DEFINITIONS) or name not in names.used
        if is_new and name in names.bound - borrowed_names(statement):
            return True
    return False


def _scope(nodes: list[ast.AST]) -> Names:
    names = Names()
    declared_global: set[str] = set()
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            (names.used if isinstance(node.ctx, ast.Load) else names.bound).add(node.id)
        elif isinstance(node, ast.Global):
            declared_global.update(node.names)
        elif isinstance(node, (*DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)):
            outside, inside = _split_scope(node)
            inner = _scope(inside)
            # A method does not see the names of its class, so they hide no global.
            names.used |= inner.used if isinstance(node, ast.ClassDef) else inner.used - inner.bound
            if isinstance(node, DEFINITIONS):
                names.bound.add(node.name)
            waiting += outside
        else:
            _note_effects(node, names)
            waiting += ast.iter_child_nodes(node)
    if not isinstance(nodes[0], ast.Module):
        names.bound -= declared_global
    return names


def _split_scope(node: ast.AST) -> tuple[list[ast.AST], list[ast.AST]]:
    """The parts that are evaluated in the enclosing scope, and those in the new one."""
    if isinstance(node, _COMPREHENSIONS):
        return [node.generators[0].iter], list(ast.iter_child_nodes(node))
    if isinstance(node, ast.ClassDef):
        return [*node.decorator_list, *node.bases, *node.keywords], [*node.body]
    assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    if isinstance(node, ast.Lambda):
        return [*defaults], [node.args, node.body]
    return [*defaults, *node.decorator_list], [node.args, *node.body]


def _note_effects(node: ast.AST, names: Names) -> None:
    match node:
        case ast.alias(name=name, asname=alias):
            names.bound.add(alias or name.partition(".")[0])
        case (
            ast.arg(arg=name)
            | ast.ExceptHandler(name=str(name))
            | ast.MatchAs(name=str(name))
            | ast.MatchStar(name=str(name))
        ):
            names.bound.add(name)
        case ast.AugAssign(target=ast.Name(id=name)):
            names.used.add(name)
            names.changed.add(name)
        case (
            ast.Attribute(value=owner, ctx=ast.Store() | ast.Del())
            | ast.Subscript(value=owner, ctx=ast.Store() | ast.Del())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
        ):
            while isinstance(owner, ast.Attribute | ast.Subscript | ast.Call):
                owner = owner.func if isinstance(owner, ast.Call) else owner.value
            if isinstance(owner, ast.Name):
                names.changed.add(owner.id)
