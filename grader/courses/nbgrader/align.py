"""Finds the source's cells among a student's, by their grade_id or else by their text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader.courses.nbgrader.master import MasterNotebook
from grader.courses.nbgrader.submitted import SubmittedCell
from grader.courses.nbgrader.texts import defined, likeness, words
from grader.notebook.blank import squeezed

Pairing = tuple[int, int, float]  # A student's cell, a cell of the source, and the evidence.
_CLAIMED = 1000.0  # A grade_id outweighs any likeness of text.
_EDITED = 0.6  # The least likeness at which a cell is still taken for the one that was given.


@dataclass(frozen=True)
class Alignment:
    """Each maps a place in the source to a place in the student's notebook."""

    in_order: dict[int, int]
    moved: dict[int, int]


class Aligner:
    def __init__(self, notebook: MasterNotebook) -> None:
        self._cells = cells = notebook.cells
        self._by_id = {cell.id: place for place, cell in enumerate(cells) if cell.id}
        self._words = [words(cell.released) for cell in cells]
        self.texts = [squeezed(cell.released) for cell in cells]
        self._by_text: dict[tuple[str, str], list[int]] = defaultdict(list)
        for place, cell in enumerate(cells):
            if not cell.is_answer:
                for text in {self.texts[place], squeezed(cell.graded)} - {""}:
                    self._by_text[cell.kind, text].append(place)
        # For each answer cell, the names that its tests take from it.
        self.wanted: dict[int, frozenset[str]] = defaultdict(frozenset)
        for question in notebook.questions():
            tested = words("\n".join(cells[place].graded for place in question.tests))
            later = words("\n".join(cell.solved for cell in cells[question.tests[0] :]))
            for place in question.answers:
                own = defined(cells[place].solved)
                self.wanted[place] = own & tested or own & later

    def align(self, submitted: Sequence[SubmittedCell]) -> Alignment:
        if self._is_intact(submitted):
            return Alignment({place: place for place in range(len(submitted))}, {})
        claims = list(self._claims(submitted))
        claimed = {place for _, place, _ in claims}
        copies = (
            (index, place, 1.0)
            for index, cell in enumerate(submitted)
            if cell.id not in self._by_id
            for place in self._by_text.get((cell.kind, squeezed(cell.source)), ())
            if place not in claimed
        )
        in_order = self._longest_chain([*claims, *copies])
        by_weight = sorted(claims, key=lambda claim: claim[2])
        moved = {place: index for index, place, _ in by_weight if place not in in_order}
        taken = {*in_order.values(), *moved.values()}
        ends = [(-1, -1), *sorted(in_order.items()), (len(self._cells), len(submitted))]
        for (place, index), (next_place, next_index) in pairwise(ends):
            places = [p for p in range(place + 1, next_place) if p not in moved]
            if places:
                free = [(i, submitted[i]) for i in range(index + 1, next_index) if i not in taken]
                in_order |= self._longest_chain(self._guesses(free, places))
        return Alignment(in_order, moved)

    def _is_intact(self, submitted: Sequence[SubmittedCell]) -> bool:
        return len(submitted) == len(self._cells) and all(
            own.id == given.id
            and (own.id or (own.kind, own.source) == (given.kind, given.released))
            for own, given in zip(submitted, self._cells, strict=True)
        )

    def _claims(self, submitted: Sequence[SubmittedCell]) -> Iterator[Pairing]:
        """Of a cell's copies, a filled answer or an unchanged test wins, and then the last."""
        for index, cell in enumerate(submitted):
            if (place := self._by_id.get(cell.id)) is not None:
                unchanged = squeezed(cell.source) == self.texts[place]
                if self._cells[place].is_answer:
                    weight = 2.0 + (not unchanged and bool(cell.source.strip()))
                else:
                    weight = 1.0 if unchanged else likeness(words(cell.source), self._words[place])
                yield index, place, _CLAIMED + 10 * weight + index * 1e-6

    def _guesses(
        self, free: list[tuple[int, SubmittedCell]], places: list[int]
    ) -> Iterator[Pairing]:
        wanted = frozenset().union(*self.wanted.values())
        for index, cell in free:
            text = squeezed(cell.source)
            if not text or (cell.kind, text) in self._by_text:
                continue
            used, names = words(cell.source), defined(cell.source) & wanted
            for place in places:
                given, alike = self._cells[place], likeness(used, self._words[place])
                if given.is_answer and not names.isdisjoint(self.wanted[place]):
                    yield index, place, 2 + alike
                elif given.is_answer and cell.kind == given.kind:
                    yield index, place, 0.3 + alike / 4
                elif given.is_answer and text == self.texts[place]:
                    yield index, place, 0.1
                elif (
                    cell.kind == given.kind and alike >= _EDITED and names <= defined(given.graded)
                ):
                    yield index, place, alike  # An answer is never taken for an edited test.

    def _longest_chain(self, pairings: Iterable[Pairing]) -> dict[int, int]:
        """The weightiest pairings that keep both notebooks' order."""
        ordered = sorted(pairings, key=lambda pairing: (pairing[0], -pairing[1]))
        # At n, the best chain so far that ends at place n - 1: its weight, and its last pairing.
        best = [(0.0, -1)] * (len(self._cells) + 1)
        previous = []
        for number, (_, place, weight) in enumerate(ordered):
            so_far, last = max(best[: place + 1])
            previous.append(last)
            best[place + 1] = max(best[place + 1], (so_far + weight, number))
        chain, last = {}, max(best)[1]
        while last >= 0:
            index, place, _ = ordered[last]
            chain[place], last = index, previous[last]
        return chain
