"""Makes each problem folder or notebook a test, so that `pytest problems/` validates a course."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_LAUNCHERS = pytest.StashKey[dict[Path, Any]]()


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if _is_in_problems(path) and path.name != "data":
        return ProblemDirectory.from_parent(parent, path=path)
    return None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not _is_in_problems(file_path):
        return None
    from grader.courses.authoring import is_notebook

    return ProblemNotebook.from_parent(parent, path=file_path) if is_notebook(file_path) else None


def _is_in_problems(path: Path) -> bool:
    in_course = path.parent.name == "problems" and (path.parent / "course.toml").is_file()
    return in_course and not path.name.startswith((".", "_"))


def pytest_unconfigure(config: pytest.Config) -> None:
    for _, launcher in config.stash.get(_LAUNCHERS, {}).values():
        launcher.close()


class ProblemDirectory(pytest.Directory):
    def collect(self) -> Iterator[pytest.Item]:
        yield Validation.from_parent(self, name="validate")


class ProblemNotebook(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Validation.from_parent(self, name="validate")


class Validation(pytest.Item):
    def runtest(self) -> None:
        # Imported here, since pytest loads this plugin for every project.
        from grader.courses.authoring import NativeCourse, findings
        from grader.courses.isolation import authoring_launcher
        from grader.courses.protocol import Depth

        root, opened = self.path.parents[1], self.config.stash.setdefault(_LAUNCHERS, {})
        if root not in opened:
            opened[root] = NativeCourse(root), authoring_launcher(root)
        course, launcher = opened[root]
        ids = [self.path.name] if self.path.is_dir() else course.select(self.path.stem)
        found = [each for id_ in ids for each in findings(course, id_, Depth(), launcher)]
        if failures := [finding.text for finding in found if finding.fails]:
            pytest.fail("\n\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
