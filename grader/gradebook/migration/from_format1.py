"""Takes a gradebook of format 1, which grader 0.1 wrote, to format 2.

The tables that change are set aside as old_NAME, and their rows are copied into the new ones.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from typing import Any

from grader.gradebook import schema, stored
from grader.gradebook.migration import sentences

_SET_ASIDE = ("backlog", "marks", "nbgrader", "dismissed_flags")
Json = dict[str, Any]


def migrate(sql: sqlite3.Connection) -> None:
    for table in _SET_ASIDE:
        sql.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in schema.statements():
        sql.execute(statement)
    sql.execute(
        "INSERT INTO backlog (id, submission, practice) "
        "SELECT id, submission, practice FROM old_backlog"
    )
    _marks(sql)
    _runs(sql)
    _dismissed_flags(sql)
    _nbgrader_state(sql)
    _rewrite(sql, "assignments", "parts", lambda parts: parts)
    _rewrite(sql, "people", "details", lambda person: person)
    _rewrite(sql, "submissions", "details", _submission)
    _rewrite(sql, "results", "result", _result)
    for table in _SET_ASIDE:
        sql.execute(f"DROP TABLE old_{table}")


def _rewrite(
    sql: sqlite3.Connection, table: str, column: str, convert: Callable[[Any], object]
) -> None:
    sql.create_function("converted", 1, lambda text: stored.encode(convert(json.loads(text))))
    sql.execute(f"UPDATE {table} SET {column} = converted({column})")


def _submission(old: Json) -> Json:
    new = old | {"flags": [sentences.flag(each) for each in old.get("flags", ())]}
    if old.get("error"):
        new["error"] = sentences.error(old["error"], old["filename"])
    return new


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
        "FROM runs JOIN submissions ON submissions.id = submission"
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
    """A mark that still fits its answer is tied to that submission, so no regrade unsettles it."""
    for row in sql.execute("SELECT * FROM old_marks").fetchall():
        assignment, student, part, check, score, comment, marker, answer, version, met = row
        submission, result = _counted_result(sql, assignment, student, part)
        checks = {each["name"]: each for each in result.get("checks", ())}
        mark = {
            "score": score,
            "comment": comment,
            "marker": marker,
            "answer": answer,
            "version": version,
            "met": json.loads(met),
            "rubric": checks.get(check, {}).get("rubric", ()),
            "submission": submission if answer == _answer_digest(result) else 0,
        }
        key = (assignment, student, part, check)
        sql.execute("INSERT INTO marks VALUES (?, ?, ?, ?, ?)", (*key, stored.encode(mark)))


def _counted_result(
    sql: sqlite3.Connection, assignment: str, student: str, part: str
) -> tuple[int, Json]:
    row = sql.execute(
        "SELECT submission, result FROM counted JOIN runs USING (submission) "
        "JOIN results ON run = runs.id WHERE (assignment, student, part) = (?, ?, ?) "
        "AND NOT practice ORDER BY run DESC",
        (assignment, student, part),
    ).fetchone()
    return (row[0], json.loads(row[1])) if row else (0, {})


def _answer_digest(result: Json) -> str:
    written = [check["written"] for check in result.get("checks", ()) if check.get("written")]
    return hashlib.sha256("\0".join([result.get("code", ""), *written]).encode()).hexdigest()[:16]
