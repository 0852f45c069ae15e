"""Takes out of the student's program whatever only served to make the expected values.

The assertions have lost their expected operands already. What remains are the statements that
computed those, the columns that held them in a table of cases, and the arguments that passed them
to a helper. The result is tried on the solution, so a step too far is noticed.
"""

import ast
import copy
from collections.abc import Iterator

from grader.judge.snippets.dependence import (
    Dependence,
    Level,
    Variable,
    arguments_of,
    call_to,
    loads,
    parts_of,
    root_of,
    variable,
)
from grader.judge.snippets.surroundings import mentions_chance

_BLOCKS = ("body", "orelse", "finalbody")


def hide(tree: ast.Module, secrets: set[Variable], dependence: Dependence) -> None:
    """Changes the tree. `secrets` are the variables that went into the expected operands."""
    for block in _blocks(tree):
        block[:] = [part for node in block for part in _separately(node)]
    before = None
    while before != (now := ast.dump(tree)):  # Each step can leave more that nothing uses.
        before = now
        _blank_arguments(tree, secrets - loads(tree), dependence)
        _blank_tables(tree, secrets)
        _drop_statements(tree, secrets, dependence)


def _separately(node: ast.stmt) -> list[ast.stmt]:
    """`a, b = [1], [2]` as two statements, so that one of them can go."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            is_plain = all(isinstance(name, ast.Name) for name in names)
            is_a_swap = loads(node.value).intersection(map(variable, names))
            if is_plain and len(names) == len(values) and not is_a_swap:
                pairs = zip(names, values, strict=True)
                return [ast.Assign([name], value, lineno=0) for name, value in pairs]
    return [node]


def _blank_arguments(tree: ast.Module, unused: set[Variable], dependence: Dependence) -> None:
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and (
            function := dependence.functions.get(variable(call.func))
        ):
            arguments = arguments_of(call, function) or {}
            blank = [
                argument
                for parameter, argument in arguments.items()
                if parameter in unused and _can_go(argument, dependence)
            ]
            call.args = [ast.Constant(None) if each in blank else each for each in call.args]
            for keyword in call.keywords:
                keyword.value = ast.Constant(None) if keyword.value in blank else keyword.value


def _blank_tables(tree: ast.Module, secrets: set[Variable]) -> None:
    for loop in ast.walk(tree):
        if isinstance(loop, ast.For):
            names = filter(None, map(root_of, parts_of(loop.target)))
            if secrets.intersection(map(variable, names)):
                loop.iter = _Tables(tree, loop, secrets).blanked(loop.target, loop.iter)


class _Tables:
    """Blanks, in what one loop runs over, the parts that the student's program does not read."""

    def __init__(self, tree: ast.Module, loop: ast.For, secrets: set[Variable]) -> None:
        self._tree = tree
        self._loop = loop
        self._secrets = secrets

    def blanked(self, target: ast.expr, items: ast.expr) -> ast.expr:
        targets = target.elts if isinstance(target, ast.Tuple | ast.List) else []
        if isinstance(items, ast.Call):
            if (lists := call_to(items, "zip")) and len(lists) == len(targets):
                items.args = list(map(self.blanked, targets, lists))
            elif (counted := call_to(items, "enumerate")) and len(targets) == 2:
                counted[0] = self.blanked(targets[1], counted[0])
            elif isinstance(items.func, ast.Attribute) and items.func.attr == "items":
                table = self._written_out(items.func.value)
                if isinstance(table, ast.Dict) and len(targets) == 2:
                    table.values = [self._row(targets[1], value) for value in table.values]
                    items.func.value = table
            return items
        table = self._written_out(items)
        if isinstance(table, ast.Call) and ast.unparse(table.func).endswith(("array", "tensor")):
            table = table.args[0] if self._is_unread(target) and table.args else table
        if not isinstance(table, ast.List | ast.Tuple):
            return items
        return ast.List([self._row(target, row) for row in table.elts], ast.Load())

    def _row(self, target: ast.expr, row: ast.expr) -> ast.expr:
        if isinstance(row, ast.Starred):
            return row
        if self._is_unread(target):
            return ast.Constant(None)
        if isinstance(target, ast.Tuple | ast.List) and isinstance(row, ast.Tuple | ast.List):
            if len(target.elts) == len(row.elts):
                row.elts = list(map(self._row, target.elts, row.elts))
        elif (keys := self._keys_read(target)) is not None:
            if isinstance(row, ast.Dict):
                names = [getattr(key, "value", None) for key in row.keys]
                row.values = list(map(_kept_if, (name in keys for name in names), row.values))
            elif isinstance(row, ast.Tuple | ast.List):
                row.elts = [_kept_if(index in keys, item) for index, item in enumerate(row.elts)]
        return row

    def _uses(self, target: ast.expr) -> list[ast.Name]:
        names = (node for part in self._loop.body for node in ast.walk(part))
        return [n for n in names if isinstance(n, ast.Name) and variable(n) == variable(target)]

    def _is_unread(self, target: ast.expr) -> bool:
        return variable(target) in self._secrets and not self._uses(target)

    def _keys_read(self, target: ast.expr) -> set[object] | None:
        """The keys, if the row is only ever read as `row["key"]` or `row[0]`."""
        keys = {
            id(node.value): node.slice.value
            for node in ast.walk(self._loop)
            if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)
        }
        uses = [id(name) for name in self._uses(target)]
        if variable(target) not in self._secrets or not keys.keys() >= set(uses):
            return None
        return {keys[use] for use in uses}

    def _written_out(self, items: ast.expr) -> ast.expr:
        """A copy of the table that a name was last given above the loop, or the expression."""
        if not isinstance(items, ast.Name):
            return items
        for block in _blocks(self._tree):
            above = next((block[:i] for i, s in enumerate(block) if self._loop in ast.walk(s)), [])
            for node in reversed(above):
                if isinstance(node, ast.Assign) and variable(node.targets[0]) == variable(items):
                    return copy.deepcopy(node.value)
                if variable(items) in _fed_by(node):  # It is changed after it was written out.
                    return items
        return items


