"""Tells which release a notebook was worked from, and so what its answers are judged against.

For each problem, it is the release whose given cells the notebook holds. Where it holds those of
none, it is the one that its set-up cell names, or else the last one that the student was handed.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.courses.native.given_cells import Edit, GivenCells
from grader.courses.native.releases import PRELUDE, Release, ReleaseLog, digest, release_named_in
from grader.judge.building import Given
from grader.judge.problem import ProblemFolder
from grader.notebook import markers
from grader.notebook.read import Cell
from grader.notes import Note
from grader.notes.notebook import wrong_variant
from grader.notes.releases import (
    changed_since_release,
    given_cell_edited,
    older_release,
    passes_only_as_edited,
    unknown_release,
)
from grader.results import ProblemResult


@dataclass
class StartingPoint:
    variant: str
    today: Release  # What the course would now hand out for that variant.
    named: Release | None  # The one on record that its set-up cell names.
    # By problem, where the release gave other cells than the course now does for this variant.
    older: dict[str, Release] = field(default_factory=dict)
    edits: dict[str, list[Edit]] = field(default_factory=dict)  # By problem.
    restored: list[Cell] = field(default_factory=list)  # The notebook without those edits.
    flags: list[Note] = field(default_factory=list)

    def ways_to_give(self, problem: ProblemFolder) -> Iterator[dict[str, Given]]:
        """The older given cells: alone, and then below today's, which the solution may need."""
        older = {id_: self.older[id_] for id_ in _above(problem) if id_ in self.older}
        if not older:
            return
        alone = {id_: Given(r.given(id_), _numbers(r, id_)) for id_, r in older.items()}
        yield alone
        yield {
            id_: Given(
                f"{self.today.given(id_)}\n# %%\n{source}",
                _numbers(self.today, id_) | dict(numbers),
            )
            for id_, (source, numbers) in alone.items()
        }

    def settle(
        self, problem: ProblemFolder, as_written: ProblemResult, restored: ProblemResult
    ) -> ProblemResult:
        """Chooses between the notebook as written and with its given cells put back."""
        if as_written.score is None or restored.score is None:
            return as_written
        edited = [edit.cell for id_ in _above(problem) for edit in self.edits.get(id_, ())]
        # An answer that is only compared with the solution's is right, however it came about.
        could_gain = edited and any(check.reads_notebook for check in problem.checks)
        if could_gain and as_written.score > restored.score:
            return restored.hold(passes_only_as_edited(edited[0]))
        result = restored if restored.score > as_written.score else as_written
        if not any(check.status in ("failed", "error") for check in result.checks):
            return result
        if edited and self.named is None:
            return result.hold(unknown_release(edited[0]))
        return result.hold(changed_since_release()) if self._has_changed(problem) else result

    def _has_changed(self, problem: ProblemFolder) -> bool:
        """In a way that running the solution on the older given cells does not make up for."""
        if self.named is None:
            return False
        changed = set(self.named.edition.changed_in(self.today.edition))
        # A function is called on today's data. A value may have been read off the older data.
        typed_in = any(kind != "function" for kind in problem.kinds.values())
        return problem.id in changed or (
            typed_in and not changed.isdisjoint(self.named.edition.data)
        )


def _held_in(notebook: GivenCells, id_: str, today: Release, on_record: list[Release]) -> Release:
    """Numbers and given code are found apart: a student may copy a correction into older work."""

    def holding(part: Callable[[Release], str]) -> Release:
        held = (r for r in [today, *on_record] if part(r) and not notebook.missing(part(r)))
        return next(held, None) or next(iter(on_record), today)

    numbers = holding(lambda release: release.numbers.get(id_, ""))
    given = holding(lambda release: release.edition.given.get(id_, ""))
    return Release(given.edition, numbers.owner, numbers.numbers, given.date or numbers.date)


def _above(problem: ProblemFolder) -> list[str]:
    """Whose given cells the problem's solution runs below."""
    return [PRELUDE, *(each.id for each in problem.earlier), problem.id]


def _numbers(release: Release, problem_id: str) -> dict[str, Any]:
    numbers: dict[str, Any] = {}
    exec(release.numbers.get(problem_id, ""), {"np": np}, numbers)  # The course's own record.
    return numbers


@dataclass(frozen=True)
class Releases:
    """Those on record for one assignment, and the one that it would make today."""

    log: ReleaseLog
    current: Callable[[str], Release]  # For a variant.
    has_variants: bool
    all_personal: bool  # course.toml says that each student was handed their own numbers.
    answers: Mapping[str, Collection[str]]  # By problem.

    def starting_point(self, student: str, cells: Sequence[Cell]) -> StartingPoint:
        """`cells` are the notebook's code cells."""
        notebook = GivenCells(cells)
        named = self.log.find(release_named_in(cell.source for cell in cells))
        variant = self._variant(student, cells, notebook, named)
        today = self.current(variant)
        start = StartingPoint(variant, today, named)
        for id_ in today.edition.given:
            if not notebook.missing(today.given(id_)):
                continue
            on_record = [*filter(None, [named]), *self.log.of_variant(variant)]
            release = _held_in(notebook, id_, today, on_record)
            if release.given(id_) != today.given(id_):
                start.older[id_] = release
            all_given = map(release.given, release.edition.given)
            if edits := notebook.edits(release.given(id_), self.answers.get(id_, ()), all_given):
                start.edits[id_] = edits
        if start.edits:
            start.restored = notebook.restored(e for each in start.edits.values() for e in each)
        start.flags = list(self._flags(student, start))
        return start

    def _variant(
        self, student: str, cells: Sequence[Cell], notebook: GivenCells, named: Release | None
    ) -> str:
        """The numbers themselves outrank the comment above them, which is easily lost."""
        shared = markers.DEFAULT_VARIANT
        if not self.has_variants:
            return shared
        usual = student if self.all_personal or self.log.of_variant(student) else shared
        stated = markers.variant_in(cells)
        likely = list(dict.fromkeys(filter(None, [stated, usual, student, shared])))
        for variant in likely:
            for release in [self.current(variant), *self.log.of_variant(variant)]:
                if not any(map(notebook.missing, release.numbers.values())):
                    return variant
        owners = (variant for variant in likely if named and named.owner == digest(variant))
        return next(owners, stated or usual)

    def _flags(self, student: str, start: StartingPoint) -> Iterator[Note]:
        today = start.today
        expected = (student,) if self.all_personal else (student, markers.DEFAULT_VARIANT)
        older = {id_: each for id_, each in start.older.items() if each.owner == today.owner}
        if self.has_variants and start.variant not in expected:
            yield wrong_variant(start.variant)
        elif self.has_variants and len(older) < len(start.older):
            yield wrong_variant("another student")
        if start.named:
            older |= dict.fromkeys(start.named.edition.changed_in(today.edition), start.named)
        for date in sorted({str(release.date) for release in older.values()}):
            yield older_release(date, [id_ or "the prelude" for id_ in sorted(older)])
        for cell in sorted({edit.cell for each in start.edits.values() for edit in each}):
            yield given_cell_edited(cell)
