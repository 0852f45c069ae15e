"""Weighs the readings of one problem: its answers, tried at several positions in the notebook.

An ordinary notebook has one reading. Where another reading scores better than the one that counts,
it is taken if it holds the same answer, and the problem is held if it holds a different one. So
several guesses never become the best one, and a doubt never silently costs a point.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.judge.checks.base import Check, Finding
from grader.judge.history import CellHistory
from grader.judge.positions import Layout
from grader.judge.score import score
from grader.judge.suite import Findings, Suite
from grader.judge.trying import Subject, try_answers
from grader.notebook.source import defines_afresh, mentions_definition
from grader.notes import Note
from grader.notes.notebook import two_answers
from grader.results import ProblemResult

_NEVER_CHANGED_IN_PLACE = ("function", "number", "formula")


@dataclass(frozen=True)
class Reading:
    position: int
    found: Findings
    history: CellHistory


class Readings:
    def __init__(self, suite: Suite, layout: Layout) -> None:
        self.suite = suite
        self.positions = layout.positions(suite.id)
        self._layout = layout
        self._answers = {name for check in suite.checks for name in check.answers}
        self._taken: list[Reading] = []

    def take(self, position: int, subject: Subject, history: CellHistory) -> None:
        """Tries the answers here, unless that could not change the result."""
        if self._taken and not self._may_differ(position, history):
            return
        history = history.without_leftovers(self._inherited(history))
        checks, judged = self.suite.checks, dict(history.judged)
        reading = Reading(
            position, try_answers(self.suite, checks, subject, history), history.snapshot()
        )
        is_elsewhere = self._taken and self.suite.id not in self._layout.owners[position]
        if is_elsewhere and _points(checks, reading) <= _points(checks, self._taken[-1]):
            history.judged.update(judged)  # Later problems build on the answer in its own place.
        self._taken.append(reading)

    def result(self) -> ProblemResult:
        counting = self._counting()
        found, history, doubt = dict(counting.found), counting.history, None
        groups = dict.fromkeys(check.answers for check in self.suite.checks)
        for answers in groups if len(self._taken) > 1 else ():
            checks = [check for check in self.suite.checks if check.answers == answers]
            chosen, reason = self._choose(checks, counting)
            found.update({check.name: chosen.found[check.name] for check in checks})
            history = history.with_answers_of(chosen.history, answers)
            doubt = doubt or reason
        doubt = doubt or self._excuse(found)
        result = score(self.suite, found, history)
        return result.hold(doubt) if doubt and not result.fault else result

    def _excuse(self, found: Findings) -> Note | None:
        for check in self.suite.checks:
            if found[check.name].has_failed:
                for reading in self._taken:
                    if excuse := reading.history.excuse(check.answers, reading.found[check.name]):
                        return excuse
        return None

    def _inherited(self, history: CellHistory) -> list[str]:
        layout = self._layout
        places = {n: layout.index_of(history.definition(n)) for n in self._answers & layout.shared}
        return [
            name
            for name, index in places.items()
            if index is not None and layout.is_for_another(index, name, self.suite.id)
        ]

    def _counting(self) -> Reading:
        return [each for each in self._taken if each.position <= self.positions.counting][-1]

    def _may_differ(self, position: int, history: CellHistory) -> bool:
        """Whether anything since the last reading could change it. It saves time, and no more."""
        layout, last = self._layout, self._taken[-1]
        failures = [f for f in last.found.values() if f.has_failed]
        is_past = position > self.positions.counting
        if is_past and not failures:
            return False
        redefined = [
            n for n in self._answers if history.definition(n) != last.history.definition(n)
        ]
        if self.positions.has_section:
            for name in redefined:
                index = layout.index_of(history.definition(name))
                if index is None or layout.is_for_another(index, name, self.suite.id):
                    return False
        elif any(finding.status != "timeout" for finding in failures):
            return True  # Nothing says which of the later code is for this problem.
        if not (cells := layout.students_code(last.position, position)):
            return False
        if not self._answers:  # Its checks look at the notebook as a whole.
            return not is_past
        if redefined or any(map(_lacks_name, failures)):
            return True
        # Later problems go on with the names that they share with this one.
        names = self._answers - layout.shared if is_past else set(self._answers)
        # A cell that failed to define a missing answer is the cause that feedback should give.
        missing = names - history.defined_in.keys()
        if any(mentions_definition(layout.cells[i].source, n) for i in cells for n in missing):
            return True
        if failures:
            names |= history.names_behind(self._answers) - self._answers
        return bool(layout.touching(cells, names))

    def _choose(self, checks: Sequence[Check], counting: Reading) -> tuple[Reading, Note | None]:
        """The reading to score for the checks of one answer, and the reason to hold, if any."""
        if any(counting.found[check.name].status == "unanswered" for check in checks):
            counting = self._taken[-1]  # What is missing there may be written anywhere below.
        best = max(self._taken, key=lambda reading: _points(checks, reading))
        if _points(checks, best) <= _points(checks, counting):
            return counting, None
        earlier, later = sorted((best, counting), key=lambda reading: reading.position)
        layout = self._layout
        between = layout.students_code(earlier.position, later.position)
        moved_on = layout.moves_on(self.suite.id, earlier.position, later.position)
        for name in checks[0].answers:
            changes = layout.touching(between, {name})
            if earlier.history.definition(name) != later.history.definition(name):
                number = later.history.definition(name)
                changes += [index for index in between if layout.cells[index].number == number]
            elif self.suite.kinds[name] in _NEVER_CHANGED_IN_PLACE:
                continue  # The same answer: only something that it uses has changed.
            if changes and not self._is_next_step(name, changes, best is earlier, moved_on):
                first = earlier.history.definition(name)
                doubt = two_answers(name, first, layout.cells[max(changes)].number)
                # With nothing between two definitions, the second is most likely the one meant.
                is_plain_rewrite = not self.positions.has_self_check and not moved_on
                return counting if is_plain_rewrite else best, doubt
        return best, None

    def _is_next_step(self, name: str, cells: list[int], is_undone: bool, moved_on: bool) -> bool:
        """Whether these cells go on from the answer, as `df = df.dropna()` does, for later work."""
        if any(defines_afresh(self._layout.cells[index].source, name) for index in cells):
            return False
        if self.positions.has_section:
            return is_undone and moved_on
        return moved_on or self.suite.kinds[name] not in _NEVER_CHANGED_IN_PLACE


def _points(checks: Sequence[Check], reading: Reading) -> float:
    failed = [c for c in checks if reading.found[c.name].has_failed]
    earning = (
        check
        for check in checks
        if reading.found[check.name].status == "passed"
        and not any(other.forfeits(check) for other in failed)
    )
    return sum(check.max_score for check in earning)


def _lacks_name(finding: Finding) -> bool:
    return finding.raised is not None and finding.raised.kind == "NameError"
