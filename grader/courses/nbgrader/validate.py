"""Proves the assignments of an nbgrader course."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from grader.courses.isolation import authoring_launcher
from grader.courses.native.course import settings_of
from grader.courses.nbgrader.config import CourseConfig
from grader.courses.nbgrader.markers import marker_faults, regions
from grader.courses.nbgrader.running import Runner
from grader.courses.nbgrader.source import label_of, notebook_paths, read_master, read_source
from grader.courses.nbgrader.validation import NotebookValidation
from grader.courses.protocol import Finding
from grader.errors import GraderError, WrongCall


def validate_course(
    root: Path, names: Sequence[str], mutation: bool, sandbox: bool
) -> Iterator[tuple[str, list[Finding]]]:
    """Yields each notebook with what was found, as it is done."""
    config = CourseConfig(root)
    if config.notes:
        yield "nbgrader_config.py", [Finding(note, fails=False) for note in config.notes]
    paths = {name: notebook_paths(config, name) for name in names or config.assignments()}
    if not paths:
        raise WrongCall(f"There is no notebook in {config.folder('source', 'ASSIGNMENT')}.")
    with closing(authoring_launcher(root, sandbox)) as launcher:
        for name, notebooks in paths.items():
            found = {label_of(config, path): _marker_findings(config, path) for path in notebooks}
            try:
                master = read_master(
                    config, name, settings_of(root), lambda: authoring_launcher(root, sandbox)
                )
            except GraderError as error:
                explained = [(label, findings) for label, findings in found.items() if findings]
                yield from explained or [(name, [Finding(str(error))])]
                continue
            runner = Runner(master)
            for label, notebook in zip(found, master.notebooks, strict=True):
                yield (
                    label,
                    [
                        *found[label],
                        *NotebookValidation(runner, notebook, launcher).findings(mutation),
                    ],
                )


def _marker_findings(config: CourseConfig, path: Path) -> list[Finding]:
    try:
        cells = read_source(config, path).cells
    except GraderError as error:
        return [Finding(str(error))]
    return [Finding(fault) for fault in marker_faults(cells, regions(config))]
