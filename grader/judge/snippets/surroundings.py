"""What a snippet's names mean, from the cells that stand above it."""

import ast
import builtins
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from grader.notebook.source import names_in, parse_cell

_CHANCE = re.compile(r"rand|shuffle|sample\(|choice|permutation|train_test_split|rng")


def mentions_chance(source: str) -> bool:
    return _CHANCE.search(source) is not None


@dataclass(frozen=True)
class Surroundings:
    answers: frozenset[str]  # What students write, in this problem and in those that it needs.
    bound: frozenset[str]  # Every name that the cells above define.
    read: frozenset[str]  # Every global name that they read, also inside their functions.
    imports: dict[str, str]  # From a name to what it was imported as, such as "numpy.allclose".
    import_statements: dict[str, ast.stmt]
    given_statements: tuple[ast.stmt, ...]
    solution_prints: bool
    given_is_random: bool  # Then the student's given data may not be the solution's.

    @classmethod
    def of(cls, given: Sequence[str], solutions: Sequence[str]) -> "Surroundings":
        given_trees, solution_trees = _trees(given), _trees(solutions)
        every = [names_in(tree) for tree in (*given_trees, *solution_trees)]
        imports: dict[str, str] = {}
        statements: dict[str, ast.stmt] = {}
        for node in (node for tree in (*given_trees, *solution_trees) for node in tree.body):
            for name in names_in(node).bound:  # A later definition replaces an import.
                imports.pop(name, None)
                statements.pop(name, None)
            for name, (origin, statement) in imported_by(node).items():
                imports[name], statements[name] = origin, statement
        written = [names_in(tree) for tree in solution_trees]
        answers = {name for names in written for name in names.bound | names.changed}
        return cls(
            answers=frozenset(answers - imports.keys()),
            bound=frozenset(name for names in every for name in names.bound),
            read=frozenset(name for names in every for name in names.used),
            imports=imports,
            import_statements=statements,
            given_statements=tuple(node for tree in given_trees for node in tree.body),
            solution_prints=bool(written) and "print" in written[-1].used,
            given_is_random=any(map(mentions_chance, given)),
        )

    def is_builtin(self, name: str) -> bool:
        return name not in self.bound and hasattr(builtins, name)


def imported_by(node: ast.AST) -> dict[str, tuple[str, ast.stmt]]:
    """For each name that the statement imports: its origin, and an import of that name alone.

    `from module import *` is listed under the name "* module".
    """
    found: dict[str, tuple[str, ast.stmt]] = {}
    if isinstance(node, ast.Import):
        for alias in node.names:
            origin = alias.name if alias.asname else alias.name.partition(".")[0]
            found[alias.asname or origin] = origin, ast.Import([alias])
    elif isinstance(node, ast.ImportFrom) and node.module:
        for alias in node.names:
            alone = ast.ImportFrom(node.module, [alias], 0)
            if alias.name == "*":
                found[f"* {node.module}"] = node.module, alone
            else:
                found[alias.asname or alias.name] = f"{node.module}.{alias.name}", alone
    return found


def needed_from(
    earlier: Iterable[str], snippet: ast.Module, own: Collection[str]
) -> list[ast.stmt]:
    """The statements of earlier check cells that set up what the snippet uses.

    `own` are the names that the problem itself defines, which no earlier cell may replace.
    """
    needed: set[str] = set()
    for node in reversed(snippet.body):
        needed = _needed_before(node, needed)
    kept = []
    for node in reversed([node for tree in _trees(earlier) for node in tree.body]):
        names = names_in(node)
        is_a_check = isinstance(node, ast.Assert | ast.Expr) and "assert" in ast.unparse(node)
        if is_a_check or names.bound & set(own):
            continue
        if "*" in names.bound or (names.bound | names.changed) & needed:
            kept.append(node)
            needed = _needed_before(node, needed)
    return kept[::-1]


def _needed_before(node: ast.stmt, needed_after: set[str]) -> set[str]:
    names = names_in(node)
    if isinstance(node, ast.For | ast.With):  # Their bodies read what their first line binds.
        header = [node.target] if isinstance(node, ast.For) else node.items
        return needed_after | names.used - {n for part in header for n in names_in(part).bound}
    may_not_bind = isinstance(node, ast.If | ast.While | ast.Try | ast.Delete)
    return (needed_after if may_not_bind else needed_after - names.bound) | names.used


def _trees(sources: Iterable[str]) -> list[ast.Module]:
    return [tree for source in sources if (tree := parse_cell(source))]
