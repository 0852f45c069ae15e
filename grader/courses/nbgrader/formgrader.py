"""Reads and writes one assignment in nbgrader's gradebook, all in one transaction.

nbgrader's own `Gradebook` commits each row, which takes longer than grading it. This uses its
tables, and changes only the values that differ, so that formgrader may stay open meanwhile.
"""

import datetime as dt
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.master import MasterCell, MasterNotebook
from grader.errors import GraderError

Row = dict[str, Any]
_KINDS = {"grade": "GradeCell", "solution": "SolutionCell", "task": "TaskCell"}
_BY_HAND = ("manual_score", "extra_credit", "manual_comment")


class _Rows:
    """Some of a table's rows, by their natural key. Changes to them are saved by `save`."""

    def __init__(self, connection: Any, table: Any, key: str, *where: Any) -> None:
        self._connection, self._table, self._key = connection, table, key.split()
        found = connection.execute(table.select().where(*where)).mappings()
        self._stored = {row["id"]: dict(row) for row in found}
        self.rows = {tuple(map(row.get, self._key)): dict(row) for row in self._stored.values()}

    def ensure(self, *key: str, **initial: Any) -> Row:
        if key not in self.rows:
            blank = dict.fromkeys(self._table.columns.keys()) | {"id": uuid.uuid4().hex}
            self.rows[key] = blank | dict(zip(self._key, key, strict=True)) | initial
        return self.rows[key]

    def save(self) -> None:
        if new := [row for row in self.rows.values() if row["id"] not in self._stored]:
            self._connection.execute(self._table.insert(), new)
        for row in self.rows.values():
            old = self._stored.get(row["id"], row)
            if changed := {name: value for name, value in row.items() if value != old[name]}:
                update = self._table.update().where(self._table.c.id == row["id"])
                self._connection.execute(update.values(changed))

    def delete_dropped(self) -> None:
        for id_ in self._stored.keys() - {row["id"] for row in self.rows.values()}:
            self._connection.execute(self._table.delete().where(self._table.c.id == id_))


