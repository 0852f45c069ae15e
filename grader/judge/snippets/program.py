"""Writes the two programs of a snippet: the solution's, and then the student's.

They report to `__grader__`, which is `runtime.student.snippets.Recorder`.
"""

import ast
import copy
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from grader.judge.snippets.assertions import Assertion, assertions_in, checks_for_itself
from grader.judge.snippets.dependence import (
    COMPARING_METHODS,
    Dependence,
    Level,
    Variable,
    loads,
    variable,
)
from grader.judge.snippets.hiding import hide
from grader.judge.snippets.surroundings import Surroundings, mentions_chance, needed_from
from grader.notebook.source import DEFINITIONS, names_in, without_magics
from grader.runtime.student.snippets import RECORDER

_SHOWN_LINES = 6
# These look at the frame that calls them, or are replaced by the snippet for the answer's sake.
_LEFT_ALONE = ("super", "input", "open", "display", "get_ipython")


@dataclass(frozen=True)
class Site:
    """A place where the snippet asserts something, or shows a value."""

    source: str  # As the student reads it.
    statement: int  # The top-level statement that holds it.
    assertion: Assertion | None  # None for a value that is shown.
    conditional: bool  # Whether a right answer might never reach it.
    inputs: tuple[str, ...]  # The variables that say which case is being tried.
    reads: frozenset[str]  # The notebook's names that it depends on.


