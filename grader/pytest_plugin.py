"""Makes each problem's folder one test, so that `pytest problems/` validates a course."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

_LAUNCHERS = pytest.StashKey[dict[Path, Any]]()


def pytest_collect_directory(path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    in_course = path.parent.name == "problems" and (path.parent / "course.toml").is_file()
    if in_course and not path.name.startswith((".", "_")):
        return ProblemDirectory.from_parent(parent, path=path)
    return None


def pytest_unconfigure(config: pytest.Config) -> None:
    for _, launcher in config.stash.get(_LAUNCHERS, {}).values():
        launcher.close()


class ProblemDirectory(pytest.Directory):
    def collect(self) -> Iterator[pytest.Item]:
        yield Validation.from_parent(self, name="validate")


class Validation(pytest.Item):
    def runtest(self) -> None:
        # Imported here, since pytest loads this plugin for every project.
        from grader.courses.authoring import NativeCourse, complaints
        from grader.courses.isolation import authoring_launcher
        from grader.courses.protocol import Depth

        root, opened = self.path.parents[1], self.config.stash.setdefault(_LAUNCHERS, {})
        if root not in opened:
            opened[root] = NativeCourse(root), authoring_launcher(root)
        course, launcher = opened[root]
        if found := complaints(course, self.path.name, Depth(), launcher):
            pytest.fail("\n\n".join(found), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
