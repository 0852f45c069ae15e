"""Follows one submission of an nbgrader assignment from its files to its grade."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path

import msgspec

from grader.courses.handouts import as_handout, files_in
from grader.courses.inprocess.causes import RanCell, incidents
from grader.courses.inprocess.running import modules_in
from grader.courses.inprocess.tampering import TamperingScan
from grader.courses.inprocess.written_files import WrittenFiles, overlaid
from grader.courses.nbgrader.align import Aligner
from grader.courses.nbgrader.autograded import (
    AutogradedFolder,
    autograded_notebook,
    blank_answers,
    worth_keeping,
)
from grader.courses.nbgrader.config import CONFIG
from grader.courses.nbgrader.course import PACKED, NbgraderCourse
from grader.courses.nbgrader.formgrader import Row, formgrader
from grader.courses.nbgrader.intake import chooser_for, collect_submissions, find_answers
from grader.courses.nbgrader.master import Master, MasterNotebook
from grader.courses.nbgrader.problems import absent_results, is_blank, problem_results
from grader.courses.nbgrader.rebuild import Rebuilt
from grader.courses.nbgrader.running import Runner, run_steps
from grader.courses.nbgrader.submitted import SubmittedNotebook, has_cells_of, match_notebooks
from grader.courses.nbgrader.sync import AssignmentState, SyncStore
from grader.courses.protocol import Assignment, Handout
from grader.errors import GraderError
from grader.gradebook.book import Gradebook, Submission
from grader.gradebook.intake import Answers
from grader.limits import MB
from grader.lms.choice import Chooser
from grader.lms.collect import Received
from grader.lms.labels import Hints
from grader.lms.people import LMSS
from grader.notebook.read import Unreadable
from grader.notes import Note
from grader.notes import nbgrader as notes
from grader.notes.grades import no_answers
from grader.notes.inprocess import tampering
from grader.notes.notebook import file_replaced, unreadable
from grader.results import Job, Part, ProblemResult, Result
from grader.runtime.session.process import Launcher

_USUAL_KERNELS = ("", "python", "python3")


class NbgraderAssignment(Assignment):
    course: NbgraderCourse

    def __init__(self, course: NbgraderCourse, master: Master) -> None:
        self.course = course
        self.master = master
        self.name = self.title = master.name
        self.limits = master.limits
        self._runner = Runner(master)

    def handout(self, variant: str, launcher: Launcher) -> Handout:
        """What nbgrader has released."""
        folder = self.course.config.folder("release", self.name)
        if not (files := files_in(folder)):
            raise GraderError(f"{folder} is empty. Run `nbgrader generate_assignment {self.name}`.")
        return as_handout(self.name, files)

    @property
    def chooser(self) -> Chooser:
        return chooser_for(self.master)

    @cached_property
    def inbox(self) -> Path:  # type: ignore[override]
        return self.course.config.inbox(self.name)

    def has_submissions(self) -> bool:
        return bool(self.course.config.submitted(self.name))

    def collect(self, paths: Sequence[Path], hints: Hints) -> Iterator[Received]:
        rules = self.course.rules(self.name)
        return collect_submissions(self.course.config, self.master, paths, rules, hints)

    def find_answers(self, received: Received) -> Answers:
        return find_answers(self.master, received)

    def describe(self, book: Gradebook, tell: Callable[[str], None] = lambda _: None) -> None:
        if not self.course.is_packed:
            AutogradedFolder(self.course.config, self.name)  # It refuses an unsafe layout early.
            self.course.config.refuse_custom_steps()
            for note in self.course.config.notes:
                tell(note)
            store = SyncStore(book, self.name)
            known = store.assignment_state()
            if known is None or known.notebooks != self.master.notebooks:
                store.keep(AssignmentState(self.master.notebooks, due=known.due if known else None))
        super().describe(book)

    def is_written_back(self, book: Gradebook, submission: Submission) -> bool:
        if self.course.is_packed:
            return True
        state = SyncStore(book, self.name).student_state(submission.student)
        folder = self._autograded.of(state.their_id or submission.student)
        return state.written == self._version(submission) and folder.is_dir()

    def write_back(self, book: Gradebook, submission: Submission, result: Result) -> None:
        """As in nbgrader, a submission with no score has no folder."""
        unscored = result.error or any(each.fault for each in result.problems.values())
        if unscored or self.course.is_packed:
            return
        own = {name: book.blob(digest) for name, digest in submission.files.items()}
        store = SyncStore(book, self.name)
        state = store.student_state(submission.student)
        if not state.written:
            state.their_id = self._their_id(book, submission)
        contents = overlaid(self.working_files(own), result.files)
        time = submission.time_in(self.rules.zone)
        self._autograded.write(state.their_id or submission.student, time, contents)
        state.written = self._version(submission)
        state.blank = [
            f"{notebook.name}/{id_}"
            for notebook in self.master.notebooks
            for id_ in blank_answers(notebook, result.files.get(notebook.filename))
        ]
        store.keep(state, submission.student)

    def _their_id(self, book: Gradebook, submission: Submission) -> str:
        """nbgrader may know a student from an LMS's download already, under another id."""
        if submission.source not in LMSS:
            return ""
        row = book.row(self.name, submission.student)
        person = book.person(row.person) if row and row.person else None
        ids = {submission.student, *(person.ids if person else ())}
        known = [
            each["id"]
            for each in self._their_students
            if each["lms_user_id"] in ids or (person and ids & {each["id"], each["email"]})
        ]
        is_free = len(known) == 1 and book.counted(self.name, known[0]) is None
        return str(known[0]) if is_free else ""

    @cached_property
    def _their_students(self) -> list[Row]:
        with formgrader(self.course.config, self.name) as theirs:
            return theirs.students()

    @cached_property
    def _autograded(self) -> AutogradedFolder:
        return AutogradedFolder(self.course.config, self.name)

    def _version(self, submission: Submission) -> str:
        return f"{submission.id} {self.digest}"

    def prepare(self, job: Job, launcher: Launcher) -> None:
        runner = self._practice_runner if job.practice else self._runner
        for notebook in runner.master.notebooks:
            runner.reference(notebook, launcher)

    def grade(self, job: Job, launcher: Launcher) -> Result:
        notebooks = {n: c for n, c in job.files.items() if n.lower().endswith(".ipynb")}
        try:
            submitted = match_notebooks(self.master, {job.filename: job.content} | notebooks)
        except Unreadable as error:
            return Result(error=unreadable(str(error)))
        runner = self._practice_runner if job.practice else self._runner
        files = self.working_files(job.files)
        flags = [file_replaced(n) for n, own in job.files.items() if files.get(n, own) != own]
        if runner.opens_notebooks:
            files |= {f"{name}.ipynb": each.content for name, each in submitted.items()}
        problems: dict[str, ProblemResult] = {}
        saved: dict[str, bytes] = {}  # For autograded/.
        withheld = list(job.left_out)
        for notebook in runner.master.notebooks:
            if notebook.name not in submitted:
                problems |= absent_results(notebook)
                flags.append(notes.notebook_missing(notebook.filename))
                continue
            own = submitted[notebook.name]
            result, written = self._grade(notebook, own, files, withheld, runner, launcher)
            problems |= result.problems
            flags += result.flags
            saved = overlaid(saved, result.files)
            files = overlaid(files, written.kept)
            withheld += written.left_out
        if problems and all(map(is_blank, problems.values())):
            flags.append(no_answers())
        return Result(problems, tuple(flags), files={} if job.practice else saved)

    def working_files(self, submitted: Mapping[str, bytes]) -> dict[str, bytes]:
        """All that lies beside the notebooks when they run."""
        theirs = {n: c for n, c in submitted.items() if not n.lower().endswith(".ipynb")}
        return overlaid(theirs, self.master.course_files)

    def _grade(
        self,
        notebook: MasterNotebook,
        submitted: SubmittedNotebook,
        files: dict[str, bytes],
        withheld: list[str],
        runner: Runner,
        launcher: Launcher,
    ) -> tuple[Result, WrittenFiles]:
        aligner, scan = self._tools[notebook.name]
        reference = runner.reference(notebook, launcher)
        rebuilt = Rebuilt(notebook, aligner, submitted.cells)
        known = runner.known_pictures(notebook, launcher)
        with runner.session(launcher, files, known=known) as session:
            ran = list(run_steps(session, rebuilt.steps))
            written = runner.written(notebook, session, files)
        if known:
            known.fill_in(run for _, run in ran)
        problems = problem_results(rebuilt, ran, reference, self.master.ignored_stderr, withheld)
        code = [s.source for s in rebuilt.steps if s.runs and not _is_given(rebuilt, s.place)]
        code += modules_in({n: c for n, c in files.items() if c != self.master.files.get(n)})
        where = notebook.filename if len(self.master.notebooks) > 1 else ""
        cells = (RanCell(step.number, step.source, run) for step, run in ran)
        flags = (
            *(tampering(sign, where) for sign in scan.signs(code)),
            *_repairs(submitted, rebuilt, where),
            *incidents(cells, reference.runs, where),
        )
        saved = overlaid(
            worth_keeping(written.kept, self.limits.output_mb * MB // 2),
            {notebook.filename: autograded_notebook(notebook, ran, self.master.output_lines)},
        )
        return Result(problems, flags, files=saved), written

    @cached_property
    def _tools(self) -> dict[str, tuple[Aligner, TamperingScan]]:
        return {n.name: (Aligner(n), _tampering_scan(n)) for n in self.master.notebooks}

    @cached_property
    def _practice_runner(self) -> Runner:
        return Runner(self.master.without_hidden_tests())

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.msgpack.encode(self.master)).hexdigest()[:24]

    @cached_property
    def parts(self) -> list[Part]:
        return [
            Part(
                cell.part,
                cell.title,
                cell.points,
                self.digest,
                _prompt(notebook, place),
                points_by_hand=0.0 if cell.role == "test" else cell.points,
            )
            for notebook in self.master.notebooks
            for place, cell in enumerate(notebook.cells)
            if cell.part
        ]

    @property
    def markers(self) -> list[str]:
        return [cell.id for n in self.master.notebooks for cell in n.cells if cell.id]

    @property
    def boilerplate(self) -> list[str]:
        return [c.released for n in self.master.notebooks for c in n.cells if c.kind == "code"]

    def packed(self) -> bytes:
        return msgspec.msgpack.encode(self.master)

    def sources(self) -> dict[Path, bytes]:
        settings = {Path(p.name): p.read_bytes() for p in self.course.root.glob("course.toml")}
        return {Path(CONFIG): b"", PACKED: self.packed(), **settings}


