"""Proves the problems of a course, on all cores."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from grader.cache import digest_of
from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import NativeCourse
from grader.courses.native.validation import example, layout, mutants, secrets, verdicts
from grader.courses.native.validation.waivers import Waivers, read_waivers
from grader.courses.protocol import Depth, Finding
from grader.judge import practice
from grader.judge.building import GRADED
from grader.judge.problem import BrokenProblem, ProblemFolder
from grader.notebook.markers import DEFAULT_VARIANT
from grader.runtime.pool import cores, in_parallel
from grader.runtime.session.process import Launcher

Validated = tuple[str, list[Finding]]  # A problem, with what was found.


def validate(
    course: NativeCourse, names: Sequence[str], depth: Depth, sandbox: bool, jobs: int | None
) -> Iterator[Validated]:
    """Yields each problem as it is done. With no names, it does the whole course."""
    if not names and (untidy := list(layout.course_is_tidy(course))):
        yield "problems/", list(map(Finding, untidy))
    ids: list[str] = []
    for name in names or course.notebooks:
        try:
            ids += course.select(name)
        except BrokenProblem as error:
            yield name, [Finding(str(error), blocks_release=True)]
    ids = list(dict.fromkeys(ids if names else [*ids, *course.folder_ids]))
    yield from _on_all_cores(course, ids, depth, sandbox, jobs)


def validate_changed(
    course: NativeCourse, ids: Sequence[str], depth: Depth, sandbox: bool
) -> Iterator[Validated]:
    """What was found before stands for each problem that has not changed since."""
    known = {id_: remembered(course, id_, depth) for id_ in ids}
    yield from ((id_, found) for id_, found in known.items() if found is not None)
    changed = [id_ for id_, found in known.items() if found is None]
    yield from _on_all_cores(course, changed, depth, sandbox, None)


def _on_all_cores(
    course: NativeCourse, ids: Sequence[str], depth: Depth, sandbox: bool, jobs: int | None
) -> Iterator[Validated]:
    if not ids:
        return
    opener = functools.partial(_validating, course.root, depth, sandbox)
    tasks = ((id_, id_) for id_ in ids)
    for id_, found in in_parallel(opener, tasks, min(jobs or cores(), len(ids))):
        crash = Finding(f"{id_} ends the judge itself. Look at its checks.", blocks_release=True)
        yield id_, [crash] if found is None else found


@contextmanager
def _validating(
    root: Path, depth: Depth, sandbox: bool
) -> Iterator[Callable[[str], list[Finding]]]:
    course = NativeCourse(root)
    with closing(authoring_launcher(root, sandbox)) as launcher:
        yield lambda id_: findings(course, id_, depth, launcher)


def findings(
    course: NativeCourse, problem_id: str, depth: Depth, launcher: Launcher
) -> list[Finding]:
    found = list(map(Finding, layout.has_no_stray_files(course.folder / problem_id)))
    try:
        for finding in _prove(course, course.problem(problem_id), depth, launcher):
            found.append(finding)
    except BrokenProblem as error:
        found.append(Finding(str(error), blocks_release=True))
    found = list(dict.fromkeys(found))
    # A failure is looked at afresh, in case the machine or a missing library caused it.
    if not any(finding.blocks_release for finding in found):
        entry = ("findings", problem_id, depth)
        course.cache.put(entry, _basis(course, problem_id), msgspec.msgpack.encode(found))
    return found


def remembered(course: NativeCourse, problem_id: str, depth: Depth) -> list[Finding] | None:
    with suppress(BrokenProblem):
        if stored := course.cache.get(("findings", problem_id, depth), _basis(course, problem_id)):
            return msgspec.msgpack.decode(stored, type=list[Finding])
    return None


def _basis(course: NativeCourse, problem_id: str) -> bytes:
    """All that validating a problem reads: its files, and parts of its notebook's other ones."""
    problem = course.problem(problem_id)
    shared = ("given.py", "stub.py", "solution.py", "checks.py", "data/")
    others = [
        {name: content for name, content in fellow.files.items() if name.startswith(shared)}
        for fellow in _fellows(course, problem)
    ]
    framings = list(map(course.framing, course.assignments_with(problem_id)))
    settings = course.settings.seed, course.settings.limits
    return digest_of(problem, problem.label("checks.py"), others, framings, settings)