class Program:
    def __init__(
        self,
        source: str,
        earlier: Sequence[str],
        surroundings: Surroundings,
        asserts_only: bool,
        last_holds: bool = False,
    ) -> None:
        """With `last_holds`, a last value that is a comparison is read as an assertion."""
        self._source = without_magics(source)
        self._surroundings = surroundings
        self._asserts_only = asserts_only
        tree = ast.parse(self._source)
        self.statements = [self._text(node) for node in tree.body]
        self._last = tree.body[-1]
        self.asserts_last_value = False
        if last_holds and (value := self._shown_value(self._last)) and _is_a_comparison(value):
            tree.body[-1], self.asserts_last_value = ast.Assert(value), True
        self._setup = needed_from(earlier, tree, surroundings.bound)
        tree.body = self._setup + tree.body
        tree = _AllAsLoops(tree).visit(tree)
        self._setup, self._own = tree.body[: len(self._setup)], tree.body[len(self._setup) :]
        self._dependence = Dependence(tree, surroundings)
        self.names = sorted(names_in(tree).used & surroundings.bound)
        self.uses_chance = mentions_chance(ast.unparse(tree))
        self.sites: list[Site] = []
        self._sites_at: dict[ast.stmt, list[int]] = {}
        self._assigned: dict[Variable, str] = {}
        self._drawn: set[Variable] = set()
        for node in self._setup:
            if isinstance(node, DEFINITIONS):  # A helper's assertions are those of its caller.
                self._find_sites(node, 0, conditional=False, is_uncaught=False)
        for number, node in enumerate(self._own):
            self._find_sites(node, number, conditional=False, is_uncaught=True)

    @property
    def expects_from_chance(self) -> bool:
        """Then both runs must draw alike, even if the answer takes random numbers in between."""
        expected = self._secrets(range(len(self.sites)))
        return bool(expected & self._drawn)

    def for_solution(self) -> str:
        """Records every operand, and whether each assertion holds."""
        return self._finished(self._rewritten(None))

    def for_student(self, judged: Collection[int], hiding: bool) -> str:
        """Reports the observed operands of the `judged` sites, and decides the others itself."""
        tree = self._rewritten(judged)
        if hiding:
            read_above = {(0, name) for name in self._surroundings.read | self._surroundings.bound}
            secrets = self._secrets(judged) & self._dependence.own - read_above
            hide(tree, secrets, self._dependence)
        return self._finished(tree)

    def _secrets(self, sites: Collection[int]) -> set[Variable]:
        assertions = filter(None, (self.sites[number].assertion for number in sites))
        operands = (operand for each in assertions for operand in each.operands)
        expected = {
            v for operand in operands if operand.expected for v in loads(operand.expression)
        }
        return self._dependence.made_from(expected)

    def _find_sites(
        self, node: ast.stmt, statement: int, conditional: bool, is_uncaught: bool
    ) -> None:
        def add(assertion: Assertion | None) -> None:
            self._sites_at.setdefault(node, []).append(len(self.sites))
            self.sites.append(self._site(node, statement, assertion, conditional))

        if (assertions := assertions_in(node, self._dependence, is_uncaught)) is not None:
            for assertion in assertions:
                add(assertion)
            return
        if checks_for_itself(node, self._dependence):
            # A test runner may swallow its exception, so it must be seen to have finished.
            add(Assertion("True", ()))
        elif self._shown_value(node):
            add(None)
        elif isinstance(node, ast.Assign):
            targets = (n for t in node.targets for n in ast.walk(t) if isinstance(n, ast.Name))
            for target in map(variable, targets):
                self._assigned[target] = self._text(node)
                if mentions_chance(ast.unparse(node.value)):
                    self._drawn.add(target)
        branches = isinstance(node, ast.If | ast.Match | ast.Try)
        is_uncaught = is_uncaught and isinstance(node, ast.If | ast.For | ast.While)
        for inner in _statements_in(node):
            self._find_sites(inner, statement, conditional or branches, is_uncaught)

    def _site(
        self, node: ast.stmt, statement: int, assertion: Assertion | None, conditional: bool
    ) -> Site:
        dependence = self._dependence
        operands = assertion.operands if assertion else ()
        observed: list[ast.AST] = [each.expression for each in operands if not each.expected]
        used = {each for expression in observed or [node] for each in loads(expression)}
        behind = dependence.made_from(used)
        results = [each for each in sorted(used) if dependence.level_of(each) == Level.ANSWER]
        lines = [self._assigned[each] for each in results if each in self._assigned]
        inputs = [v for v in behind & dependence.own if dependence.level_of(v) < Level.ANSWER]
        return Site(
            source="\n".join([*dict.fromkeys(lines), self._text(node)]),
            statement=statement,
            assertion=assertion,
            conditional=conditional,
            inputs=tuple(sorted({name for _, name in inputs})),
            reads=frozenset(name for scope, name in behind if not scope),
        )

    def _shown_value(self, node: ast.stmt) -> ast.expr | None:
        """The cell's last value, or the argument of `display`."""
        if self._asserts_only or not isinstance(node, ast.Expr):
            return None
        value = node.value
        if isinstance(value, ast.Call) and ast.unparse(value.func).endswith("display"):
            return value.args[0] if len(value.args) == 1 else None
        is_last = node is self._last and not self._source.rstrip().endswith(";")
        return value if is_last else None

    def _text(self, node: ast.stmt) -> str:
        lines = ast.unparse(node).split("\n")
        return "\n".join(
            lines if len(lines) <= _SHOWN_LINES else [*lines[:_SHOWN_LINES], "    ..."]
        )

    def _rewritten(self, judged: Collection[int] | None) -> ast.Module:
        """A new tree. `judged` is None for the solution's program."""
        body: list[ast.stmt] = [
            new for node in self._setup for new in self._replacement(node, judged)
        ]
        body.append(_statement("begin"))
        for number, node in enumerate(self._own):
            body += [_statement("at", ast.Constant(number)), *self._replacement(node, judged)]
        return ast.Module(body, [])

    def _replacement(self, node: ast.stmt, judged: Collection[int] | None) -> list[ast.stmt]:
        numbers = self._sites_at.get(node, [])
        if (
            shown := numbers
            and self.sites[numbers[0]].assertion is None
            and self._shown_value(node)
        ):
            return [_statement("show", ast.Constant(numbers[0]), copy.deepcopy(shown))]
        reports = [self._report(number, judged) for number in numbers]
        if reports and not checks_for_itself(node, self._dependence):
            return reports
        if reports and assertions_in(node, self._dependence) is not None:
            return reports
        if self._asserts_only and self._only_prints(node):
            return [ast.Pass()]
        # Seeding the memo makes `deepcopy` put each inner block's replacement in its place.
        memo = {
            id(block): [new for inner in block for new in self._replacement(inner, judged)]
            for block in _blocks_in(node)
        }
        return [copy.deepcopy(node, memo), *reports]

    def _only_prints(self, node: ast.stmt) -> bool:
        if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
            return False
        prints = self._dependence.origin(node.value.func) == "builtins.print"
        return prints and self._dependence.level(node) < Level.ANSWER

    def _report(self, number: int, judged: Collection[int] | None) -> ast.stmt:
        site = self.sites[number]
        assert site.assertion is not None
        is_judged = judged is not None and number in judged
        operands = [
            _guarded(copy.deepcopy(each.expression))
            if each.guarded
            else copy.deepcopy(each.expression)
            for each in site.assertion.operands
            if not (is_judged and each.expected)
        ]
        if is_judged:
            return _statement("report", ast.Constant(number), *operands)
        test = ast.Constant(site.assertion.test)
        if judged is not None:
            return _statement("decide", ast.Constant(number), test, *operands)
        inputs = _call("inputs", ast.Constant(site.inputs))  # type: ignore[arg-type]
        return _statement("record", ast.Constant(number), test, inputs, *operands)

    def _finished(self, tree: ast.Module) -> str:
        """The student may lack the solution's imports, or have reused a name such as `sum`."""
        statements = self._surroundings.import_statements
        tree = _OwnLibraries(self._dependence).visit(tree)
        used = {name for scope, name in loads(tree) - self._dependence.own if not scope}
        tree.body[:0] = [statements[name] for name in sorted(used & statements.keys())]
        return ast.unparse(ast.fix_missing_locations(tree))


