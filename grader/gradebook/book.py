"""Stores submissions as they were received, and every result with what it was based on."""

import datetime as dt
import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, Self, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook import database, stored, summaries
from grader.gradebook.summaries import Summary
from grader.lms.people import Person
from grader.notes import Note
from grader.results import Job, Part, ProblemResult, Result

State = TypeVar("State")


class Submission(Struct, frozen=True, omit_defaults=True):
    """One attempt."""

    filename: str
    content: str  # The digest of a blob, as are the values of `files`.
    received_at: dt.datetime
    source: str
    files: dict[str, str] = {}
    left_out: tuple[str, ...] = ()
    has_answers: bool = False
    name: str = ""
    origin: str = ""  # Its name in the download, or else its path.
    submitted_at: dt.datetime | None = None
    repeated_at: dt.datetime | None = None  # When the same bytes were last handed in.
    order: int = 0
    late: bool = False
    # Where feedback goes back to. A mended file has those of the attempt that it replaces.
    lms: str | None = None
    name_in_lms: str = ""
    by_hand: bool = False  # Staff gave it as a plain file, which has no time of its own.
    predates: dt.datetime | None = None  # For such a file, when a newer copy was taken in.
    chosen_at: dt.datetime | None = None
    flags: tuple[Note, ...] = ()
    error: Note | None = None
    # These are read from columns of their own.
    id: int = 0
    sender: int = 0
    student: str = ""
    removed: Literal["", "until collected", "for good"] = ""

    @property
    def chosen(self) -> bool:
        return self.chosen_at is not None

    def time_in(self, zone: dt.tzinfo) -> dt.datetime | None:
        """An LMS's download gives no zone, so its times follow the course's when that changes."""
        time = self.submitted_at
        return time.replace(tzinfo=zone) if time and not time.tzinfo else time


class Counted(Struct, frozen=True):
    """A row of an assignment's grades."""

    student: str
    person: str | None
    group: str
    submission: Submission
    flags: tuple[Note, ...]  # About whose it is, and about the other attempts.


_COLUMNS = "submissions.id, submissions.sender, removed, details"
_ROWS = (
    f'SELECT counted.student, person, "group", flags, {_COLUMNS} FROM counted '
    "JOIN submissions ON id = submission WHERE counted.assignment = ?"
)


class Provenance(Struct, frozen=True):
    """What lies behind a run's results. `bases` holds a digest for each part."""

    seed: str
    versions: str
    bases: Mapping[str, str]


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def now() -> dt.datetime:
    return dt.datetime.now(dt.UTC)


