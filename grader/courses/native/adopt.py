"""Turns a group of wrong answers into a file in `wrong/` that is shown to behave as they do."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grader import files
from grader.courses.isolation import isolation_for
from grader.courses.native.course import NativeCourse
from grader.courses.native.outline.checks import quoted
from grader.errors import GraderError, WrongCall
from grader.gradebook.grades import Grade, Grades
from grader.judge.building import GRADED, SuiteBuilder
from grader.judge.problem import BrokenProblem
from grader.judge.score import score
from grader.judge.suite import Mistake, Suite
from grader.notebook import markers
from grader.notebook.outline import Outline
from grader.notebook.read import read_cells
from grader.notebook.repair import repair
from grader.reports.classwide import Group, class_report
from grader.reports.excerpts import excerpt
from grader.results import ProblemResult
from grader.runtime.session.forked import CannotConfine
from grader.runtime.session.launch import launcher, why_no_sandbox
from grader.runtime.session.process import Launcher

_MOST_TRIED = 5  # Students of the group, from the one with the shortest answer.


@dataclass(frozen=True)
class Adoption:
    problem: str
    group: str
    name: str
    hint: str
    sandbox: bool = True

    @property
    def file(self) -> str:
        return f"wrong/{self.name.removesuffix('.py')}.py"


@dataclass(frozen=True)
class Adopted:
    source: str
    path: Path | None  # With none, `source` is a cell for the author to add to their notebook.
    students: int  # How many its hint will reach.


def adopt(root: Path, grades: Grades, adoption: Adoption) -> Adopted:
    course, group = NativeCourse(root), _group(grades, adoption)
    path = course.folder / course.problem(adoption.problem).id / adoption.file
    if not re.fullmatch(r"wrong/\w[\w-]*\.py", adoption.file):
        raise WrongCall(f"{adoption.name!r} is not a name. Use letters, digits and underscores.")
    if path.exists():
        raise WrongCall(f"{path.relative_to(root)} exists already. Choose another --name.")
    if not adoption.hint.strip(" .…"):
        raise WrongCall("Write the hint that these students should read after --hint.")
    if adoption.sandbox and (reason := why_no_sandbox()):
        raise CannotConfine(reason)

    members = [(grade, _result(grade, adoption)) for grade in map(grades.of, group.students)]
    members.sort(key=lambda member: len(member[1].code))
    isolation = isolation_for(root, adoption.sandbox, [grades.book.path.parent])
    with closing(launcher(isolation)) as starter:
        for grade, result in members[:_MOST_TRIED]:
            for source in _faithful_sources(course, grades, grade, result, adoption, starter):
                if course.notebook_of(adoption.problem):
                    code = source.removeprefix(quoted(adoption.hint, margin="")).strip()
                    cell = f"# wrong: {' '.join(adoption.hint.split())}\n{code}"
                    return Adopted(cell, None, len(members))
                files.write(path, source.encode())
                return Adopted(source, path, len(members))
    raise GraderError(
        f"No answer in group {group.id} goes wrong in the same way outside its notebook, so "
        f"nothing was written. If {adoption.problem} has changed, grade and report again. "
        "Otherwise write the wrong answer by hand."
    )


def _group(grades: Grades, adoption: Adoption) -> Group:
    problems = class_report(grades).problems
    if adoption.problem not in problems:
        raise WrongCall(f"{grades.assignment} has no problem {adoption.problem}.")
    groups = problems[adoption.problem].groups
    for group in groups:
        if group.id == adoption.group:
            return group
    known = ", ".join(f"{group.id} ({len(group.students)})" for group in groups[:10]) or "none"
    raise WrongCall(
        f"{adoption.problem} has no group {adoption.group}. Its groups with no hint are: {known}."
    )


def _result(grade: Grade, adoption: Adoption) -> ProblemResult:
    result = grade.problems[adoption.problem].result
    assert result
    return result


def _faithful_sources(
    course: NativeCourse,
    grades: Grades,
    grade: Grade,
    result: ProblemResult,
    adoption: Adoption,
    starter: Launcher,
) -> Iterator[str]:
    """Cuts the wrong answers out of one notebook, and yields the cuts that behave as it did."""
    assert grade.submission
    problem = course.problem(adoption.problem)
    content = grades.book.blob(grade.submission.content)
    cells = read_cells(grade.submission.filename, content, course.limits([problem]))
    variant = markers.variant_in(cells) or markers.DEFAULT_VARIANT
    builder = course.suite_builder(problem, starter, variant)
    suite = builder.suite(GRADED)
    if suite.fault:
        raise BrokenProblem(suite.fault)
    failed = {check.name for check in result.checks if check.unnamed.startswith(adoption.group)}
    wrong = {name for check in suite.checks if check.name in failed for name in check.answers}
    given = [course.prelude, problem.given(course.settings.seed, variant)]
    sources = [
        cell.source for cell in repair(cells, Outline({problem.id: tuple(problem.kinds)}))[0]
    ]
    # A later cell may reuse a name, so the notebook is also tried as it stood at the answer.
    last = max((n for n, source in enumerate(sources, 1) if source in result.code), default=0)
    cuts = (excerpt(part, wrong, given) for part in (sources[:last], sources, [result.code]))
    for code in filter(None, dict.fromkeys(cuts)):
        gap = "\n\n\n" if code.startswith(("def ", "class ", "@")) else "\n\n"
        source = f"{quoted(adoption.hint, margin='')}{gap}{code}\n"
        with suppress(BrokenProblem):
            if _reproduces(builder, suite, adoption, source):
                yield source


def _reproduces(builder: SuiteBuilder, suite: Suite, adoption: Adoption, source: str) -> bool:
    (found,), history = builder.attempt(adoption.file, [suite], source)
    checks = score(replace(suite, mistakes=tuple), found, history).checks
    if not any(check.unnamed.startswith(adoption.group) for check in checks):
        return False
    new = Mistake.of(adoption.hint, suite.checks, found, 1)
    hinted = replace(suite, mistakes=lambda: [*suite.mistakes(), new])
    if new not in hinted.mistakes_in(found):
        raise GraderError(
            f"A file in problems/{suite.id}/wrong/ already behaves like this group. Grade again to "
            f"give its hint; if none is given, `grader validate {suite.id}` says why."
        )
    return True