def _is_given(rebuilt: Rebuilt, place: int | None) -> bool:
    return place is not None and rebuilt.notebook.cells[place].is_locked


def _tampering_scan(notebook: MasterNotebook) -> TamperingScan:
    code = [cell for cell in notebook.cells if cell.kind == "code"]
    return TamperingScan(
        given=[cell.solved for cell in code if cell.role in ("plain", "locked")],
        answers=[cell.solved for cell in code if cell.is_answer],
        tests=[cell.solved for cell in code if cell.role == "test"],
    )


def _repairs(submitted: SubmittedNotebook, rebuilt: Rebuilt, where: str) -> Iterator[Note]:
    notebook = rebuilt.notebook
    if rebuilt.repairs and not has_cells_of(notebook, submitted):
        yield notes.wrong_file(submitted.filename)
    if submitted.filename != notebook.filename:
        yield notes.renamed(submitted.filename, notebook.filename)
    if submitted.kernel not in (*_USUAL_KERNELS, notebook.kernelspec.get("name")):
        yield notes.other_kernel(submitted.kernel[:60], where)
    for repair, cells in rebuilt.repairs.items():
        yield notes.repaired(repair, list(dict.fromkeys(cells)), where)


def _prompt(notebook: MasterNotebook, place: int) -> str:
    """A task's own text, or else the nearest run of Markdown above."""
    above = [cell for cell in notebook.cells[: place + 1] if not cell.is_answer]
    while above and above[-1].kind != "markdown":
        above.pop()
    if notebook.cells[place].role == "task":
        above = above[-1:]
    run = list(takewhile(lambda cell: cell.kind == "markdown", reversed(above)))[:3]
    return "\n\n".join(cell.released for cell in reversed(run))