class Gradebook:
    """One thread's connection. Any number of them, in any processes, may be open at once."""

    def __init__(
        self, path: Path, *, durable: bool = False, sql: sqlite3.Connection | None = None
    ) -> None:
        self.path = path
        self.read_only = database.is_read_only(path)
        self.sql = sql or database.connect(path, durable=durable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError):  # Damage may show only when a row is read.
            raise database.unusable(self.path, error) from None

    def close(self) -> None:
        self.sql.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        with database.explained(self.path), database.transaction(self.sql):
            yield

    def log(self, who: str, assignment: str, student: str, what: str) -> None:
        row = (now().isoformat(timespec="seconds"), who, assignment, student, what)
        self.sql.execute("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", row)

    def history(self, assignment: str) -> list[tuple[str, str, str, str]]:
        """When, who, which student and what, for each change. "" gives the roster's and links'."""
        query = "SELECT at, who, student, what FROM log WHERE assignment = ? ORDER BY id"
        return self.sql.execute(query, [assignment]).fetchall()

    def revision(self, assignment: str | None = None) -> tuple[int | None, int | None]:
        """It changes whenever something is logged, and with each graded run."""
        query = "SELECT (SELECT max(id) FROM log), (SELECT max(id) FROM runs WHERE NOT practice)"
        if assignment is not None:
            query = (
                "SELECT (SELECT max(id) FROM log WHERE assignment IN (:name, '')), "
                "(SELECT max(id) FROM counted JOIN runs USING (submission) "
                "WHERE assignment = :name AND NOT practice)"
            )
        logged, run = self.sql.execute(query, {"name": assignment}).fetchone()
        return logged, run

    def course_state(self, assignment: str, student: str, kind: type[State]) -> State | None:
        """What a kind of course has kept here about its own records."""
        query = "SELECT state FROM course_state WHERE assignment = ? AND student = ?"
        row = self.sql.execute(query, (assignment, student)).fetchone()
        return stored.decode(row[0], kind) if row else None

    def keep_course_state(self, assignment: str, student: str, state: object) -> None:
        with self.writing():
            row = (assignment, student, stored.encode(state))
            self.sql.execute("INSERT OR REPLACE INTO course_state VALUES (?, ?, ?)", row)

    def assignments(self) -> list[str]:
        return [name for (name,) in self.sql.execute("SELECT name FROM assignments ORDER BY 1")]

    def described(self, assignment: str) -> tuple[str, list[Part]] | None:
        query = "SELECT title, parts FROM assignments WHERE name = ?"
        row = self.sql.execute(query, [assignment]).fetchone()
        return row and (row[0], stored.decode(row[1], list[Part]))

    def has_roster(self) -> bool:
        return self.sql.execute("SELECT 1 FROM people").fetchone() is not None

    def person_ids(self) -> list[str]:
        return [id_ for (id_,) in self.sql.execute("SELECT id FROM people")]

    def people(self) -> list[Person]:
        rows = self.sql.execute("SELECT details FROM people ORDER BY id")
        return [stored.decode(details, Person) for (details,) in rows]

    def person(self, id_: str) -> Person | None:
        row = self.sql.execute("SELECT details FROM people WHERE id = ?", [id_]).fetchone()
        return stored.decode(row[0], Person) if row else None

    def absent(self, assignment: str) -> list[Person]:
        query = (
            "SELECT details FROM people WHERE id NOT IN "
            "(SELECT person FROM counted WHERE assignment = ? AND person NOT NULL) ORDER BY id"
        )
        return [stored.decode(text, Person) for (text,) in self.sql.execute(query, [assignment])]

    def members(self, submission: int) -> tuple[Person, ...]:
        """Those on the roster for whom it counts."""
        query = "SELECT details FROM counted JOIN people ON id = person WHERE submission = ?"
        rows = self.sql.execute(f"{query} ORDER BY id", [submission])
        return tuple(stored.decode(details, Person) for (details,) in rows)

    def counts_for(self, submission: int) -> list[str]:
        """The students for whom it counts: none, one, or a group's members."""
        query = "SELECT student FROM counted WHERE submission = ? ORDER BY student"
        return [student for (student,) in self.sql.execute(query, [submission])]

    def student_of(self, assignment: str, person: str) -> str:
        """The id of this person's row. If they have none, it is the id of no row."""
        query = "SELECT student FROM credits WHERE assignment = ? AND person = ?"
        row = self.sql.execute(query, (assignment, person)).fetchone()
        return str(row[0]) if row else person

    def students(self, assignment: str) -> list[str]:
        query = "SELECT student FROM counted WHERE assignment = ? ORDER BY student"
        return [student for (student,) in self.sql.execute(query, [assignment])]

    def rows(self, assignment: str) -> list[Counted]:
        return list(map(_counted, self.sql.execute(f"{_ROWS} ORDER BY 1", [assignment])))

    def row(self, assignment: str, student: str) -> Counted | None:
        query = f"{_ROWS} AND counted.student = ?"
        row = self.sql.execute(query, (assignment, student)).fetchone()
        return _counted(row) if row else None

    def counted(self, assignment: str, student: str) -> Submission | None:
        row = self.row(assignment, student)
        return row.submission if row else None

    def submission(self, id_: int) -> Submission:
        query = f"SELECT student, {_COLUMNS} FROM submissions WHERE id = ?"
        return _submission(*self.sql.execute(query, [id_]).fetchone())

    def submission_to(self, assignment: str, id_: int) -> Submission | None:
        query = "SELECT id FROM submissions WHERE assignment = ? AND id = ?"
        row = self.sql.execute(query, (assignment, str(id_))).fetchone()  # As text, any size fits.
        return self.submission(row[0]) if row else None

    def attempts(self, assignment: str, student: str) -> list[Submission]:
        """With those of the student's group, and those that were removed."""
        rows = self.sql.execute(
            f"SELECT {_COLUMNS} FROM credits CROSS JOIN submissions USING (assignment, sender) "
            "WHERE assignment = ? AND credits.student = ? ORDER BY id",
            (assignment, student),
        )
        return [_submission(student, *row) for row in rows]

    def rewrite(self, submission: Submission) -> None:
        details = stored.encode(replace(submission, id=0, sender=0, student="", removed=""))
        query = "UPDATE submissions SET removed = ?, details = ? WHERE id = ?"
        self.sql.execute(query, (submission.removed, details, submission.id))

    def blob(self, digest: str) -> bytes:
        query = "SELECT content FROM blobs WHERE digest = ?"
        return bytes(self.sql.execute(query, [digest]).fetchone()[0])

    def job(self, submission: Submission, parts: Iterable[str], practice: bool = False) -> Job:
        files = {name: self.blob(digest) for name, digest in submission.files.items()}
        content = self.blob(submission.content)
        job = Job(submission.student, submission.filename, content, files, tuple(parts), practice)
        return replace(job, left_out=tuple(submission.left_out))

    def record(
        self, submission: int, result: Result, origin: Provenance, practice: bool = False
    ) -> None:
        run = (submission, practice, now().isoformat(), origin.seed, origin.versions)
        with self.writing():
            run_id = self.sql.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (*run, stored.encode(result.flags), result.error and stored.encode(result.error)),
            ).lastrowid
            self.sql.executemany(
                "INSERT INTO results VALUES (?, ?, ?, ?)",
                (  # A fault has no basis, so the next run tries that part again.
                    (
                        run_id,
                        part,
                        "" if _worth_retrying(found) else origin.bases.get(part, ""),
                        stored.encode(found),
                    )
                    for part, found in result.problems.items()
                ),
            )

            if not practice:
                summaries.update(self.sql, submission, result)

    def summaries(self, assignment: str) -> dict[int, Summary]:
        query = (
            "SELECT submission, scores FROM counted JOIN summaries USING (submission) "
            "WHERE assignment = ?"
        )
        rows = self.sql.execute(query, [assignment])
        return {submission: stored.decode(scores, Summary) for submission, scores in rows}

    def bases(self, submission: int, practice: bool = False) -> dict[str, str]:
        """What the stored result of each part rests on."""
        run = self._last_run(submission, practice)
        return self._latest("basis", submission, practice) if run and run[1] is None else {}

    def judged_on_others(self, submission: int, digests: Mapping[str, str]) -> bool:
        """Whether a stored result rests on another edition of a part, whatever the software."""
        latest = self._latest("basis", submission, False).items()
        return any(basis and not basis.startswith(digests.get(part, "")) for part, basis in latest)

    def result(self, submission: int, practice: bool = False) -> Result | None:
        """The latest result of each part, or None if it has never been graded."""
        if (run := self._last_run(submission, practice)) is None:
            return None
        latest = self._latest("result", submission, practice) if run[1] is None else {}
        problems = {part: stored.decode(text, ProblemResult) for part, text in latest.items()}
        error = stored.decode(run[1], Note) if run[1] else None
        return Result(problems, stored.decode(run[0], tuple[Note, ...]), error)

    def runs(self, submission: int) -> list[tuple[str, str, str]]:
        """When each graded run was made, with which versions, and the parts that it judged."""
        query = (
            "SELECT at, versions, coalesce(group_concat(part, ' '), '') FROM runs "
            "LEFT JOIN results ON run = id WHERE submission = ? AND NOT practice GROUP BY id"
        )
        return self.sql.execute(f"{query} ORDER BY id", [submission]).fetchall()

    def _last_run(self, submission: int, practice: bool) -> tuple[str, str | None] | None:
        query = (
            "SELECT flags, error FROM runs WHERE (submission, practice) = (?, ?) ORDER BY id DESC"
        )
        row = self.sql.execute(f"{query} LIMIT 1", (submission, practice)).fetchone()
        return (row[0], row[1]) if row else None

    def _latest(self, column: str, submission: int, practice: bool) -> dict[str, str]:
        query = (
            f"SELECT part, {column} FROM runs JOIN results ON run = id "
            "WHERE submission = ? AND practice = ? ORDER BY id"
        )
        return dict(self.sql.execute(query, (submission, practice)))

    def keep(self, content: bytes, digest: str = "") -> str:
        digest = digest or digest_of(content)
        if not self.sql.execute("SELECT 1 FROM blobs WHERE digest = ?", [digest]).fetchone():
            self.sql.execute("INSERT INTO blobs VALUES (?, ?)", (digest, content))
        return digest


def _worth_retrying(result: ProblemResult) -> bool:
    return bool(result.fault) or (result.held is not None and result.held.fault == "grader")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _submission(student: str, id_: int, sender: int, removed: str, details: str) -> Submission:
    found = stored.decode(details, Submission)
    return replace(found, id=id_, sender=sender, student=student, removed=removed)


def _counted(row: tuple[str, str | None, str, str, int, int, str, str]) -> Counted:
    student, person, group, flags = row[:4]
    submission = _submission(student, *row[4:])
    return Counted(student, person, group, submission, stored.decode(flags, tuple[Note, ...]))
