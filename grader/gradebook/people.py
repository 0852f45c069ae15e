"""Keeps the class list."""

from pathlib import Path

from grader.errors import WrongCall
from grader.gradebook.book import Gradebook
from grader.lms.roster import read_roster
from grader.settings import Settings


def follow_roster(book: Gradebook, root: Path, settings: Settings) -> None:
    """Takes in the roster that course.toml names. If it is unchanged, nothing is written."""
    if not settings.roster:
        return
    listed = read_roster(root / settings.roster)
    if set(listed) != set(book.people()):
        book.enrol(listed)


def add_roster(book: Gradebook, roster: Path) -> None:
    """For a list that comes with a download. It may be one section's, so nobody is removed."""
    with book.writing():
        book.enrol([*book.people(), *read_roster(roster)])


def replace_roster(book: Gradebook, settings: Settings, roster: Path) -> None:
    if settings.roster:
        raise WrongCall(f"course.toml names {settings.roster} as the roster. Change that file.")
    book.enrol(read_roster(roster))
