"""Lists what to install on another machine, so that it gives the same grades as this one."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from grader.errors import GraderError

# What students' notebooks commonly import. Each is listed if it is installed here.
_LIKELY = ("mpmath", "pandas", "scikit-learn", "scipy", "seaborn")
_INDEX_OPTIONS = ("-i", "--index-url", "--extra-index-url", "--pre", "--only-binary", "--no-binary")


@dataclass(frozen=True)
class Requirements:
    wanted: str  # A requirements file with the grader's needs and the course's.
    versions: str  # A constraints file with the versions here, where the course allows them.
    notices: list[str]


def requirements_for(
    root: Path, extras: Iterable[str] = (), modules: Iterable[str] = ()
) -> Requirements:
    """`modules` are those that the course imports. A contradiction raises GraderError."""
    providers = metadata.packages_distributions() if modules else {}
    imported = {name for module in modules for name in providers.get(module, ())} - {"grader"}
    ours = [
        *_graders_own(extras),
        *map(Requirement, sorted(filter(_version, {*_LIKELY, *imported}))),
    ]
    path = root / "requirements.txt"
    lines = path.read_bytes() if path.is_file() else b""
    options, theirs = _read(lines, path)

    allowed: dict[str, SpecifierSet] = defaultdict(SpecifierSet)
    for requirement in [*ours, *theirs]:
        if requirement.marker and not requirement.marker.evaluate({"sys_platform": "linux"}):
            continue
        name: str = canonicalize_name(requirement.name)
        if not _is_possible(allowed[name] & requirement.specifier):
            raise GraderError(
                f"{path} asks for {requirement}, which conflicts with {name}{allowed[name]}, as "
                "grader or an earlier line needs. Change or remove that line."
            )
        allowed[name] &= requirement.specifier

    versions, notices = [], []
    by_address = {canonicalize_name(each.name) for each in theirs if each.url}
    for name, specifier in allowed.items():
        if name in by_address or (version := _version(name)) is None:
            continue
        if specifier.contains(version, prereleases=True):
            versions.append(f"{name}=={version}")
        else:
            notices.append(
                f"requirements.txt rules out {name} {version}, which is installed here, so "
                "grades there may differ from grades here."
            )
    wanted = dict.fromkeys([*options, *map(str, ours), *map(str, theirs)])
    return Requirements("\n".join(wanted) + "\n", "\n".join(versions) + "\n", notices)


def _graders_own(extras: Iterable[str]) -> Iterator[Requirement]:
    for requirement in map(Requirement, metadata.requires("grader") or []):
        marker, requirement.marker = requirement.marker, None
        places = ({"sys_platform": "linux", "extra": extra} for extra in ("", *extras))
        if marker is None or any(map(marker.evaluate, places)):
            yield requirement


def _read(content: bytes, path: Path) -> tuple[list[str], list[Requirement]]:
    """The lines that choose a package index, and the packages."""
    # PowerShell saves `pip freeze` as UTF-16.
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    text = re.sub(r"\\\r?\n", " ", content.decode(encoding, errors="replace"))
    options, requirements = [], []
    for written in text.splitlines():
        line = re.sub(r"(^|\s)(#.*|--hash[= ]\S+)", "", written).strip()
        if line.startswith(_INDEX_OPTIONS):
            options.append(line)
        elif line:
            requirement = None
            with suppress(InvalidRequirement):
                requirement = Requirement(line)
            # The grader brings its own code, and on PyPI its name is somebody else's package.
            if requirement and canonicalize_name(requirement.name) == "grader":
                continue
            if requirement is None or (requirement.url or "").startswith("file:"):
                raise GraderError(
                    f"{path}: `{line}` cannot be installed on another machine. Give each package "
                    "a line of its own, such as `pandas>=2`, and put the course's own modules in "
                    "a folder that `libraries` in course.toml names."
                )
            requirements.append(requirement)
    return options, requirements


def _is_possible(specifier: SpecifierSet) -> bool:
    """If any version fits, so does one of the bounds, or one just above it."""
    candidates = ["0"]
    for bound in specifier:
        with suppress(InvalidVersion):
            version = Version(bound.version.removesuffix(".*"))
            candidates += [str(version), f"{version.base_version}.0.0.1", f"{version.major + 1}"]
    return any(specifier.contains(each, prereleases=True) for each in candidates)


def _version(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return Version(metadata.version(package)).public
    return None
