"""Makes up classes: distinct submissions, mixed from the problems' right and wrong answers."""

import ast
import json
import random
import shutil
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import NativeCourse
from grader.judge.problem import ProblemFolder
from grader.notebook.markers import DEFAULT_VARIANT
from grader.notebook.source import bound_names

REPOSITORY = Path(__file__).resolve().parents[1]
FOUR = ["I.3.X07", "I.3.X08", "I.3.X10", "I.3.X11"]
WRONG_SHARE = 0.3

Answers = dict[str, str]  # An answer cell's source, by problem.


def copy_course(root: Path, ids: list[str], source: Path = REPOSITORY) -> NativeCourse:
    (root / "problems").mkdir(parents=True)
    for shared in (source / "problems").glob("*.py"):
        shutil.copy(shared, root / "problems")
    for id_ in [*ids, *(path.name for path in (source / "problems").glob("data"))]:
        shutil.copytree(source / "problems" / id_, root / "problems" / id_)
    (root / "problems" / "course.toml").write_text('seed = "benchmark"\n')
    return NativeCourse(root)


def make_class(
    root: Path,
    ids: list[str],
    students: int,
    extra: str = "",
    outputs: int = 0,
    source: Path = REPOSITORY,
) -> tuple[NativeCourse, str]:
    """A course and its assignment, with the released notebook filled in by each student in `in`."""
    course = copy_course(root, ids, source)
    (name,) = course.assignments()
    template = handout(course, name)
    (root / "in").mkdir()
    for student, answers in answer_sets(course, students):
        (root / "in" / f"{student}.ipynb").write_bytes(filled(template, answers, extra, outputs))
    return course, name


def handout(course: NativeCourse, name: str) -> bytes:
    """What `release` writes, without its validation."""
    with closing(authoring_launcher(course.root)) as starter:
        return course.assignment(name).handout(DEFAULT_VARIANT, starter).content


def answer_cell(problem: ProblemFolder, name: str) -> str:
    """A file of `right/` or `wrong/` as a whole cell, with the answers that it leaves alone."""
    changed, solution = ast.parse(problem.text(name)), ast.parse(problem.text("solution.py"))
    changed.body = changed.body[bool(ast.get_docstring(changed)) :]
    if name == "solution.py":
        return ast.unparse(solution)
    functions = {n for n, node in bound_names(changed).items() if not isinstance(node, ast.Assign)}
    values = (
        node for node in solution.body + changed.body if not isinstance(node, ast.FunctionDef)
    )
    functions -= {getattr(part, "id", "") for node in values for part in ast.walk(node)}
    kept = [node for node in solution.body if getattr(node, "name", None) not in functions]
    return ast.unparse(ast.Module(kept + changed.body, []))


def answer_sets(course: NativeCourse, students: int) -> Iterator[tuple[str, Answers]]:
    """No two students have the same text in any answer cell."""
    rng = random.Random(1)
    problems = [course.problem(id_) for id_ in course.ids]
    cells = {
        (problem.id, kind): [answer_cell(problem, name) for name in names]
        for problem in problems
        for kind, names in [
            ("right", ["solution.py", *problem.answer_files("right")]),
            ("wrong", problem.answer_files("wrong")),
        ]
    }
    for number in range(students):
        answers = {}
        for problem in problems:
            kind = "wrong" if rng.random() < WRONG_SHARE else "right"
            own = f"attempt_{number} = {rng.random()}"
            answers[problem.id] = (
                f"{own}\n{rng.choice(cells[problem.id, kind] or cells[problem.id, 'right'])}"
            )
        yield f"s{number:05}", answers


def filled(template: bytes, answers: Answers, extra: str = "", outputs: int = 0) -> bytes:
    """The template with these answers, a last cell of `extra`, and bytes of saved outputs."""
    notebook = json.loads(template)
    by_cell = {f"{id_}-answer".replace(".", "-"): source for id_, source in answers.items()}
    for cell in notebook["cells"]:
        cell["source"] = by_cell.get(cell["id"], cell["source"])
    if extra or outputs:
        image = {
            "output_type": "display_data",
            "data": {"image/png": "A" * outputs},
            "metadata": {},
        }
        last = {"cell_type": "code", "id": "extra", "metadata": {}, "execution_count": None}
        notebook["cells"].append(last | {"source": extra, "outputs": [image] if outputs else []})
    return json.dumps(notebook, indent=1).encode()
