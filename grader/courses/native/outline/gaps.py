"""Finds the lines of a cell that students must write, and takes them out for the stub."""

import ast
import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby

from grader.courses.native.outline.cells import Solution
from grader.notebook.blank import BLANK_ERROR
from grader.notebook.source import DEFINITIONS, lines_of, names_in, parse_cell, statements_of

_BEGIN = re.compile(r"\s*#+\s*BEGIN SOLUTION\b[\s#]*", re.I)
_END = re.compile(r"\s*#+\s*END SOLUTION\b[\s#]*", re.I)
_MARKED_LINE = re.compile(r"(\s*[^#\s].*?)\s*#+\s*SOLUTION\s*", re.I)
_COMMENT = re.compile(r"#([^#]*)[#\s]*$")
_MARKERS = {
    "BEGINSOLUTION": "### BEGIN SOLUTION",
    "ENDSOLUTION": "### END SOLUTION",
    "SOLUTION": "# SOLUTION",
}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_YOUR_CODE = "# YOUR CODE HERE"


class BadMarker(Exception):
    """The message begins with the line, and ends with the fix."""


def marked_lines(source: str) -> frozenset[int]:
    """It refuses a marker that is misspelt or unpaired, since that would hand out a solution."""
    marked: set[int] = set()
    begun = 0
    for number, line in enumerate(source.split("\n"), 1):
        if _BEGIN.fullmatch(line):
            if begun:
                raise BadMarker(f"line {begun} begins a solution with no end. Add its end marker.")
            begun = number
        elif _END.fullmatch(line):
            if not begun:
                raise BadMarker(
                    f"line {number} ends a solution that has not begun. "
                    "Add `### BEGIN SOLUTION` above it."
                )
            marked.update(range(begun, number + 1))
            begun = 0
        elif _MARKED_LINE.fullmatch(line):
            marked.add(number)
        elif not begun and (meant := _meant_marker(line)):
            raise BadMarker(
                f"line {number} looks like `{meant}`, but hides nothing. Put `# SOLUTION` at the "
                "end of a line of code, or `### BEGIN SOLUTION` and `### END SOLUTION` on lines "
                "of their own. If it is only a comment, reword it."
            )
    if begun:
        raise BadMarker(f"line {begun} begins a solution with no end. Add `### END SOLUTION`.")
    return frozenset(marked)


def _meant_marker(line: str) -> str | None:
    comment = _COMMENT.search(line)
    letters = re.sub("[^A-Z]", "", comment[1].upper()) if comment else ""
    if letters in ("STARTSOLUTION", "SOLUTIONBEGIN", "SOLUTIONSTART"):
        return _MARKERS["BEGINSOLUTION"]
    near = difflib.get_close_matches(letters, _MARKERS, n=1, cutoff=0.87)
    if not near and comment and re.match(r"\s*((BEGIN|END) )?SOLUTION\b", comment[1]):
        return _MARKERS["SOLUTION"]
    return _MARKERS[near[0]] if near else None


def without_markers(source: str) -> str:
    lines = []
    for line in source.split("\n"):
        if not _BEGIN.fullmatch(line) and not _END.fullmatch(line):
            marked = _MARKED_LINE.fullmatch(line)
            lines.append(marked[1] if marked else line)
    return "\n".join(lines)


def written_names(cell: Solution) -> set[str]:
    """The global names that get or change their value where there is a gap."""
    tree = parse_cell(cell.source)
    found: set[str] = set()
    for statement in tree.body if tree else ():
        if cell.gaps.intersection(lines_of(statement)):
            names = names_in(statement)
            found |= names.bound | names.changed
    return found


def imported_names(statement: ast.stmt) -> set[str]:
    is_import = isinstance(statement, ast.Import | ast.ImportFrom)
    return names_in(statement).bound if is_import else set()


def stub_of(cell: Solution, answers: Collection[str]) -> str:
    if cell.stub is not None:
        in_stub = names_in(parse_cell(cell.stub) or ast.Module([], [])).bound
        solution = (statement.node for statement in statements_of(cell.source))
        return "\n".join([cell.stub, *_blanks(solution, set(answers) - in_stub)])
    tree = parse_cell(cell.source) or ast.Module([], [])
    lines = cell.source.split("\n")
    blocks = {n for n in cell.gaps if not _MARKED_LINE.fullmatch(lines[n - 1])}
    # By the number of a line, what stands in its place. An empty list leaves it out.
    changes: dict[int, list[str]] = {}
    for statement in _outermost_marked(tree, cell.gaps - blocks, blocks):
        changes |= _blank_statement(statement, lines, cell.gaps)
    for run in _runs(blocks):
        indent = _indent_of_block(run, lines)
        filling = [f"{indent}{line}" for line in _filling(tree, run, answers)]
        changes |= {number: [] for number in run} | {run[0]: filling}
    for number in cell.gaps - changes.keys():  # Such as a magic, or a bare `else:`.
        changes[number] = [without_markers(lines[number - 1])]
    kept = (new for number, old in enumerate(lines, 1) for new in changes.get(number, [old]))
    return "\n".join(kept).strip("\n")


