"""In an nbgrader course, keeps autograded/ and formgrader's gradebook as `grader grade` would."""

from pathlib import Path

from grader.courses.nbgrader.write_back import NbgraderFiles
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.grades import Grades
from grader.grading.catalogue import Offered
from grader.grading.records import grades_under
from grader.results import Result


class Mirror:
    """It belongs to one thread, as its gradebook does. In another course it does nothing."""

    def __init__(self, book: Gradebook) -> None:
        self._book = book
        self._files: dict[str, tuple[str, NbgraderFiles]] = {}
        self._last_runs: dict[str, int] = {}

    def files(self, offered: Offered) -> NbgraderFiles | None:
        if not (prepared := offered.recipe.prepared):
            return None
        if offered.name not in self._files or self._files[offered.name][0] != offered.stamp:
            files = NbgraderFiles(Path(offered.recipe.root), prepared, self._book, lambda _: None)
            self._files[offered.name] = offered.stamp, files
        return self._files[offered.name][1]

    def write(self, offered: Offered, submission: Submission, result: Result) -> None:
        if files := self.files(offered):
            files.write(submission, result)

    def exchange(self, offered: Offered) -> None:
        """Sends scores there, and marks by hand both ways. It is quick when nothing has changed."""
        if not offered.recipe.prepared:
            return
        query = (
            "SELECT max(runs.id) FROM runs JOIN counted USING (submission) "
            "WHERE assignment = ? AND NOT practice"
        )
        (last_run,) = self._book.sql.execute(query, [offered.name]).fetchone()
        if last_run == self._last_runs.get(offered.name):
            grades_under(offered.rules, Path(offered.recipe.root), offered.name, self._book)
        elif files := self.files(offered):
            files.finish(offered.rules)
            self._last_runs[offered.name] = last_run


def settled_grades(book: Gradebook, offered: Offered) -> Grades:
    """For grades that leave the site. Pages make do with those of a few seconds ago."""
    Mirror(book).exchange(offered)
    return offered.grades(book)
