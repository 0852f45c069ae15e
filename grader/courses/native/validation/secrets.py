"""Nothing that is built for students holds a solution, a known answer or a one-number answer."""

import ast
import re
from collections.abc import Iterator, Sequence

from grader.courses.mutation import gap_lines
from grader.courses.native.course import NativeCourse
from grader.courses.native.validation.waivers import Waivers
from grader.courses.protocol import Finding
from grader.judge import practice
from grader.judge.problem import ProblemFolder
from grader.judge.suite import Suite
from grader.notebook.source import lines_of, names_in

_TELLING = 14  # Characters of code that will not stand in another text by chance.
_NUMBER = re.compile(r"(?<![\w.])\d*\.?\d+(?:[eE][-+]?\d+)?(?![\w]|\.\d)")


def holds_no_secret(
    course: NativeCourse,
    problems: Sequence[ProblemFolder],
    graded: Suite,
    shipped: Suite,
    waived: Waivers,
) -> Iterator[Finding]:
    """`problems` begins with the one to search, and goes on with those in the same notebook."""
    problem = problems[0]
    checks = [problem.title, *(c.about for c in shipped.checks), *practice.shipped_source(shipped)]
    hide = "start it with `# check hidden`" if waived.in_notebook else "pass it `practice=False`"
    places = [
        (problem.label("checks.py"), "\n".join(checks), f"find that check, and {hide}"),
        *((label, text, "take it out") for label, text in _for_students(course, problem)),
    ]
    for label, text, fix in places:
        found = [*_code_in(text, problems), *_numbers_in(text, graded)]
        if course.settings.seed in text and len(course.settings.seed) > 7:
            found.append(("the seed", "the course's seed"))
        for name, what in dict(found).items():
            if name not in waived.secrets:
                complaint = (
                    f"{label} reaches students, and holds {what}: {fix}. If that is a coincidence, "
                    + waived.how_to_add("secrets", name)
                )
                yield Finding(complaint, blocks_release=True, secret=name)


def _for_students(course: NativeCourse, problem: ProblemFolder) -> Iterator[tuple[str, str]]:
    """Each text that is handed out, with its label."""
    data = (name for name, content in problem.under("data").items() if len(content) < 2**20)
    for name in ["prompt.md", "stub.py", "given.py", "explore.py", *(f"data/{n}" for n in data)]:
        yield problem.label(name), problem.text(name)
    for name in problem.answer_files("wrong"):
        yield problem.label(name), problem.hint(name)
    yield "problems/prelude.py", course.prelude
    for name in course.assignments_with(problem.id):
        file = course.notebooks[name][0].name if name in course.notebooks else f"{name}.md"
        yield f"problems/{file}", "\n".join(course.framing(name))


def _squeezed(text: str) -> str:
    return re.sub(r"\s+|'|\"", "", text)


def _stands_in(text: str, form: str) -> bool:
    """`2/n` does not stand in `12/n`, nor `n/2` in `n/25`."""
    before = r"(?<![\d.])" if form[0].isdigit() else ""
    after = r"(?!\.?\d)" if form[-1].isdigit() else ""
    return form in text and re.search(before + re.escape(form) + after, text) is not None


def _code_in(text: str, problems: Sequence[ProblemFolder]) -> Iterator[tuple[str, str]]:
    squeezed = _squeezed(text)
    for problem in problems:
        own = problem is problems[0]
        for file in ["solution.py", *(problem.answer_files("right") if own else [])]:
            source = problem.text(file)
            for name, node in problem.definitions(file).items():
                if name in problem.kinds and any(
                    all(any(_stands_in(squeezed, form) for form in forms) for forms in telltale)
                    for telltale in _telltales(name, node, source, problem, own)
                ):
                    yield name, f"the answer to `{name}` from {problem.label(file)}"


def _telltales(
    name: str, node: ast.stmt, source: str, problem: ProblemFolder, own: bool
) -> Iterator[list[set[str]]]:
    """Lists of pieces of code, each in its spellings, that give the answer away together."""

    def spellings(part: ast.AST, before: str = "") -> set[str]:
        texts = (ast.unparse(part), ast.get_source_segment(source, part) or ast.unparse(part))
        return {_squeezed(before + text) for text in texts}

    gaps = gap_lines(source, problem.text("stub.py"))
    if isinstance(node, ast.Assign):
        if gaps.isdisjoint(lines_of(node)) and _changed_below(name, node, problem):
            return  # Such as `total = 0`, above a loop that students write.
        yield [spellings(node.value, f"{name}=")]
        formula = problem.kinds[name] == "formula" and not isinstance(node.value, ast.Name)
        if min(map(len, spellings(node.value))) >= (4 if formula and own else 2 * _TELLING):
            yield [spellings(node.value)]
        return
    simple = ast.Assign | ast.AugAssign | ast.Return
    parts = [part for part in ast.walk(node) if isinstance(part, simple)]
    # The steps that the stub gives are no secret, unless it gives them all.
    if not gaps.isdisjoint(lines_of(node)):
        parts = [part for part in parts if not gaps.isdisjoint(lines_of(part))]
    steps = [part.value for part in parts if part.value]
    telling = [forms for forms in map(spellings, steps) if min(map(len, forms)) >= _TELLING]
    if telling:
        yield telling
        if own and max(map(_length, telling)) >= 2 * _TELLING:
            yield [max(telling, key=_length)]


def _changed_below(name: str, node: ast.stmt, problem: ProblemFolder) -> bool:
    below = (each for each in problem.tree("solution.py").body if each.lineno > node.lineno)
    return any(name in names.bound | names.changed for names in map(names_in, below))


def _length(forms: set[str]) -> int:
    return min(map(len, forms))


def _numbers_in(text: str, graded: Suite) -> Iterator[tuple[str, str]]:
    for check in graded.checks:
        if (secret := check.secret_number()) is None:
            continue
        value, rtol = abs(secret[0]), secret[1]
        common = len(f"{value:.6g}".replace(".", "")) < 3  # Such as 2, 13 or 0.5.
        for line in text.split("\n"):
            numbers = map(float, _NUMBER.findall(line))
            stated = any(abs(number - value) <= max(rtol, 1e-4) * value for number in numbers)
            if stated and (not common or re.search(rf"{check.name}`? *(=|is|,) *-?[\d.]", line)):
                yield check.name, f"the value of `{check.name}`"
