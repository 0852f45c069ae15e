"""Rebuilds a submission from the source's tests and the student's cells.

An intact notebook comes out as nbgrader would run it. Anything else is a repair, and is flagged.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from typing import Any

from grader.courses.nbgrader.align import Aligner
from grader.courses.nbgrader.master import MasterCell, MasterNotebook
from grader.courses.nbgrader.submitted import SubmittedCell
from grader.courses.nbgrader.texts import acted_on, as_code, defined, words
from grader.notebook.blank import squeezed
from grader.notebook.read import Cell
from grader.notebook.repair import rejoin


@dataclass(eq=False)
class Step:
    """A cell of the notebook that is run."""

    kind: str
    source: str
    place: int | None = None  # In the source. None for a cell that the student added.
    number: int = 0  # In the student's notebook. 0 for a cell that was put back.
    skipped: bool = False
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def runs(self) -> bool:
        return self.kind == "code" and not self.skipped and bool(self.source.strip())


class Rebuilt:
    def __init__(
        self, notebook: MasterNotebook, aligner: Aligner, submitted: Sequence[SubmittedCell]
    ) -> None:
        self.notebook = notebook
        self._aligner = aligner
        self._given = frozenset(["", *aligner.texts])
        # The cells that needed each kind of repair. `notes.nbgrader` words the kinds.
        self.repairs: dict[str, list[str]] = defaultdict(list)
        self._overwritten: list[Step] = []  # What the student typed into locked cells.
        self.steps = [
            Step(c.kind, c.source, None, c.number, c.skipped, c.attachments) for c in submitted
        ]
        alignment = aligner.align(submitted)
        self._in_order = alignment.in_order.keys()
        self._at: dict[int, Step] = {}
        for place, index in sorted((alignment.in_order | alignment.moved).items()):
            self._recognise(place, self.steps[index], submitted[index])
        self._drop_copies(submitted)
        self._put_back()
        self._join()
        for question in notebook.questions():
            for place in question.answers:
                self._find_answer(place, self._at[question.tests[0]])
                self._keep_above(place, question.tests)

    def given(self, step: Step) -> MasterCell | None:
        return None if step.place is None else self.notebook.cells[step.place]

    def is_work(self, step: Step) -> bool:
        """Whether the student wrote something here."""
        given = self.given(step)
        if given and not given.is_answer:
            return False
        if step.place is None:
            return squeezed(step.source) not in self._given
        return squeezed(step.source) not in ("", self._aligner.texts[step.place])

    def written(self, place: int) -> list[Step]:
        """The work on a cell that is marked by hand: its own text, and the cells added by it."""
        step, given = self._at[place], self.notebook.cells[place]
        index = self.steps.index(step)
        above = list(takewhile(_is_added, reversed(self.steps[:index])))[::-1]
        prompt = self.given(self.steps[index - len(above) - 1]) if index > len(above) else None
        if given.role == "task" or (prompt and (prompt.part or prompt.is_answer)):
            above = []  # They belong to the cell before.
        near = [*above, step, *takewhile(_is_added, self.steps[index + 1 :])]
        return [
            s for s in near if self.is_work(s) and (s.kind == given.kind or not given.is_answer)
        ]

    def _note(self, repair: str, place: int) -> None:
        if id_ := self.notebook.cells[place].id:
            self.repairs[repair].append(id_)

    def _recognise(self, place: int, step: Step, submitted: SubmittedCell) -> None:
        given = self.notebook.cells[place]
        step.place, self._at[place] = place, step
        if submitted.id != given.id:
            self._note("metadata", place)
        if given.id and step.kind != given.kind:
            self._note("cell_type", place)
            step.kind = given.kind
            step.source = as_code(step.source) if given.kind == "code" else step.source
        if given.is_locked:
            edited = squeezed(step.source) not in (squeezed(given.released), squeezed(given.graded))
            if edited:
                self._overwritten.append(Step(step.kind, step.source, None, step.number))
            # Another checksum means that the source has changed since the release.
            if edited and submitted.checksum in ("", given.checksum):
                self._note("edited", place)
            step.source, step.skipped = given.graded, given.skipped
            step.attachments = given.attachments

    def _drop_copies(self, submitted: Sequence[SubmittedCell]) -> None:
        """A second run of a test or an answer could change what the next one finds."""
        claims = Counter(cell.id for cell in submitted)
        for place, cell in enumerate(self.notebook.cells):
            if cell.id and claims[cell.id] > 1:
                self._note("copies", place)
        tests = {squeezed(c.released) for c in self.notebook.cells if c.role == "test"} - {""}
        self.steps = [s for s in self.steps if not _is_added(s) or squeezed(s.source) not in tests]
        for place, answer in self._at.items():
            if self.notebook.cells[place].is_answer and answer.runs and self.is_work(answer):
                self._drop_twins(place, answer, submitted)

    def _drop_twins(self, place: int, answer: Step, submitted: Sequence[SubmittedCell]) -> None:
        """Only copies right beside it: one further off may be meant to start afresh."""

        def is_twin(step: Step) -> bool:
            alike = submitted[step.number - 1].id == submitted[answer.number - 1].id
            return _is_added(step) and step.source == answer.source and alike

        index = self.steps.index(answer)
        for side in (self.steps[:index][::-1], self.steps[index + 1 :]):
            for twin in takewhile(is_twin, side):
                self.steps.remove(twin)
                self._note("copies", place)

    def _put_back(self) -> None:
        """A missing cell goes below all that the student added there, which it may need."""
        below = None
        for place, given in reversed(list(enumerate(self.notebook.cells))):
            if place in self._in_order:
                below = self._at[place]
            elif given.id and place not in self._at:
                # A blank that ran could replace an answer given elsewhere.
                skipped = given.skipped or given.is_answer
                step = Step(given.kind, given.graded, place, 0, skipped, given.attachments)
                self.steps.insert(self.steps.index(below) if below else len(self.steps), step)
                self._at[place] = below = step
        for place, step in sorted(self._at.items()):
            if not step.number:
                self._note("deleted", place)

    def _join(self) -> None:
        def is_editable(step: Step) -> bool:
            return step.runs and not ((given := self.given(step)) and given.is_locked)

        for pieces in [list(run) for editable, run in groupby(self.steps, is_editable) if editable]:
            filled = [(n, step) for n, step in enumerate(pieces) if step.source.strip()]
            cells = list(rejoin([Cell(n, "code", step.source) for n, step in filled], []))
            ends = [*(cell.number for cell in cells[1:]), len(pieces)]
            for cell, end in zip(cells, ends, strict=True):
                joined = pieces[cell.number : end]
                placed = [step for step in joined if step.place is not None]
                if len(joined) > 1 and len(placed) <= 1:
                    whole = (placed or joined)[0]
                    whole.source = cell.source
                    self.steps = [s for s in self.steps if s is whole or s not in joined]
                    given = self.given(whole)
                    name = given.id if given and given.id else f"cell {whole.number}"
                    self.repairs["split"].append(name)

    def _find_answer(self, place: int, test: Step) -> None:
        """Sees that an answer in a cell of its own is tested, and that no blank replaces it."""
        slot, wanted = self._at[place], self._aligner.wanted[place]
        if self.is_work(slot):
            start = self.steps.index(slot)
            for step in [s for s in self.steps[start:] if _is_added(s) and s.runs]:
                blank = squeezed(step.source) == self._aligner.texts[place]
                if blank and wanted & words(step.source):
                    self._move([step], above=slot)
                    self._note("blank_copy", place)
            return
        answers = [s for s in self._strays(place) if self._answers(s, place)]
        between = self.steps[self.steps.index(slot) : self.steps.index(test)]
        if not answers or any(step.runs and step in between for step in answers):
            return
        answer = answers[-1]
        cells = self._with_helpers(answer) if answer in self.steps else [answer]
        answer.kind, answer.source = "code", as_code(answer.source)
        slot.place, answer.place, self._at[place] = None, place, answer
        self._move([slot, *cells], above=slot)
        self._note("elsewhere", place)

    def _answers(self, step: Step, place: int) -> bool:
        if not self.is_work(step):
            return False
        if wanted := self._aligner.wanted[place]:
            return bool(wanted & defined(step.source))
        changed = acted_on(self.notebook.cells[place].solved)
        return bool(changed & (acted_on(step.source) | defined(step.source)))

    def _strays(self, place: int) -> Iterator[Step]:
        """Where an answer may be. A name that other questions use too is looked for only nearby."""
        wanted = self._aligner.wanted
        shared = any(wanted[place] & names for other, names in wanted.items() if other != place)
        start = self.steps.index(self._at[place])

        def is_near(step: Step) -> bool:
            return not ((given := self.given(step)) and given.is_answer)

        near = list(takewhile(is_near, self.steps[start + 1 :]))
        numbers = {step.number for step in near}
        yield from (step for step in self._overwritten if step.number in numbers)
        if not wanted[place]:  # Turned into text, it lies above the cell that was put back.
            yield from (step for step in self._with_helpers(self._at[place])[:-1] if not step.runs)
        yield from filter(_is_added, near if shared or not wanted[place] else self.steps)

    def _keep_above(self, place: int, tests: Sequence[int]) -> None:
        answer = self._at[place]
        early = [t for t in tests if self.steps.index(self._at[t]) < self.steps.index(answer)]
        if not early:
            return
        self._note("below_test", place)
        steps = sorted((self._at[test] for test in early), key=self.steps.index)
        if place in self._in_order:
            self._move([answer, *steps], above=answer)
        else:
            self._move(self._with_helpers(answer), above=steps[0])

    def _with_helpers(self, step: Step) -> list[Step]:
        above = reversed(self.steps[: self.steps.index(step)])
        return [*reversed(list(takewhile(_is_added, above))), step]

    def _move(self, steps: list[Step], above: Step) -> None:
        index = self.steps.index(above)
        before, after = self.steps[:index], self.steps[index:]
        self.steps = [s for s in before if s not in steps] + steps
        self.steps += [s for s in after if s not in steps]


def _is_added(step: Step) -> bool:
    return step.place is None