def _prove(
    course: NativeCourse, problem: ProblemFolder, depth: Depth, launcher: Launcher
) -> Iterator[Finding]:
    waived = read_waivers(problem, in_notebook=course.notebook_of(problem.id) is not None)
    fellows = _fellows(course, problem)
    yield from map(Finding, layout.has_its_parts(problem))
    yield from map(Finding, layout.signatures_agree(problem))
    yield from map(Finding, layout.follows_what_it_needs(course, problem))
    yield from map(Finding, layout.names_are_its_own(problem, fellows))

    builder = course.suite_builder(problem, launcher, DEFAULT_VARIANT)
    suites = builder.suites([GRADED, *(f"seed {number}" for number in range(1, depth.seeds))])
    shipped = practice.practice_suite(builder)
    (self_check,), _ = practice.decode(practice.encode([replace(shipped, mistakes=tuple)], {}))
    unsound = [
        *verdicts.right_answers_pass(builder, [*suites, self_check]),
        *map(_weak_check, verdicts.stub_fails(builder, suites[0])),
        *map(Finding, verdicts.wrong_answers_fail(builder, suites)),
    ]
    variants = [(builder, suites[0])]
    while problem.has_variants and len(variants) < depth.variants and not unsound:
        other = replace(builder, variant=f"student {len(variants)}")
        (suite,) = other.suites([GRADED])
        variants.append((other, suite))
        unsound += verdicts.right_answers_pass(other, [suite])
        unsound += map(Finding, verdicts.wrong_answers_fail(other, [suite]))
    yield from unsound
    yield from map(Finding, example.example_is_true(builder))
    yield from secrets.holds_no_secret(course, [problem, *fellows], suites[0], shipped, waived)
    for check, practised in zip(suites[0].checks, shipped.checks, strict=True):
        yield from (Finding(f"{problem.label('checks.py')}: {flaw}") for flaw in check.flaws())
        if not practised.undecidable and check.name not in waived.secrets and check.is_guessable():
            yield _guessable(problem, check.name, waived)
        for weakness in check.weaknesses():
            text = f"{problem.label('checks.py')}, {check.name}: {weakness}"
            yield Finding(text, fails=False, weak_check=True)
    if depth.mutation and not unsound:
        yield from map(_weak_check, mutants.no_mutant_survives(variants, waived, depth))


def _guessable(problem: ProblemFolder, name: str, waived: Waivers) -> Finding:
    return Finding(
        f"{problem.label('checks.py')}: a student could find the answer to {name} by trying a few "
        "thousand candidates against its self-check. Give that check `practice=False` (in a "
        "notebook, start it with `# check hidden`), or ask for a value that is harder to guess. "
        f"If that does no harm, {waived.how_to_add('secrets', name)}"
    )


def _weak_check(text: str) -> Finding:
    return Finding(text, weak_check=True)


def _fellows(course: NativeCourse, problem: ProblemFolder) -> list[ProblemFolder]:
    """The other sound problems that share a notebook with this one."""
    ids: set[str] = set()
    for name in course.assignments_with(problem.id):
        with suppress(BrokenProblem):
            ids.update(course.select(name))
    fellows = []
    for id_ in sorted(ids - {problem.id}):
        with suppress(BrokenProblem):
            fellow = course.problem(id_)
            fellow.numbers("", "")
            for name in ("solution.py", "given.py"):
                fellow.definitions(name)
            fellows.append(fellow)
    return fellows