class _AllAsLoops(ast.NodeTransformer):
    """Turns `assert all(a == b for ...)` into a loop, whose assertion can then be cut."""

    def __init__(self, tree: ast.Module) -> None:
        self._names = names_in(tree)

    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        match node.test:
            case ast.Call(
                func=ast.Name(id="all"),
                args=[ast.GeneratorExp(elt=test, generators=loops)]
                | [ast.ListComp(elt=test, generators=loops)],
            ) if isinstance(test, ast.Compare | ast.Call):
                targets = {name for loop in loops for name in names_in(loop.target).bound}
                if targets & (self._names.bound | self._names.used):
                    return node  # As a loop's, these names would replace the snippet's own.
                inner: ast.stmt = ast.Assert(test, node.msg)
                for loop in reversed(loops):
                    for condition in reversed(loop.ifs):
                        inner = ast.If(condition, [inner], [])
                    inner = ast.For(loop.target, loop.iter, [inner], [], lineno=node.lineno)
                return inner
        return node


class _OwnLibraries(ast.NodeTransformer):
    """Takes built-in functions from the recorder, and nose's too, as nose need not be installed."""

    def __init__(self, dependence: Dependence) -> None:
        self._dependence = dependence

    def visit_Name(self, node: ast.Name) -> ast.expr:
        origin = self._dependence.origin(node) if isinstance(node.ctx, ast.Load) else ""
        if origin == "builtins.print":
            return ast.Attribute(ast.Name(RECORDER, ast.Load()), "print", ast.Load())
        is_builtin = origin.startswith("builtins.") and not node.id.startswith("_")
        if origin.startswith("nose.") or (is_builtin and node.id not in _LEFT_ALONE):
            return _call("library", ast.Constant(origin))
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        origin = self._dependence.origin(node)
        if origin.startswith("nose."):
            return _call("library", ast.Constant(origin))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """This one is not an assertion's, so it is worked out beside the answer."""
        operands = [node.left, *node.comparators]
        guarded = [
            self._dependence.level(each) == Level.ANSWER and "ANY" not in ast.unparse(each)
            for each in operands
        ]
        self.generic_visit(node)
        if any(isinstance(each, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for each in node.ops):
            pairs = zip([node.left, *node.comparators], guarded, strict=True)
            node.left, *node.comparators = (_call("comparable", e) if g else e for e, g in pairs)
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.AST:
        return node  # A pattern must name its class.

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        node.names = [alias for alias in node.names if alias.name.partition(".")[0] != "nose"]
        return node if node.names else ast.Pass()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt:
        return ast.Pass() if (node.module or "").partition(".")[0] == "nose" else node


def _is_a_comparison(node: ast.expr) -> bool:
    name = ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""
    return isinstance(node, ast.Compare) or name in (*COMPARING_METHODS, "array_equal", "all")


def _blocks_in(node: ast.stmt) -> list[list[ast.stmt]]:
    owners = [node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())]
    fields = (
        getattr(owner, name, None) for owner in owners for name in ("body", "orelse", "finalbody")
    )
    return [block for block in fields if block]


def _statements_in(node: ast.stmt) -> list[ast.stmt]:
    return [inner for block in _blocks_in(node) for inner in block]


def _call(method: str, *arguments: ast.expr) -> ast.expr:
    recorder = ast.Name(RECORDER, ast.Load())
    return ast.Call(ast.Attribute(recorder, method, ast.Load()), list(arguments), [])


def _statement(method: str, *arguments: ast.expr) -> ast.stmt:
    return ast.Expr(_call(method, *arguments))


def _guarded(operand: ast.expr) -> ast.expr:
    return _call("attempt", ast.Lambda(ast.arguments([], [], None, [], [], None, []), operand))