def _children(node: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        elif isinstance(child, ast.ExceptHandler | ast.match_case):
            yield from _children(child)


def _outermost_marked(
    node: ast.AST, marked: Collection[int], blocks: Collection[int]
) -> Iterator[ast.stmt]:
    """The statements with `# SOLUTION` on one of their own lines, which are not their body's."""
    for statement in _children(node):
        inner = {n for child in _children(statement) for n in lines_of(child)}
        own = set(lines_of(statement)) - inner
        if statement.lineno not in blocks and not own.isdisjoint(marked):
            yield statement
            if not _keeps_its_body(statement, marked):
                continue
        yield from _outermost_marked(statement, marked, blocks)


def _keeps_its_body(statement: ast.stmt, marked: Collection[int]) -> bool:
    """An `if` or a `for` whose first line alone is the solution. `while ...:` would never end."""
    if not isinstance(statement, ast.If | ast.For):
        return False
    return any(set(lines_of(child)).isdisjoint(marked) for child in statement.body)


def _blank_statement(
    statement: ast.stmt, lines: list[str], marked: Collection[int]
) -> dict[int, list[str]]:
    replaced = lines_of(statement)
    first = lines[replaced[0] - 1]
    indent = first[: len(first) - len(first.lstrip())]
    blank = [f"{indent}..."]
    match statement:
        case ast.If() | ast.For() if _keeps_its_body(statement, marked):
            replaced = range(statement.lineno, statement.body[0].lineno)
            word = first.split()[0].partition("(")[0]
            if isinstance(statement, ast.For):
                word = f"for {ast.unparse(statement.target)} in"
            blank = [f"{indent}{word} ...:"]
        case ast.Assign(targets=[ast.Tuple(elts=parts) as target]):
            names = ast.unparse(target).removeprefix("(").removesuffix(")")
            blank = [f"{indent}{names} = {', '.join('...' for _ in parts)}"]
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            text = ast.get_source_segment("\n".join(lines), target) or ast.unparse(target)
            blank = [f"{indent}{text} = ..."]
        case ast.Return():
            blank = [f"{indent}return ..."]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            blank = [f"{indent}{line}" for line in _skeleton(statement)]
    return {number: [] for number in replaced} | {replaced[0]: blank}


def _runs(numbers: Collection[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]


def _indent_of_block(run: list[int], lines: list[str]) -> str:
    """That of its code, since an editor may leave a marker at the margin."""
    texts = [lines[number - 1] for number in run]
    code = [text for text in texts if text.strip() and not text.lstrip().startswith("#")]
    first = (code or texts)[0]
    return first[: len(first) - len(first.lstrip())]


def _filling(tree: ast.Module, run: list[int], answers: Collection[str]) -> list[str]:
    """What stands in place of a block of lines."""
    around = [s for s in ast.walk(tree) if isinstance(s, ast.stmt) and _surrounds(s, run)]
    if around and not any(_children(around[-1])):  # The block is part of an expression.
        return [_YOUR_CODE, "..."]
    if any(isinstance(statement, _FUNCTIONS) for statement in around):
        return [_YOUR_CODE, f"raise {BLANK_ERROR}"]
    if around:
        return [_YOUR_CODE, "..."]
    inside = (statement for statement in tree.body if statement.lineno in run)
    above = {name for s in tree.body if s.lineno < run[0] for name in names_in(s).bound}
    return [_YOUR_CODE, *(_blanks(inside, set(answers) - above) or ["..."])]


def _blanks(statements: Iterable[ast.stmt], answers: Collection[str]) -> list[str]:
    """Lines that name each answer which these statements define, and leave it blank."""
    blanks: dict[str, list[str]] = {}
    for statement in statements:
        for name in sorted(names_in(statement).bound.intersection(answers)):
            blanks[name] = [f"{name} = ..."]
            if isinstance(statement, DEFINITIONS):
                blanks[name] = _skeleton(statement)
    return [line for blank in blanks.values() for line in blank]


def _surrounds(statement: ast.stmt, run: list[int]) -> bool:
    return statement.lineno < run[0] <= lines_of(statement)[-1]


def _skeleton(definition: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> list[str]:
    """The signature, or a class's public signatures, with nothing of the body."""
    if isinstance(definition, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, definition.bases))
        methods = [
            line
            for part in definition.body
            if isinstance(part, _FUNCTIONS) and not re.fullmatch(r"_[^_].*", part.name)
            for line in _skeleton(part)
        ]
        heading = f"class {definition.name}({bases}):" if bases else f"class {definition.name}:"
        return [heading, *(f"    {line}" for line in methods or ["..."])]
    word = "def" if isinstance(definition, ast.FunctionDef) else "async def"
    signature = f"{word} {definition.name}({ast.unparse(definition.args)}):"
    return [signature, f"    raise {BLANK_ERROR}"]
