"""A submission's latest scores without their feedback, to make a term's totals quick to read."""

import sqlite3

import msgspec
from msgspec import Raw, Struct

from grader.gradebook import stored
from grader.results import Result, Status


class CheckScore(Struct, frozen=True, array_like=True):
    name: str
    status: Status
    score: float
    max_score: float


class ProblemScore(Struct, frozen=True, array_like=True, gc=False):
    status: Status
    score: float | None
    max_score: float
    held: bool
    encoded_checks: Raw  # They are needed only where there is a mark.

    @property
    def checks(self) -> list[CheckScore]:
        return _decode_checks(self.encoded_checks)


Summary = dict[str, ProblemScore]  # By problem. It is empty after an error.
_decode_checks = msgspec.json.Decoder(list[CheckScore]).decode


def update(sql: sqlite3.Connection, submission: int, result: Result) -> None:
    row = sql.execute("SELECT scores FROM summaries WHERE submission = ?", [submission]).fetchone()
    summary = stored.decode(row[0], Summary) if row and not result.error else {}
    for part, found in result.problems.items():
        checks = [CheckScore(c.name, c.status, c.score, c.max_score) for c in found.checks]
        encoded = Raw(msgspec.json.encode(checks))
        held = found.held is not None
        summary[part] = ProblemScore(found.status, found.score, found.max_score, held, encoded)
    query = "INSERT OR REPLACE INTO summaries VALUES (?, ?)"
    sql.execute(query, (submission, stored.encode(summary)))
