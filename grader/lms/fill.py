"""Writes scores into the gradebook that an LMS exported, and changes nothing else in it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.lms.columns import decimal_mark, find_column, maximum_points
from grader.lms.headers import identify, words
from grader.lms.matching import Claimant, Directory
from grader.lms.people import FILE, Identity, Person
from grader.lms.roster import people_by_row
from grader.lms.tables import Table, read_table, write_changed

_EXCUSED = ("ex", "excused", "exempt")


@dataclass(frozen=True, slots=True)
class Score:
    student: str
    name: str
    aliases: tuple[str, ...]
    points: float | None  # None when the submission has no score.
    max_points: float


@dataclass(frozen=True, slots=True)
class Filled:
    lms: str | None  # None for a table of the instructor's own.
    column: str  # The header, as the file has it.
    filled: int
    unmatched: tuple[str, ...]  # The ids of the scores that found no row; `notes` says why.
    blank: tuple[str, ...]  # The people whose cell was left as it was.
    notes: tuple[str, ...]


def fill(
    into: Path,
    output: Path,
    scores: Sequence[Score],
    *,
    titles: Sequence[str],
    column: str | None = None,
) -> Filled:
    """Scales the scores to the points of the column that bears one of the assignment's `titles`."""
    table = read_table(into)
    people = people_by_row(table)
    target = find_column(table, titles, column)
    header = table.header[target.index]
    mark = decimal_mark(table, target)
    maximum = maximum_points(table, target, mark)
    owners, unmatched = _assign(scores, people, _groups(table, people))
    notes = list(dict.fromkeys(unmatched.values()))
    values: dict[int, float] = {}
    for row, person in people.items():
        score = owners.get(person)
        if score is None or score.points is None:
            continue
        if table.cell(row, target.index).casefold() in _EXCUSED:
            notes.append(f"{person} is excused in the gradebook, and stays so.")
            continue
        scale = maximum / score.max_points if maximum and score.max_points else 1
        values[row] = round(score.points * scale, 2)
    if unmatched and not any(person.name for person in people.values()):
        notes.append(f"{into.name} has no names to match by. Export it again with names.")
    if not maximum:
        notes.append(f"{into.name} gives no points for {header!r}, so the scores are not scaled.")
    if replaced := sum(table.cell(row, target.index)[:1].isdigit() for row in values):
        notes.append(f"Grades that the column already held, and that were replaced: {replaced}.")
    changes = {(row, target.index): value for row, value in values.items()}
    write_changed(table, output, changes, mark or ".")
    blank = tuple(str(person) for row, person in people.items() if row not in values)
    return Filled(target.lms, header, len(values), tuple(unmatched), blank, tuple(notes))


def is_filled_copy(into: Path, path: Path) -> bool:
    """Whether the file at `path` is the gradebook `into`, with other grades in one column."""
    try:
        original, copy = read_table(into), read_table(path)
    except GraderError:
        return False
    if original.header != copy.header or len(original.body) != len(copy.body):
        return False
    differing = {
        column
        for ours, theirs in zip(original.body, copy.body, strict=True)
        for column in range(len(original.header))
        if original.cell(ours, column) != copy.cell(theirs, column)
    }
    return len(differing) == 1 and differing.isdisjoint(identify(original.header).columns)


def _assign(
    scores: Sequence[Score], people: dict[int, Person], groups: dict[str, list[Person]]
) -> tuple[dict[Person, Score], dict[str, str]]:
    """Gives each person at most one score. Also returns why the other scores have no place."""
    index = Directory(dict.fromkeys(people.values()))
    claims: dict[Person, list[Score]] = defaultdict(list)
    unmatched: dict[str, str] = {}
    for score in scores:
        match = index.match(
            Claimant(
                tuple(Identity(FILE, id_) for id_ in (score.student, *score.aliases)), score.name
            )
        )
        members = groups.get("".join(words(score.name))) or filter(None, [match.person])
        if not (owners := list(members)):
            missing = f"{Person(score.student, score.name)} is not in the gradebook."
            unmatched[score.student] = " or ".join(map(str, match.candidates)) or missing
        for person in owners:
            claims[person].append(score)
    for person, rivals in claims.items():
        if len(rivals) > 1:
            students = [score.student for score in rivals]
            reason = f"The submissions {' and '.join(students)} both match {person}. Keep one."
            unmatched |= dict.fromkeys(students, reason)
    return {person: rivals[0] for person, rivals in claims.items() if len(rivals) == 1}, unmatched


def _groups(table: Table, people: dict[int, Person]) -> dict[str, list[Person]]:
    """Moodle names a team's submission after the team, and its number is not a student's."""
    column = identify(table.header).group
    groups: dict[str, list[Person]] = defaultdict(list)
    for row, person in people.items():
        if group := "".join(words(table.cell(row, column))):
            groups[group].append(person)
    return groups
