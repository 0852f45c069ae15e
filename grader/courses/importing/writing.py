"""Writes imported assignments into a course, and says how they fare there."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from grader import files
from grader.courses.importing.draft import Draft
from grader.courses.importing.sources import read_source
from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import NativeCourse, in_order
from grader.courses.native.outline.cells import ByHand, Check, Written
from grader.courses.native.outline.folders import as_folders
from grader.courses.native.validate import validate
from grader.courses.protocol import Depth
from grader.errors import GraderError
from grader.notebook.markers import heavy_libraries
from grader.runtime.session.session import Session, SessionConfig

# Enough to show what is broken or weak. `grader validate` does the rest.
_FIRST_LOOK = Depth(seeds=1, variants=1, most_mutants=6)


@dataclass
class Imported:
    name: str
    source: str
    problems: int
    checks: int
    hidden_checks: int
    by_hand: int
    data: list[str]
    remarks: list[str]
    was_handed_out: bool


@dataclass
class Review:
    """What validation finds in an imported assignment."""

    points: float = 0.0
    weak: list[str] = field(default_factory=list)  # Ways in which a wrong answer could pass.
    to_fix: list[str] = field(default_factory=list)
    can_be_released: bool = True


def import_into(
    course: NativeCourse, path: Path, name: str | None, sandbox: bool
) -> tuple[list[Imported], list[str]]:
    """What was written, and why any notebook was not. It writes nothing if a name is taken."""
    imported: list[Imported] = []
    refusals = []
    wanted: dict[Path, bytes] = {}
    for draft in read_source(path, name):
        if isinstance(draft, GraderError):
            refusals.append(str(draft))
        elif not draft.outline.problems:
            refusals.append(f"{draft.outline.label} has no cell that earns points.")
        else:
            _require_free(course, draft.outline.name, [each.name for each in imported])
            _try_given_cells(course, draft, sandbox)
            wanted |= dict(_files(draft))
            imported.append(_summary(draft))
    for file, content in wanted.items():
        files.write(course.folder / file, content)
    return imported, refusals


def review(root: Path, imported: Imported, sandbox: bool) -> Review:
    name = imported.name
    course, found = NativeCourse(root), Review()
    validated = dict(validate(course, [name], _FIRST_LOOK, sandbox, None))
    for id_, findings in ((id_, validated[id_]) for id_ in in_order(validated)):
        secrets = sorted({finding.secret for finding in findings if finding.secret})
        if secrets and imported.was_handed_out:
            _waive_what_was_public(course.folder / id_, secrets)
            findings = [finding for finding in findings if not finding.secret]
            found.to_fix.append(
                f"What students get of {id_} holds code from the solution of {', '.join(secrets)}, "
                "as it did before. Take it out, or leave the waiver in its waivers.toml."
            )
        if weak := [finding.text for finding in findings if finding.weak_check]:
            more = f"\n({len(weak) - 1} more: `grader validate {id_}`)" if len(weak) > 1 else ""
            found.weak.append(weak[0] + more)
        found.to_fix += [each.text for each in findings if each.fails and not each.weak_check]
        if any(finding.blocks_release for finding in findings):
            found.can_be_released = False
    found.to_fix = list(dict.fromkeys(found.to_fix))
    found.points = sum(part.max_score for part in course.assignment(name).parts)
    return found


def _try_given_cells(course: NativeCourse, draft: Draft, sandbox: bool) -> None:
    cells = draft.outline.all_cells
    libraries = heavy_libraries(cell.source for cell in cells)
    # A notebook that lay in problems/ opened the shared files as data/NAME.
    for path, content in course.shared_data.items():
        if any(path in cell.source for cell in cells):
            draft.data.setdefault(path, content)
    shared = {path.removeprefix("data/"): data for path, data in course.shared_data.items()}
    config = SessionConfig(course.limits([]), libraries, shared | draft.data)
    with (
        closing(authoring_launcher(course.root, sandbox)) as launcher,
        Session(launcher, config) as session,
    ):
        session.run(course.prelude, 0)
        draft.set_aside_failing_cells(lambda cell: session.run(cell.source, cell.number).error)


def _waive_what_was_public(folder: Path, secrets: Iterable[str]) -> None:
    """Students of the original course were handed the very same text."""
    lines = (f'{json.dumps(name)} = "The original handout showed it too."' for name in secrets)
    files.write(folder / "waivers.toml", "\n".join(["[secrets]", *lines, ""]).encode())


def _require_free(course: NativeCourse, name: str, just_imported: list[str]) -> None:
    stems = (path.name.casefold() + "." for path in course.folder.iterdir())
    if name in just_imported or any(stem.startswith(f"{name.casefold()}.") for stem in stems):
        raise GraderError(
            f"problems/ already has an assignment {name}, so nothing was written. Move its files "
            "away, or give this one another name with --name."
        )


def _files(draft: Draft) -> Iterator[tuple[Path, bytes]]:
    problems = draft.outline.problems
    if in_order(ids := [problem.id for problem in problems]) != ids or len(set(ids)) < len(ids):
        draft.remarks.append("Folders are sorted by ID, so the problems have been numbered anew.")
        for number, problem in enumerate(problems, 1):
            problem.id = f"{draft.outline.name}.{number}"
    folders = as_folders(draft.outline)
    yield Path(f"{draft.outline.name}.md"), folders.framing.encode()
    for id_, folder in folders.problems.items():
        yield from ((Path(id_, file), content) for file, content in folder.files().items())
    for place, held in (("data", draft.data), ("private", draft.private)):
        yield from ((Path(problems[0].id, place, file), content) for file, content in held.items())


def _summary(draft: Draft) -> Imported:
    cells = [cell for problem in draft.outline.problems for cell in problem.cells]
    checks = [cell for cell in cells if isinstance(cell, Check)]
    return Imported(
        name=draft.outline.name,
        source=draft.outline.label,
        problems=len(draft.outline.problems),
        checks=len(checks),
        hidden_checks=sum(check.hidden for check in checks),
        by_hand=sum(isinstance(cell, Written | ByHand) for cell in cells),
        data=sorted(draft.data),
        remarks=draft.remarks,
        was_handed_out=draft.was_handed_out,
    )
