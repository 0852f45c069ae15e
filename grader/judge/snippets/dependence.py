"""How closely each expression of a snippet depends on the student's code.

In a comparison, the side that depends less is the expected value. It is worked out beside the
solution, and never sent to the student. So whatever is in doubt gets the higher level: at worst,
both sides are then worked out beside the answer, as they would be in a notebook.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from itertools import count

from grader.judge.snippets.surroundings import Surroundings, imported_by

Variable = tuple[int, str]  # The number of its scope, which is 0 for a global, and its name.

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPARING_METHODS = ("equals", "equal", "eq", "allclose", "isclose", "issubset", "issuperset")

_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (*FUNCTIONS, ast.Lambda, *_COMPREHENSIONS)
# Libraries whose results depend on their arguments alone. Any other, such as pyplot or os, may
# hold what the answer has just done.
_PURE_LIBRARIES = frozenset(
    """cmath collections copy datetime decimal fractions functools hashlib itertools jax json math
    nose numpy operator pandas pint polars pytest random re scipy sklearn statistics string sympy
    textwrap torch""".split()  # noqa: SIM905
)
_IMPURE_BUILTINS = ("open", "input", "globals", "locals", "vars", "dir", "eval", "exec", "id")
_READS_FILES = ("read_", "load", "scan_", "genfromtxt", "fromfile")


class Level(IntEnum):
    LITERAL = 0  # Written out, perhaps with library functions.
    FIXED = 1  # From the snippet's own variables.
    EXPOSED = 2  # From given data, or from a variable that the answer was handed.
    ANSWER = 3  # From an answer.


def variable(node: ast.AST) -> Variable:
    """Of a name, a parameter or a definition, in a tree that a `Dependence` has read."""
    name = getattr(node, "id", None) or getattr(node, "arg", None) or getattr(node, "name", "")
    return getattr(node, "scope", 0), str(name)


def loads(node: ast.AST) -> set[Variable]:
    names = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {variable(name) for name in names if not isinstance(name.ctx, ast.Store)}


def root_of(node: ast.AST) -> ast.Name | None:
    """The variable of which `a.b[0]` is a part."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Starred):
        node = node.value
    return node if isinstance(node, ast.Name) else None


def parts_of(node: ast.AST) -> Iterator[ast.AST]:
    """The items of nested lists and tuples, or else the expression itself."""
    if isinstance(node, ast.Tuple | ast.List):
        for item in node.elts:
            yield from parts_of(item)
    else:
        yield node


def call_to(node: ast.AST, name: str) -> list[ast.expr] | None:
    """The arguments, if the node is a call of the plain name."""
    called = isinstance(node, ast.Call) and getattr(node.func, "id", None) == name
    return node.args if called and isinstance(node, ast.Call) else None


def arguments_of(call: ast.Call, function: ast.FunctionDef) -> dict[Variable, ast.expr] | None:
    """The argument for each parameter, or None where that cannot be read off the call."""
    named = {p.arg: p for p in (*function.args.args, *function.args.kwonlyargs)}
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    if len(call.args) > len(function.args.args) or function.args.posonlyargs:
        return None
    if any(keyword.arg not in named for keyword in call.keywords):
        return None
    given = dict(zip(map(variable, function.args.args), call.args, strict=False))
    return given | {variable(named[str(keyword.arg)]): keyword.value for keyword in call.keywords}


