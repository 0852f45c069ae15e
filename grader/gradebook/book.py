"""Stores submissions as they were received, and every result with what it was based on."""

import datetime as dt
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

import msgspec
from msgspec import Struct

from grader.gradebook import database, stored
from grader.lms.collect import Received
from grader.lms.roster import Person
from grader.notes import Note
from grader.results import Job, Part, ProblemResult, Result

SITE = "the site"  # The origin of what a student has uploaded there.
State = TypeVar("State")


class Submission(Struct, frozen=True, omit_defaults=True):
    student: str
    filename: str
    content: str  # The digest of a blob, as are the values of `files`.
    received_at: dt.datetime
    files: dict[str, str] = {}
    name: str = ""
    submitted_at: dt.datetime | None = None
    late: bool = False
    lms: str | None = None
    origin: str = ""
    flags: tuple[Note, ...] = ()
    error: Note | None = None
    id: int = 0

    def time_in(self, zone: dt.tzinfo) -> dt.datetime | None:
        """An LMS's download gives no zone, so its times follow the course's when that changes."""
        time = self.submitted_at
        return time.replace(tzinfo=zone) if time and self.lms else time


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

    def __init__(self, path: Path, *, durable: bool = False) -> None:
        self.path = path
        self.sql = database.connect(path, durable=durable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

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
        """When, who, which student and what, for each change by hand or by a regrade."""
        query = "SELECT at, who, student, what FROM log WHERE assignment = ? ORDER BY id"
        return self.sql.execute(query, [assignment]).fetchall()

    def revision(self) -> tuple[int | None, int | None]:
        """It changes whenever something is logged, and with each graded run."""
        query = "SELECT (SELECT max(id) FROM log), (SELECT max(id) FROM runs WHERE NOT practice)"
        logged, run = self.sql.execute(query).fetchone()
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

    def describe(self, assignment: str, title: str, parts: Sequence[Part]) -> None:
        with self.writing():
            self.sql.execute(
                "INSERT INTO assignments (name, title, parts) VALUES (?, ?, ?) ON CONFLICT DO "
                "UPDATE SET title = excluded.title, parts = excluded.parts",
                (assignment, title, stored.encode(parts)),
            )

    def described(self, assignment: str) -> tuple[str, list[Part]] | None:
        query = "SELECT title, parts FROM assignments WHERE name = ?"
        row = self.sql.execute(query, [assignment]).fetchone()
        return row and (row[0], stored.decode(row[1], list[Part]))

    def enrol(self, people: Iterable[Person]) -> None:
        with self.writing():
            self.sql.execute("DELETE FROM people")
            rows = ((person.id, stored.encode(person)) for person in people)
            self.sql.executemany("INSERT OR REPLACE INTO people VALUES (?, ?)", rows)

    def people(self) -> list[Person]:
        rows = self.sql.execute("SELECT details FROM people ORDER BY id")
        return [stored.decode(details, Person) for (details,) in rows]

    def person(self, id_: str) -> Person | None:
        row = self.sql.execute("SELECT details FROM people WHERE id = ?", [id_]).fetchone()
        return stored.decode(row[0], Person) if row else None

    def receive(self, assignment: str, received: Received, *, first_counts: bool = False) -> int:
        """Keeps the submission, and makes it the one that counts unless a dated one outranks it."""
        with self.writing():
            files = {name: self.keep(content) for name, content in sorted(received.files.items())}
            new = Submission(
                student=received.student,
                filename=received.filename,
                content=self.keep(received.content),
                received_at=now(),
                files=files,
                name=received.name,
                submitted_at=received.submitted_at,
                late=received.late,
                lms=received.lms,
                origin=received.origin,
                flags=received.flags,
                error=received.error,
            )
            same = (
                new.filename,
                new.content,
                files,
                new.time_in(dt.UTC),
                new.lms and new.origin,  # Feedback goes back under this name.
                new.late,
                new.flags,
                new.error,
            )
            key = (assignment, new.student, _digest(as_json(same).encode()))
            self.sql.execute(
                "INSERT OR IGNORE INTO submissions VALUES (NULL, ?, ?, ?, ?)",
                (*key, stored.encode(new)),
            )
            query = "SELECT id FROM submissions WHERE (assignment, student, identity) = (?, ?, ?)"
            id_: int = self.sql.execute(query, key).fetchone()[0]
            old = self.counted(assignment, new.student)
            if old is None or not _outranks(old, new, first_counts):
                self.sql.execute("INSERT OR REPLACE INTO counted VALUES (?, ?, ?)", (*key[:2], id_))
            return id_

    def forget(self, assignment: str, student: str, who: str) -> bool:
        """Takes a student off the grade list. What they handed in stays stored."""
        with self.writing():
            query = "DELETE FROM counted WHERE assignment = ? AND student = ?"
            if found := self.sql.execute(query, (assignment, student)).rowcount > 0:
                self.log(who, assignment, student, "took the submission off the grade list")
            return found

    def students(self, assignment: str) -> list[str]:
        query = "SELECT student FROM counted WHERE assignment = ? ORDER BY student"
        return [student for (student,) in self.sql.execute(query, [assignment])]

    def counted(self, assignment: str, student: str) -> Submission | None:
        query = "SELECT submission FROM counted WHERE assignment = ? AND student = ?"
        row = self.sql.execute(query, (assignment, student)).fetchone()
        return self.submission(row[0]) if row else None

    def submission(self, id_: int) -> Submission:
        (details,) = self.sql.execute(
            "SELECT details FROM submissions WHERE id = ?", [id_]
        ).fetchone()
        return msgspec.structs.replace(stored.decode(details, Submission), id=id_)

    def submission_to(self, assignment: str, id_: int) -> Submission | None:
        query = "SELECT id FROM submissions WHERE assignment = ? AND id = ?"
        row = self.sql.execute(query, (assignment, str(id_))).fetchone()  # As text, any size fits.
        return self.submission(row[0]) if row else None

    def attempts(self, assignment: str, student: str) -> list[Submission]:
        query = "SELECT id FROM submissions WHERE assignment = ? AND student = ? ORDER BY id"
        rows = self.sql.execute(query, (assignment, student)).fetchall()
        return [self.submission(id_) for (id_,) in rows]

    def undated_rival(self, assignment: str, upload: Submission) -> str | None:
        """The LMS that has since given other work of this student's, with no time to compare."""
        query = (
            "SELECT json_extract(details, '$.value.lms') AS lms FROM submissions "
            "WHERE assignment = ? AND student = ? AND id > ? AND lms IS NOT NULL "
            "AND json_extract(details, '$.value.submitted_at') IS NULL "
            "AND json_extract(details, '$.value.content') != ?"
        )
        key = (assignment, upload.student, upload.id, upload.content)
        row = self.sql.execute(query, key).fetchone()
        return str(row[0]) if row else None

    def blob(self, digest: str) -> bytes:
        query = "SELECT content FROM blobs WHERE digest = ?"
        return bytes(self.sql.execute(query, [digest]).fetchone()[0])

    def job(self, submission: Submission, parts: Iterable[str], practice: bool = False) -> Job:
        files = {name: self.blob(digest) for name, digest in submission.files.items()}
        content = self.blob(submission.content)
        return Job(submission.student, submission.filename, content, files, tuple(parts), practice)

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

    def keep(self, content: bytes) -> str:
        digest = _digest(content)
        if not self.sql.execute("SELECT 1 FROM blobs WHERE digest = ?", [digest]).fetchone():
            self.sql.execute("INSERT INTO blobs VALUES (?, ?)", (digest, content))
        return digest


def _worth_retrying(result: ProblemResult) -> bool:
    return bool(result.fault) or (result.held is not None and result.held.fault == "grader")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _outranks(old: Submission, new: Submission, first_counts: bool) -> bool:
    # It has a receipt, and the same download is collected again at any regrade.
    if old.origin == SITE and new.lms and (new.error or not new.submitted_at):
        return True
    if old.error or not old.submitted_at or not new.submitted_at:
        return False
    earlier = old.time_in(new.submitted_at.tzinfo or dt.UTC) or old.submitted_at
    return earlier < new.submitted_at if first_counts else earlier > new.submitted_at
