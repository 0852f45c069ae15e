"""Proves the problems of a course, on all cores."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import NativeCourse
from grader.courses.native.validation import example, layout, mutants, secrets, verdicts
from grader.courses.protocol import Depth as Depth
from grader.judge import practice
from grader.judge.building import GRADED
from grader.judge.problem import BrokenProblem, ProblemFolder
from grader.notebook.markers import DEFAULT_VARIANT
from grader.runtime.pool import cores, in_parallel
from grader.runtime.session.process import Launcher


def validate(
    root: Path, names: Sequence[str], depth: Depth, sandbox: bool = True, jobs: int | None = None
) -> Iterator[tuple[str, list[str]]]:
    """Yields each problem with its complaints, as it is done."""
    course = NativeCourse(root)
    ids = list(dict.fromkeys(id_ for name in names for id_ in course.select(name))) or course.ids
    if not names and (untidy := list(layout.course_is_tidy(course))):
        yield "problems/", untidy
    opener = functools.partial(_validating, course.root, depth, sandbox)
    tasks = ((id_, id_) for id_ in ids)
    for id_, found in in_parallel(opener, tasks, min(jobs or cores(), len(ids))):
        yield (
            id_,
            [f"problems/{id_} ends the judge itself. Look at checks.py."]
            if found is None
            else found,
        )


@contextmanager
def _validating(root: Path, depth: Depth, sandbox: bool) -> Iterator[Callable[[str], list[str]]]:
    course = NativeCourse(root)
    with closing(authoring_launcher(root, sandbox)) as starter:
        yield lambda id_: complaints(course, id_, depth, starter)


def complaints(course: NativeCourse, problem_id: str, depth: Depth, starter: Launcher) -> list[str]:
    found = list(layout.has_no_stray_files(course.folder / problem_id))
    try:
        for complaint in _prove(course, course.problem(problem_id), depth, starter):
            found.append(complaint)
    except BrokenProblem as error:
        found.append(str(error))
    return list(dict.fromkeys(found))


def _prove(
    course: NativeCourse, problem: ProblemFolder, depth: Depth, starter: Launcher
) -> Iterator[str]:
    waived, fellows = layout.waivers(problem), _fellows(course, problem)
    yield from layout.has_its_parts(problem)
    yield from layout.signatures_agree(problem)
    yield from layout.names_are_its_own(problem, fellows)

    builder = course.suite_builder(problem, starter, DEFAULT_VARIANT)
    suites = builder.suites([GRADED, *(f"seed {number}" for number in range(1, depth.seeds))])
    shipped = practice.practice_suite(builder)
    (self_check,), _ = practice.decode(practice.encode([replace(shipped, mistakes=tuple)], {}))
    unsound = [
        *verdicts.right_answers_pass(builder, [*suites, self_check]),
        *verdicts.stub_fails(builder, suites[0]),
        *verdicts.wrong_answers_fail(builder, suites),
    ]
    variants = [(builder, suites[0])]
    for number in range(1, depth.variants if problem.draw_variant and not unsound else 0):
        other = replace(builder, variant=f"student {number}")
        variants.append((other, other.suites([GRADED])[0]))
        unsound += verdicts.right_answers_pass(other, [variants[-1][1]])
        unsound += verdicts.wrong_answers_fail(other, [variants[-1][1]])
        if unsound:
            break
    yield from unsound
    yield from example.example_is_true(builder)
    yield from secrets.holds_no_secret(course, [problem, *fellows], suites[0], shipped, waived)
    if depth.mutation and not unsound:
        yield from mutants.no_mutant_survives(variants, waived)


def _fellows(course: NativeCourse, problem: ProblemFolder) -> list[ProblemFolder]:
    """The other sound problems that share a notebook with this one."""
    ids = {id_ for name in course.assignments_with(problem.id) for id_ in course.select(name)}
    fellows = []
    for id_ in sorted(ids - {problem.id}):
        with suppress(BrokenProblem):
            fellow = course.problem(id_)
            fellow.numbers("", "")
            for name in ("solution.py", "given.py"):
                fellow.definitions(name)
            fellows.append(fellow)
    return fellows
