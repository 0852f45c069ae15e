"""Takes a gradebook of format 1, which grader 0.1 wrote, to format 2.

The tables that change are set aside as old_NAME, and their rows are copied into the new ones.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.gradebook import schema, stored
from grader.gradebook.book import Gradebook
from grader.gradebook.migration import attempts, sentences

_SET_ASIDE = (
    "appeals",
    "assignments",
    "backlog",
    "counted",
    "dismissed_flags",
    "marks",
    "nbgrader",
    "submissions",
)
Json = dict[str, Any]


def migrate(sql: sqlite3.Connection, path: Path) -> None:
    for table in _SET_ASIDE:
        sql.execute(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        sql.execute(f"DROP TABLE {table}")
    for statement in schema.statements():
        sql.execute(statement)
    sql.execute("INSERT INTO appeals SELECT *, reply NOT NULL FROM old_appeals")
    sql.execute("INSERT INTO assignments SELECT *, NULL, NULL FROM old_assignments")
    sql.execute(
        "INSERT INTO backlog (id, submission, practice) "
        "SELECT id, submission, practice FROM old_backlog"
    )
    sql.execute("CREATE INDEX old_by_student ON old_submissions (assignment, student)")
    _marks(sql)
    _runs(sql)
    _dismissed_flags(sql)
    _nbgrader_state(sql)
    _rewrite(sql, "assignments", "parts", lambda parts: parts)
    _rewrite(sql, "people", "details", lambda person: person)
    _rewrite(sql, "results", "result", _result)
    attempts.migrate(Gradebook(path, sql=sql))
    for table in _SET_ASIDE:
        sql.execute(f"DROP TABLE old_{table}")


def _rewrite(
    sql: sqlite3.Connection, table: str, column: str, convert: Callable[[Any], object]
) -> None:
    sql.create_function("converted", 1, lambda text: stored.encode(convert(json.loads(text))))
    sql.execute(f"UPDATE {table} SET {column} = converted({column})")


def _result(old: Json) -> Json:
    return old | {
        "checks": [_check(each) for each in old.get("checks", ())],
        "flags": [sentences.flag(each) for each in old.get("flags", ())],
    }


def _check(old: Json) -> Json:
    new, details = dict(old), []
    if text := new.pop("detail", ""):
        details.append({"type": "preformatted" if "\n" in text else "message", "text": text})
    if text := new.pop("raised", ""):
        details.append({"type": "preformatted", "text": text, "secret": True})
    if plot := new.pop("plot", None):
        details.append({"type": "plot", **plot})
    return new | {"details": details}


def _runs(sql: sqlite3.Connection) -> None:
    rows = sql.execute(
        "SELECT runs.id, flags, error, json_extract(details, '$.filename') "
        "FROM old_submissions CROSS JOIN runs ON old_submissions.id = submission"
    )
    for id_, flags, error, filename in rows.fetchall():
        new_flags = stored.encode([sentences.flag(each) for each in json.loads(flags)])
        new_error = stored.encode(sentences.error(error, filename)) if error else None
        sql.execute(
            "UPDATE runs SET flags = ?, error = ? WHERE id = ?", (new_flags, new_error, id_)
        )


def _dismissed_flags(sql: sqlite3.Connection) -> None:
    for submission, flag in sql.execute("SELECT * FROM old_dismissed_flags").fetchall():
        row = (submission, stored.encode(sentences.flag(flag)))
        sql.execute("INSERT OR IGNORE INTO dismissed_flags VALUES (?, ?)", row)


def _nbgrader_state(sql: sqlite3.Connection) -> None:
    for assignment, student, state in sql.execute("SELECT * FROM old_nbgrader").fetchall():
        row = (assignment, student, stored.encode(json.loads(state)))
        sql.execute("INSERT INTO course_state VALUES (?, ?, ?)", row)


def _marks(sql: sqlite3.Connection) -> None:
    """Each mark is tied to the attempt that it was given to, so that no regrade unsettles it."""
    for row in sql.execute("SELECT * FROM old_marks").fetchall():
        assignment, student, part, check, score, comment, marker, answer, version, met = row
        submission, result = _marked_result(sql, (assignment, student, part), answer)
        checks = {each["name"]: each for each in result.get("checks", ())}
        mark = {
            "score": score,
            "comment": comment,
            "marker": marker,
            "answer": answer,
            "version": version,
            "met": json.loads(met),
            "rubric": checks.get(check, {}).get("rubric", ()),
            "submission": submission,
        }
        key = (assignment, student, part, check)
        sql.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", (*key, stored.encode(mark)))


def _marked_result(
    sql: sqlite3.Connection, place: tuple[str, str, str], answer: str
) -> tuple[int, Json]:
    """The attempt with that answer. Failing that, one that does not count, if there is any."""
    rows = sql.execute(
        "SELECT own.id, own.id IN (SELECT submission FROM old_counted), coalesce(result, '{}') "
        "FROM old_submissions own LEFT JOIN runs ON submission = own.id AND NOT practice "
        "LEFT JOIN results ON run = runs.id AND part = ?3 "
        "WHERE (assignment, student) = (?1, ?2) ORDER BY run DESC",
        place,
    )
    found = [(id_, counts, json.loads(text)) for id_, counts, text in rows]
    fitting = [each for each in found if _answer_digest(each[2]) == answer]
    id_, _, result = (
        max(fitting, key=lambda each: each[1]) if fitting else min(found, key=lambda each: each[1])
    )
    return id_, result


def _answer_digest(result: Json) -> str:
    written = [check["written"] for check in result.get("checks", ()) if check.get("written")]
    return hashlib.sha256("\0".join([result.get("code", ""), *written]).encode()).hexdigest()[:16]