class Dependence:
    def __init__(self, tree: ast.Module, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self.own = _mark_scopes(tree)  # The variables that the snippet binds, apart from imports.
        self.imports = dict(surroundings.imports)
        for node in ast.walk(tree):
            self.imports |= {name: origin for name, (origin, _) in imported_by(node).items()}
        self.functions = _plain_functions(tree)
        self.sources: dict[Variable, set[Variable]] = defaultdict(set)  # What each is made from.
        self._levels: dict[Variable, Level] = {}
        self._handed_over: set[tuple[Variable, str]] = set()
        before = None
        while before != self._levels:
            before = dict(self._levels)
            self._visit(tree, Level.FIXED, scope=0)

    def level(self, node: ast.AST) -> Level:
        levels = [self.level_of(each) for each in loads(node)]
        attributes = (part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute))
        if any(name.startswith(_READS_FILES) for name in attributes):
            return Level.ANSWER
        return max(levels, default=Level.LITERAL)

    def operand_level(self, node: ast.expr) -> Level:
        """What the answer was handed is in its process anyway, and it may have changed it."""
        if root := root_of(node):
            text = ast.unparse(node)
            handed = (each for owner, each in self._handed_over if owner == variable(root))
            if any(text.startswith(each) or each.startswith(text) for each in handed):
                return Level.ANSWER
        return self.level(node)

    def level_of(self, each: Variable) -> Level:
        scope, name = each
        level = self._levels.get(each, Level.FIXED if each in self.own else Level.LITERAL)
        if scope:
            return level
        if name in self._surroundings.answers:
            return Level.ANSWER
        if name in self.imports and each not in self.own:
            is_pure = self.imports[name].partition(".")[0] in _PURE_LIBRARIES
            return Level.LITERAL if is_pure else Level.ANSWER
        if each in self.own and name not in self._surroundings.bound:
            return level
        if self._surroundings.is_builtin(name):
            return Level.ANSWER if name in _IMPURE_BUILTINS else level
        return Level.ANSWER if self._surroundings.given_is_random else max(level, Level.EXPOSED)

    def origin(self, node: ast.AST) -> str:
        """The full name of a library's function or a built-in one, or else ""."""
        if isinstance(node, ast.Attribute):
            owner = self.origin(node.value)
            return owner and f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name) or variable(node) in self.own:
            return ""
        if node.id in self.imports:
            return self.imports[node.id]
        if self._surroundings.is_builtin(node.id):
            return f"builtins.{node.id}"
        starred = [module for name, module in self.imports.items() if name.startswith("* ")]
        helpers = [m for m in starred if m.startswith("nose") or m.endswith(".testing")]
        is_helper = node.id.startswith("assert_") or node.id in ("eq_", "ok_", "raises")
        if helpers and is_helper and node.id not in self._surroundings.bound:
            return f"{helpers[-1]}.{node.id}"
        return ""

    def made_from(self, variables: set[Variable]) -> set[Variable]:
        """These variables, and all that they are made from."""
        found, waiting = set(variables), list(variables)
        while waiting:
            more = self.sources[waiting.pop()] - found
            found |= more
            waiting += more
        return found

    def _visit(self, node: ast.AST, control: Level, scope: int) -> None:
        """`control` is the level of whatever decides that the node runs at all."""
        match node:
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(target, value, control, scope)
            case (
                ast.AugAssign(target=target, value=ast.expr() as value)
                | ast.AnnAssign(target=target, value=ast.expr() as value)
                | ast.NamedExpr(target=target, value=value)
            ):
                self._assign(target, value, control, scope)
            case ast.Expr(value=ast.Call(func=ast.Attribute()) as call):
                self._method_call(call, control, scope)
            case ast.For(target=target, iter=items) | ast.comprehension(target=target, iter=items):
                self._iterate(target, items)
                control = max(control, self._loop_control(node, items))
            case ast.While(test=test):
                control = max(control, self._loop_control(node, test))
            case ast.If(test=test) | ast.Match(subject=test):
                control = max(control, self.level(test))
            case ast.ExceptHandler():
                control = Level.ANSWER
            case ast.With(items=items):  # Such as a buffer that is printed to, or a mock.
                for name in (n for i in items for n in ast.walk(i) if isinstance(n, ast.Name)):
                    if variable(name) in self.own:
                        self._raise(variable(name), self.level(node))
            case ast.Lambda(body=body):  # Its calls are made for their effects, as statements are.
                self._define(node)
                scope, control = vars(node)["inner_scope"], Level.FIXED
                for part in ast.walk(body):
                    if isinstance(part, ast.Call) and isinstance(part.func, ast.Attribute):
                        self._method_call(part, control, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._define(node)
                scope, control = getattr(node, "inner_scope", scope), Level.FIXED
            case ast.Call():
                self._call(node)
        for child in ast.iter_child_nodes(node):
            self._visit(child, control, scope)

    def _method_call(self, call: ast.Call, control: Level, scope: int) -> None:
        assert isinstance(call.func, ast.Attribute)
        if not call.func.attr.startswith("assert") and not self.origin(call.func.value):
            self._assign(call.func.value, call, control, scope)

    def _assign(self, target: ast.AST, value: ast.AST, control: Level, scope: int) -> None:
        pairs = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        if pairs and len(target.elts) == len(value.elts):  # type: ignore[attr-defined]
            for one, other in zip(target.elts, value.elts, strict=True):  # type: ignore[attr-defined]
                self._assign(one, other, control, scope)
            return
        for root in filter(None, map(root_of, parts_of(target))):
            # A function that changes an outer variable may be a callback that the answer calls.
            from_inside = scope and variable(root)[0] != scope
            self._flow(variable(root), value, Level.ANSWER if from_inside else control)

    def _iterate(self, target: ast.AST, items: ast.expr) -> None:
        """Each name is as dependent as the list that its own values come from."""
        lists = call_to(items, "zip")
        if counted := call_to(items, "enumerate"):
            lists = [ast.Constant(0), counted[0]]
        if lists and isinstance(target, ast.Tuple) and len(target.elts) == len(lists):
            for one, other in zip(target.elts, lists, strict=True):
                self._iterate(one, other)
            return
        for root in filter(None, map(root_of, parts_of(target))):
            self._flow(variable(root), items, Level.FIXED)

    def _loop_control(self, loop: ast.AST, header: ast.expr) -> Level:
        stops_early = any(
            isinstance(part, ast.Break | ast.Continue | ast.Return) for part in ast.walk(loop)
        )
        return self.level(loop if stops_early else header)

    def _define(self, node: ast.AST) -> None:
        if not isinstance(node, ast.Lambda):
            self._flow(variable(node), node, Level.FIXED)
        if isinstance(node, ast.FunctionDef) and variable(node) in self.functions:
            return  # Its parameters are as dependent as the arguments of its calls.
        if isinstance(node, (*FUNCTIONS, ast.Lambda)):
            for parameter in ast.walk(node.args):
                if isinstance(parameter, ast.arg):
                    self._raise(variable(parameter), Level.ANSWER)

    def _call(self, call: ast.Call) -> None:
        if isinstance(call.func, ast.Name) and variable(call.func) in self.functions:
            arguments = arguments_of(call, self.functions[variable(call.func)]) or {}
            for parameter, argument in arguments.items():
                self._flow(parameter, argument, Level.FIXED)
            return
        method = getattr(call.func, "attr", "")
        compares = method in COMPARING_METHODS or method.startswith("assert")
        if compares or self.level(call.func) < Level.EXPOSED:
            return
        for argument in (*call.args, *(keyword.value for keyword in call.keywords)):
            for part in parts_of(argument):
                if root := root_of(part):
                    self._raise(variable(root), Level.EXPOSED)
                    self._handed_over.add((variable(root), ast.unparse(part).lstrip("*")))

    def _flow(self, target: Variable, value: ast.AST, control: Level) -> None:
        self.sources[target] |= loads(value)
        self._raise(target, max(control, self.level(value)))

    def _raise(self, each: Variable, level: Level) -> None:
        self._levels[each] = max(level, self._levels.get(each, Level.FIXED))


def _mark_scopes(tree: ast.Module) -> set[Variable]:
    """Notes on each name the scope that it belongs to, and returns the variables that are bound."""
    numbers, bound = count(1), set()

    def mark(node: ast.AST, visible: dict[str, int]) -> None:
        if isinstance(node, (ast.Name, ast.arg, ast.ClassDef, ast.ExceptHandler, *FUNCTIONS)):
            vars(node)["scope"] = visible.get(variable(node)[1], 0)
            if isinstance(getattr(node, "ctx", ast.Store()), ast.Store):
                bound.add(variable(node))
        if isinstance(node, _SCOPES):
            vars(node)["inner_scope"] = number = next(numbers)
            visible = visible | dict.fromkeys(_local_names(node), number)
        for child in ast.iter_child_nodes(node):
            mark(child, visible)

    mark(tree, {})
    return bound


def _local_names(scope: ast.AST) -> set[str]:
    names, outer = set(), set()
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Global | ast.Nonlocal):
            outer.update(node.names)
        elif isinstance(node, (ast.arg, ast.ClassDef, *FUNCTIONS)):
            names.add(variable(node)[1])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, _SCOPES):
            waiting += ast.iter_child_nodes(node)
    return names - outer


def _plain_functions(tree: ast.Module) -> dict[Variable, ast.FunctionDef]:
    """The snippet's functions that only the snippet calls, with arguments that can be read off."""
    defined = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    functions = {variable(node): node for node in defined if not node.decorator_list}
    plainly_called = {
        id(call.func)
        for call in ast.walk(tree)
        if isinstance(call, ast.Call)
        and variable(call.func) in functions
        and arguments_of(call, functions[variable(call.func)]) is not None
    }
    for name in ast.walk(tree):
        if isinstance(name, ast.Name) and id(name) not in plainly_called:
            functions.pop(variable(name), None)
    return functions
