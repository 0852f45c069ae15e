"""Makes small, plausible changes to source. One that still gets full marks shows a weak check."""

import ast
import copy
import difflib
from collections.abc import Container, Iterator
from dataclasses import dataclass

_COMPARISONS: dict[type, tuple[type, ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_OPERATORS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Div,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
}
_PAIRS = "all any, max min, maximum minimum, argmax argmin, sum mean, floor ceil, zeros ones"
_OPPOSITES = {a: b for pair in _PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}
# Other aggregates and joins, as the names of methods and as the strings that pandas takes.
_OTHER_METHOD = {
    **{"median": "mean", "std": "var", "var": "std", "nunique": "count", "count": "nunique"},
    **{"idxmax": "idxmin", "idxmin": "idxmax", "nlargest": "nsmallest", "nsmallest": "nlargest"},
    **{"head": "tail", "tail": "head", "first": "last", "last": "first", "ffill": "bfill"},
    **{"softmax": "log_softmax", "log_softmax": "softmax"},
}
_OTHER_OPTION = {**_OPPOSITES, **_OTHER_METHOD, "left": "inner", "inner": "left", "outer": "inner"}
_TAKE_OPTIONS = ("agg", "aggregate", "transform", "aggfunc", "how", "keep", "reduction")
# Steps that are easily forgotten. Without one, its object is left as it was.
_STEPS = frozenset(
    """sort sort_values sort_index dropna drop_nulls fillna fill_null drop_duplicates
    zero_grad backward step clamp""".split()  # noqa: SIM905
)
# The arguments of these calls, and these keywords, decide nothing that a check compares.
_DECLARATIONS = ("symbols", "Symbol", "default_rng", "errstate", "manual_seed", "plt.grid")
_SETTINGS = frozenset(
    """ignore_index observed figsize alpha linewidth lw markersize fontsize rotation rot
    dpi""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Mutant:
    source: str
    original: str  # The line before the change, as `ast.unparse` writes it.
    changed: str
    within: str  # The top-level function, class or variable that it is part of.

    @property
    def diff(self) -> str:
        return f"- {self.original}\n+ {self.changed}"


def mutants(source: str, lines: Container[int] | None = None) -> Iterator[Mutant]:
    """With `lines`, only what starts on those lines (from 1) is changed."""
    tree = ast.parse(source)
    plain = ast.unparse(tree)
    seen = {plain}
    for statement in list(tree.body):
        for parent, field, index, node in list(_places(statement)):
            if lines is not None and getattr(node, "lineno", 0) not in lines:
                continue
            for replacement in _replacements(node, parent):
                _put(parent, field, index, replacement)
                mutated = ast.unparse(tree)
                _put(parent, field, index, node)
                if mutated not in seen:
                    seen.add(mutated)
                    yield Mutant(mutated, *_first_change(plain, mutated), _name(statement))


def _places(parent: ast.AST) -> Iterator[tuple[ast.AST, str, int | None, ast.AST]]:
    if isinstance(parent, ast.Raise | ast.Assert | ast.arg):
        return
    if isinstance(parent, ast.Call) and ast.unparse(parent.func).endswith(_DECLARATIONS):
        return
    if isinstance(parent, ast.keyword) and parent.arg in _SETTINGS:
        return
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value) if isinstance(value, list) else [(None, value)]:
            if isinstance(node, ast.AST) and field not in ("returns", "annotation"):
                yield parent, field, index, node
                yield from _places(node)


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _but(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replacements(node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=[first, *rest]):
            yield from (_but(node, ops=[op(), *rest]) for op in _COMPARISONS.get(type(first), ()))
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp() if type(node.op) in _OPERATORS:
            yield _but(node, op=_OPERATORS[type(node.op)]())
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
                yield from (node.left, node.right)
        case ast.UnaryOp(op=ast.USub()) if isinstance(parent, ast.keyword) and parent.arg == "dim":
            yield ast.Constant(0)
        case ast.UnaryOp(op=ast.USub() | ast.Not() | ast.Invert()):
            if not _is_axis(parent) and not _is_reshape(parent):
                yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)) if not isinstance(parent, ast.UnaryOp):
            # Adding 1 to a large measurement would be lost in its tolerance.
            step = value if value > 10_000 else 1
            yield ast.Constant(1 - value if _is_axis(parent) else value + step)
        case ast.Constant(value=str(option)) if option in _OTHER_OPTION and _takes_option(parent):
            yield ast.Constant(_OTHER_OPTION[option])
        case ast.Call(func=ast.Attribute(attr=name) as method) if name in _STEPS:
            is_of_library = ast.unparse(method.value) in ("np", "torch", "jnp")
            yield node.args[0] if is_of_library and node.args else method.value
        case ast.Call(func=ast.Attribute(attr=name) as method) if name in _OTHER_METHOD:
            yield _but(node, func=_but(method, attr=_OTHER_METHOD[name]))
        case ast.Call(func=ast.Name(id="sorted"), args=[items]):
            yield _but(node, func=ast.Name("list"), args=[items], keywords=[])
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield _but(node, attr=_OPPOSITES[name])
        case ast.Name(id="all" | "any" | "max" | "min" as name) if isinstance(parent, ast.Call):
            yield _but(node, id=_OPPOSITES[name])


def _is_axis(node: ast.AST) -> bool:
    return isinstance(node, ast.keyword) and node.arg in ("axis", "dim")


def _takes_option(node: ast.AST) -> bool:
    """A call such as `agg("mean")`, a keyword such as `how="left"`, or a named aggregate."""
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Attribute) and node.func.attr in _TAKE_OPTIONS
    if isinstance(node, ast.keyword):
        return node.arg in _TAKE_OPTIONS
    # As in `agg(total=("price", "sum"))`.
    return isinstance(node, ast.Tuple) and all(isinstance(e, ast.Constant) for e in node.elts)


def _is_reshape(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).endswith("reshape")


def _first_change(plain: str, mutated: str) -> tuple[str, str]:
    before, after = plain.split("\n"), mutated.split("\n")
    steps = difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    _, old, _, new, _ = next(step for step in steps if step[0] != "equal")
    return before[min(old, len(before) - 1)].strip(), after[min(new, len(after) - 1)].strip()


def _name(statement: ast.stmt) -> str:
    if isinstance(statement, ast.Assign):
        return ast.unparse(statement.targets[0])
    return str(getattr(statement, "name", ""))
