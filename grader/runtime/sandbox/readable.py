"""The one description of what student code may reach. Each back end enforces it in its own way."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

ENGINE = Path(__file__).resolve().parents[2]

_SYSTEM = """
    /bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share
    /usr/local/bin /usr/local/lib /usr/local/share /nix/store /var/cache/fontconfig
    /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/matplotlibrc
    /etc/os-release /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""
# Each student has these to themselves, as folders with these names in their scratch folder.
TEMPORARY_FOLDERS = {"/tmp": "tmp", "/var/tmp": "var-tmp", "/dev/shm": "shm"}


class Policy(Struct, frozen=True):
    """Student code may read these paths, and write only to its scratch folder."""

    readable: list[str]  # Real paths, none inside another.
    links: dict[str, str]  # The symbolic links on the way to them, with their targets.
    libraries: list[str]  # The readable folders that Python imports from.
    hidden: list[str]  # The course, its records and the submissions. The proof tries to read them.


def library_folders() -> list[str]:
    """The entries of `sys.path` that hold libraries. An editable install adds a course there."""
    paths = sysconfig.get_paths()
    own = [Path(paths[name]) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    own += [Path(sys.base_prefix, name) for name in ("DLLs", "lib", "lib64")]
    return [
        entry
        for entry in sys.path
        if os.path.isabs(entry)
        and (any(map(Path(entry).is_relative_to, own)) or any(Path(entry).glob("*.dist-info")))
    ]


def policy_for(libraries: Sequence[str], hidden: Iterable[Path]) -> Policy:
    """The system's programs, Python and `libraries`, without anything in `hidden`."""
    candidates = [*_SYSTEM.split(), *libraries, str(ENGINE), sys.executable]
    for prefix in {sys.prefix, sys.base_prefix}:
        candidates += [f"{prefix}/{name}" for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    candidates += filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    secrets = {path.resolve() for path in hidden}
    candidates = [path for path in candidates if os.path.exists(path)]
    roots = {Path(path).resolve() for path in candidates}
    allowed = {path for root in roots for path in _without(root, secrets)}
    links = {link: target for path in candidates for link, target in _links_on_the_way(Path(path))}
    importable = (Path(path).resolve() for path in (*libraries, str(ENGINE)) if os.path.isdir(path))
    return Policy(
        readable=sorted(str(path) for path in allowed if allowed.isdisjoint(path.parents)),
        links={str(link): to for link, to in links.items() if allowed.isdisjoint(link.parents)},
        libraries=[str(path) for path in importable if path in allowed],
        hidden=sorted(map(str, secrets)),
    )


def _links_on_the_way(path: Path) -> Iterator[tuple[Path, str]]:
    """Each link's real place and its target. /bin/sh may pass two: /bin, and /usr/bin/sh."""
    for part in (path, *path.parents):
        if part.is_symlink():
            link, target = part.parent.resolve() / part.name, os.readlink(part)
            yield link, target
            yield from _links_on_the_way(link.parent / target)


def _without(root: Path, secrets: set[Path]) -> Iterator[Path]:
    """A policy can only allow, so a folder that holds a secret is allowed child by child."""
    if root in secrets:
        return
    within = {secret for secret in secrets if secret.is_relative_to(root)}
    if not within:
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _without(child, within)
