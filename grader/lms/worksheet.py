"""Reads the times of handing in from Moodle's grading worksheet. Its download has none."""

from datetime import datetime

from grader.lms.matching import same_name
from grader.lms.people import MOODLE
from grader.lms.roster import people_by_row
from grader.lms.tables import Table
from grader.lms.timestamps import read_clock

_HEADER = "last modified (submission)"


class WorksheetTimes:
    def __init__(self, table: Table) -> None:
        self._of_participants: dict[str, tuple[str, str]] = {}
        self._of_teams: dict[str, str] = {}
        header = [title.casefold() for title in table.header]
        if _HEADER not in header:
            return
        for row, person in people_by_row(table).items():
            time = table.cell(row, header.index(_HEADER))
            self._of_teams[person.group] = time
            for identity in person.linked:
                if identity.source == MOODLE:
                    self._of_participants[identity.id] = person.name, time

    def __bool__(self) -> bool:
        return bool(self._of_participants)

    def of(self, number: str, name: str, team: str) -> datetime | None:
        """The time on Moodle's clock, for a folder of the download."""
        if team:
            return read_clock(self._of_teams.get(team, ""))
        listed_name, time = self._of_participants.get(number, ("", ""))
        if name and listed_name and not same_name(name, listed_name):
            return None
        return read_clock(time)
