"""Reads the times of handing in from Moodle's grading worksheet. Its download has none."""

from grader.lms.matching import same_name
from grader.lms.people import MOODLE
from grader.lms.roster import people_by_row
from grader.lms.tables import Table

_HEADER = "last modified (submission)"


class WorksheetTimes:
    def __init__(self, table: Table) -> None:
        self._of_participants: dict[str, tuple[str, str]] = {}
        self._of_teams: dict[str, str] = {}
        header = [title.casefold() for title in table.header]
        if _HEADER not in header:
            return
        for row, person in people_by_row(table).items():
            time = table.cell(row, header.index(_HEADER)).removeprefix("-")
            self._of_teams[person.group] = time or self._of_teams.get(person.group, "")
            for identity in person.linked:
                if identity.source == MOODLE:
                    self._of_participants[identity.id] = person.name, time

    def __bool__(self) -> bool:
        return bool(self._of_participants)

    def of(self, number: str, name: str, team: str) -> str:
        """The time as the worksheet writes it, for a folder of the download, or else nothing."""
        if team:
            return self._of_teams.get(team, "")
        listed_name, time = self._of_participants.get(number, ("", ""))
        return "" if name and listed_name and not same_name(name, listed_name) else time