class Formgrader:
    def __init__(self, connection: Any, tables: Any, course: str, name: str) -> None:
        from sqlalchemy import select

        self._order: list[_Rows] = []  # A row is saved after those that it refers to.

        def rows(table: str, key: str, column: str = "", among: Any = ()) -> tuple[_Rows, Any]:
            where = [tables[table].c[column].in_(among)] if column else []
            self._order.append(_Rows(connection, tables[table], key, *where))
            return self._order[-1], select(tables[table].c.id).where(*where)

        courses, _ = rows("course", "id")
        self._students, _ = rows("student", "id")
        assignments, this = rows("assignment", "name", "name", [name])
        self._notebooks, notebooks = rows("notebook", "name", "assignment_id", this)
        self._sources, _ = rows("source_cell", "notebook_id name", "notebook_id", notebooks)
        self._cells, cells = rows("base_cell", "notebook_id name type", "notebook_id", notebooks)
        self._details = {flag: rows(f"{flag}_cells", "id", "id", cells)[0] for flag in _KINDS}
        self._submissions, submitted = rows(
            "submitted_assignment", "student_id", "assignment_id", this
        )
        pair = "assignment_id notebook_id"
        self._copies, copies = rows("submitted_notebook", pair, "assignment_id", submitted)
        self._grades, _ = rows("grade", "notebook_id cell_id", "notebook_id", copies)
        self._comments, _ = rows("comment", "notebook_id cell_id", "notebook_id", copies)
        self._assignment = assignments.ensure(name, course_id=courses.ensure(course)["id"])

    @property
    def due(self) -> dt.datetime | None:
        due: dt.datetime | None = self._assignment["duedate"]
        return due and due.replace(tzinfo=dt.UTC)

    def describe(self, notebooks: tuple[MasterNotebook, ...]) -> None:
        """Makes the cells those of the source. One that is gone stays if a person has marked it."""
        current: set[str] = set()
        for notebook in notebooks:
            row = self._notebooks.ensure(notebook.name, assignment_id=self._assignment["id"])
            row["kernelspec"] = row["kernelspec"] or json.dumps(notebook.kernelspec)
            for cell in (cell for cell in notebook.cells if cell.id):
                current.update(self._describe_cell(row["id"], cell))
        entries = [*self._grades.rows.values(), *self._comments.rows.values()]
        marked = {e["cell_id"] for e in entries if any(e.get(n) is not None for n in _BY_HAND)}
        kept = current | marked
        for table in (self._sources, self._cells, *self._details.values()):
            table.rows = {key: row for key, row in table.rows.items() if row["id"] in kept}
        for table in (self._grades, self._comments):
            table.rows = {key: row for key, row in table.rows.items() if row["cell_id"] in kept}

    def _describe_cell(self, notebook: str, cell: MasterCell) -> Iterator[str]:
        stated = cell.metadata["nbgrader"]
        source = self._sources.ensure(notebook, cell.id)
        kind = "code" if cell.kind == "code" else "markdown"  # The column allows no other.
        source.update(cell_type=kind, locked=cell.is_locked, source=cell.graded)
        source.update(checksum=stated.get("checksum"))
        yield source["id"]
        for flag in filter(stated.get, _KINDS):
            id_ = self._cells.ensure(notebook, cell.id, _KINDS[flag])["id"]
            details = self._details[flag].ensure(id_)
            if flag != "solution":
                details.update(max_score=cell.points, cell_type=kind)
            yield id_

    def has(self, student: str) -> bool:
        return (student,) in self._submissions.rows

    def students(self) -> list[Row]:
        return list(self._students.rows.values())

    def student(self, student: str) -> Row:
        return self._students.ensure(student)

    def submission(self, student: str) -> Row:
        self.student(student)
        return self._submissions.ensure(student, assignment_id=self._assignment["id"])

    def notebook(self, student: str, notebook: str) -> Row:
        key = self.submission(student)["id"], self._notebooks.rows[notebook,]["id"]
        return self._copies.ensure(*key, flagged=False)

    def grade(self, copy: Row, cell: MasterCell) -> Row:
        """`copy` is a student's notebook."""
        flag = "grade" if cell.metadata["nbgrader"]["grade"] else "task"
        return self._grades.ensure(copy["id"], self._id(copy, cell, flag), needs_manual_grade=True)

    def comment(self, copy: Row, cell: MasterCell) -> Row:
        flag = "solution" if cell.is_answer else "task"
        return self._comments.ensure(copy["id"], self._id(copy, cell, flag))

    def _id(self, copy: Row, cell: MasterCell, flag: str) -> str:
        return str(self._cells.rows[copy["notebook_id"], cell.id, _KINDS[flag]]["id"])

    def save(self) -> None:
        for rows in reversed(self._order):
            rows.delete_dropped()
        for rows in self._order:
            rows.save()


@contextmanager
def formgrader(config: CourseConfig, assignment: str) -> Iterator[Formgrader]:
    """It makes the gradebook if there is none, and saves when the block ends well."""
    import sqlalchemy
    from nbgrader.api import Base

    place = config.database
    on_disk = isinstance(place, Path)
    address = sqlalchemy.URL.create("sqlite", database=str(place)) if on_disk else str(place)
    try:
        waiting = {"timeout": 60} if on_disk else {}
        engine = sqlalchemy.create_engine(
            address, poolclass=sqlalchemy.NullPool, connect_args=waiting
        )
        with engine.begin() as connection:
            if on_disk:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if not sqlalchemy.inspect(connection).get_table_names():
                _create(connection)
            course = config.directory.course_id or "default_course"
            yield (book := Formgrader(connection, Base.metadata.tables, course, assignment))
            book.save()
    except (sqlalchemy.exc.SQLAlchemyError, ImportError) as error:
        cause = str(getattr(error, "orig", error))
        old = "Back it up and run `nbgrader db upgrade`. " if "no such" in cause else ""
        raise GraderError(
            f"{place if on_disk else 'The gradebook at db_url'} cannot be used: {cause}. {old}"
            "It is unchanged, and the results are stored: run this command again afterwards."
        ) from None


def _create(connection: Any) -> None:
    """nbgrader would start the `alembic` program for this, which need not be on the PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader.api import Base
    from nbgrader.dbutil import ALEMBIC_DIR

    Base.metadata.create_all(connection)
    MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
