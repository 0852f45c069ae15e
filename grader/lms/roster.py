"""Reads who is in the class, from a class list or from the gradebook that an LMS exported."""

import re
import unicodedata
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError
from grader.lms.headers import PersonColumns, identify, words
from grader.lms.matching import same_name
from grader.lms.people import BRIGHTSPACE, CANVAS, MOODLE, Identity, Person
from grader.lms.tables import Table, read_table

# Moodle's grading worksheet writes a number as "Participant 123", in the site's language.
_PARTICIPANT = re.compile(
    r"(?:Participante?|Teilnehmer\S*?|Deelnemer|Partecipante|Deltagare|Deltaker) ?(\d+)", re.I
)
_DECORATED_ID = re.compile(r"""(?:[#']|=")?(.*?)(?:(?<=\d)\.0)?"?""", re.S)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.I)
_NOT_A_PERSON = re.compile(
    r"points possible|student, test|test student|(grand )?totals?|sum|average|mean|count", re.I
)
_LMS_IN_HEADER = {
    "canvas": CANVAS,
    "moodle": MOODLE,
    "brightspace": BRIGHTSPACE,
    "d2l": BRIGHTSPACE,
}
_NO_GROUP = ("-", "none", "n/a", "no group", "default group", "not a member of any group")


def read_roster(path: Path) -> list[Person]:
    return list(dict.fromkeys(people_by_row(read_table(path)).values()))


def people_by_row(table: Table) -> dict[int, Person]:
    """Someone who is listed twice, as for two sections, is the same Person in both rows."""
    identity = identify(table.header)
    sources = _sources(table, identity)
    people: dict[int, Person] = {}
    first_rows: dict[str, int] = {}
    spellings: dict[str, str] = {}  # Team A and team a are one group.
    groups: dict[str, set[str]] = {}
    for row in table.body:
        if not (person := _person(table, row, identity, sources)):
            continue
        first = first_rows.setdefault(person.id, row)
        earlier = people.get(first, person)
        if first != row and person.id == person.name:  # Without ids, these may be two people.
            earlier = replace(person, id=f"{person.name}, row {row + 1}")
        elif earlier.name and person.name and not same_name(earlier.name, person.name):
            raise GraderError(
                f"{table.path}: {earlier.name} (row {first + 1}) and {person.name} "
                f"(row {row + 1}) have the same id, {person.id}. Correct one of them."
            )
        if person.group:
            spelt = spellings.setdefault("".join(words(person.group)), person.group)
            groups.setdefault(earlier.id, set()).add(spelt)
        people[row] = earlier
    if not people:
        raise GraderError(f"{table.path} lists no students below its header. Export it again.")
    # Somebody who is listed in two groups hands in with neither.
    return {
        row: replace(person, group=" and ".join(sorted(groups.get(person.id, ()))))
        for row, person in people.items()
    }


def is_moodle_worksheet(table: Table) -> bool:
    ids = identify(table.header).ids
    return bool(ids) and any(_PARTICIPANT.fullmatch(table.cell(row, ids[0])) for row in table.body)


def _sources(table: Table, identity: PersonColumns) -> dict[int, str]:
    """The columns that hold an LMS's own numbers."""
    titles = [" ".join(words(title)) for title in table.header]
    sources = {
        column: lms
        for column in identity.ids
        for word, lms in _LMS_IN_HEADER.items()
        if word in titles[column] and not re.search("login|username", titles[column])
    }
    if is_moodle_worksheet(table):
        sources[identity.ids[0]] = MOODLE
    elif {"student", "id", "section"} <= set(titles) or {"id", "sis login id"} <= set(titles):
        sources[titles.index("id")] = CANVAS
    return sources


def _person(
    table: Table, row: int, identity: PersonColumns, sources: dict[int, str]
) -> Person | None:
    texts = [text for column in sorted(identity.columns) if (text := table.cell(row, column))]
    if (
        not texts
        or table.rows[row] == table.rows[table.header_row]
        or _is_remark(table, row, identity, texts)
    ):
        return None
    ids = [_plain_id(table.cell(row, column)) for column in identity.ids]
    if ids and _ROUNDED_ID.fullmatch(ids[0]):
        raise GraderError(
            f"{table.path}, row {row + 1}: a spreadsheet has rounded the id to {ids[0]}. "
            "Export the file again, and use it without saving it in a spreadsheet."
        )
    parts = [table.cell(row, column) for column in identity.names]
    if len(parts) == 2 and f"{parts[1]} ".startswith(f"{parts[0]} ") and " " in parts[1]:
        del parts[0]  # The second column holds the whole name.
    name = unicodedata.normalize("NFC", " ".join(filter(None, parts)))
    email = table.cell(row, identity.email)
    if not (main := next(filter(None, ids), email or name)):
        return None
    stated = [(sources.get(column), id_) for column, id_ in zip(identity.ids, ids, strict=True)]
    linked = tuple(Identity(source, id_) for source, id_ in stated if source and id_)
    own = dict.fromkeys(id_ for source, id_ in stated if id_ and not source)
    # The main id is repeated only where it is both an LMS's number and the institution's.
    aliases = tuple(id_ for id_ in own if id_ != main or any(each.id == id_ for each in linked))
    group = _plain_id(table.cell(row, identity.group))
    return Person(main, name, email, aliases, "" if group.lower() in _NO_GROUP else group, linked)


def _is_remark(table: Table, row: int, identity: PersonColumns, texts: list[str]) -> bool:
    """True for totals, for a note below the list, and for Canvas' rows that are not students."""
    if _NOT_A_PERSON.fullmatch(texts[0].rstrip(":")):
        return len(texts) == 1 or "test" in texts[0].lower()
    alone = sum(bool(cell.strip()) for cell in table.rows[row]) == 1
    is_sentence = re.search(r"^#\s|[:*]|\d.* |\s.*\d|^\W+$", texts[0][:200]) or any(
        " " in table.cell(row, column) for column in identity.ids
    )
    return alone and bool(is_sentence) and not _PARTICIPANT.fullmatch(texts[0])


def _plain_id(text: str) -> str:
    """Brightspace writes #123, and spreadsheets make '123, ="123" and 123.0 of it."""
    match = _PARTICIPANT.fullmatch(text) or _DECORATED_ID.fullmatch(text)
    plain = unicodedata.normalize("NFC", match[1] if match else text).strip()
    return "" if plain.lower() in ("-", "n/a", "null") else plain