def _kept_if(is_read: bool, item: ast.expr) -> ast.expr:
    return item if is_read else ast.Constant(None)


def _drop_statements(tree: ast.Module, secrets: set[Variable], dependence: Dependence) -> None:
    spare: dict[ast.AST, set[Variable]] = {}
    needed: set[Variable] = set()
    waiting: list[ast.AST] = [tree]
    while waiting:
        node = waiting.pop()
        fed = _fed_by(node) if isinstance(node, ast.stmt) else set()
        if fed and fed <= secrets and _can_go(node, dependence):
            spare[node] = fed
        elif isinstance(node, ast.Name):
            needed |= loads(node)
        else:
            waiting += ast.iter_child_nodes(node)
    while feeding := [node for node, fed in spare.items() if fed & needed]:
        for node in feeding:
            del spare[node]
            needed |= loads(node)
    for block in _blocks(tree):
        block[:] = [node for node in block if node not in spare] or [ast.Pass()]


def _fed_by(node: ast.stmt) -> set[Variable]:
    """The variables that the statement sets or changes, if it does nothing else."""
    match node:
        case ast.Assign(targets=targets):
            roots = [root_of(part) for target in targets for part in parts_of(target)]
        case (
            ast.AugAssign(target=target)
            | ast.AnnAssign(target=target)
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=target)))
        ):
            roots = [root_of(target)]
        case ast.FunctionDef() | ast.ClassDef():
            return {variable(node)}
        case ast.For() | ast.While() | ast.If():
            each = [_fed_by(inner) for inner in (*node.body, *node.orelse)]
            return set().union(*each) if all(each) else set()
        case _:
            return set()
    return {variable(root) for root in roots if root} if all(roots) else set()


def _can_go(node: ast.AST, dependence: Dependence) -> bool:
    """A random draw stays, or the draws after it would differ from the solution's."""
    return dependence.level(node) < Level.ANSWER and not mentions_chance(ast.unparse(node))


def _blocks(tree: ast.Module) -> Iterator[list[ast.stmt]]:
    for node in list(ast.walk(tree)):
        for field in _BLOCKS:
            if isinstance(block := getattr(node, field, None), list) and block:
                yield block
