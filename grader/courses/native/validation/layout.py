"""What can be told from a problem's files without running them."""

import ast
import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from grader.courses.native.course import PROBLEM_ID, NativeCourse
from grader.courses.native.lesson import FIGURE
from grader.judge.problem import REQUIRED, ProblemFolder, read_files
from grader.notebook.source import bound_names

_OPTIONAL = ("given.py", "explore.py", "waivers.toml")
_ELSEWHERE = re.compile(r"figure[\w-]*\.py|(right|wrong)/[^/]+\.py|(data|private)/.+")


def has_no_stray_files(folder: Path) -> Iterator[str]:
    for name in read_files(folder):
        if name not in (*REQUIRED, *_OPTIONAL) and not _ELSEWHERE.fullmatch(name):
            stem = Path(name).stem
            known = [*REQUIRED, *_OPTIONAL, f"right/{stem}.py", f"wrong/{stem}.py"]
            near = difflib.get_close_matches(name.lower(), known, 1, 0.8)
            fix = (
                f"Rename it to {near[0]}" if near else "Move it to data/ or private/, or delete it"
            )
            yield f"problems/{folder.name}/{name} is not a file that a problem has. {fix}."


def has_its_parts(problem: ProblemFolder) -> Iterator[str]:
    prompt = problem.text("prompt.md")
    if not prompt.strip():
        yield f"{problem.label('prompt.md')} is empty. Write the task there."
    shown = {name for _, name in FIGURE.findall(prompt)}
    drawn = {name for name in problem.files if name.startswith("figure")}
    for name in sorted(shown - drawn):
        yield f"{problem.label('prompt.md')} shows {name}, which is missing. Add it."
    for name in sorted(drawn - shown):
        yield f"{problem.label(name)} is never shown. Add `![what it shows]({name})` to prompt.md."
    for name in problem.files:
        if name.endswith(".py") and not name.startswith(("data/", "private/")):
            problem.tree(name)
    for name in problem.answer_files("wrong"):
        if not problem.hint(name):
            yield f"{problem.label(name)} has no hint. Add a docstring that names the mistake."


def signatures_agree(problem: ProblemFolder) -> Iterator[str]:
    stub, solution = (_signatures(problem, name) for name in ("stub.py", "solution.py"))
    for name, signature in stub.items():
        if name.partition(".")[0] in problem.kinds and solution.get(name, signature) != signature:
            yield (
                f"{problem.label('stub.py')} has {name}({signature}), but solution.py has "
                f"{name}({solution[name]}). Give them the same signature."
            )


def _signatures(problem: ProblemFolder, file: str) -> dict[str, str]:
    defined = bound_names(problem.tree(file))
    for name, node in list(defined.items()):
        if isinstance(node, ast.ClassDef):
            defined |= {f"{name}.{getattr(part, 'name', '')}": part for part in node.body}
    functions = {name: node for name, node in defined.items() if isinstance(node, ast.FunctionDef)}
    for argument in (a for f in functions.values() for a in ast.walk(f) if isinstance(a, ast.arg)):
        argument.annotation = None
    return {name: ast.unparse(node.args) for name, node in functions.items()}


def course_is_tidy(course: NativeCourse) -> Iterator[str]:
    openings = {f"{name}.md" for name in course.assignments()} | {"README.md", "course.toml"}
    for path in sorted(course.folder.iterdir()):
        if path.name.startswith((".", "__")):
            continue
        if path.is_dir() and not PROBLEM_ID.fullmatch(path.name):
            yield f"problems/{path.name} is not an ID. Use letters, digits, dots and dashes."
        elif path.stem in course.notebooks:
            continue
        elif path.is_file() and path.suffix != ".py" and path.name not in openings:
            yield (
                f"problems/{path.name} belongs to no assignment. Rename it after one or, if "
                "students need it, move it to problems/data/."
            )


def names_are_its_own(problem: ProblemFolder, fellows: list[ProblemFolder]) -> Iterator[str]:
    """In one notebook, a name that two problems define differently would tie their grades."""
    mine = _definitions(problem)
    for other in fellows:
        yield from problem.data_clashes(other)
        if _builds_on(problem, other) or _builds_on(other, problem):
            continue  # The later one runs below the earlier one, as it does in the notebook.
        theirs = _definitions(other)
        for name in sorted(mine.keys() & theirs.keys()):
            answer = name in problem.kinds or name in other.kinds
            if answer or (mine[name] != theirs[name] and "ymbol" not in mine[name]):
                yield f"problems/{problem.id} and {other.id} both define `{name}`. Rename one."


def follows_what_it_needs(course: NativeCourse, problem: ProblemFolder) -> Iterator[str]:
    """A student's notebook has only the problems of its own assignment, in their order."""
    for name in course.assignments_with(problem.id):
        ids = course.select(name)
        for earlier in problem.earlier:
            if earlier.id not in ids[: ids.index(problem.id)]:
                yield (
                    f"{problem.label('checks.py')} needs {earlier.id}, which does not come before "
                    f"it in the assignment {name}. Put it there, or give what it needs in given.py."
                )


def _builds_on(problem: ProblemFolder, other: ProblemFolder) -> bool:
    return any(earlier.id == other.id for earlier in problem.earlier)


def _definitions(problem: ProblemFolder) -> dict[str, str]:
    nodes = problem.definitions("given.py") | problem.definitions("stub.py")
    drawn = dict.fromkeys(problem.numbers("", ""), problem.id)
    return drawn | {name: ast.dump(node) for name, node in nodes.items()}
