"""Decides what student code may read: the system's programs, Python and its libraries."""

import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[2]

_SYSTEM = """
    /bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share
    /usr/local/bin /usr/local/lib /usr/local/share /nix/store /var/cache/fontconfig
    /etc/alternatives /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/matplotlibrc
    /etc/os-release /etc/ssl/openssl.cnf /dev/zero /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""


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


def readable_paths(libraries: Iterable[str], hidden: Iterable[Path]) -> list[str]:
    candidates = [*_SYSTEM.split(), *libraries, str(ENGINE), sys.executable]
    for prefix in {sys.prefix, sys.base_prefix}:
        candidates += [f"{prefix}/{name}" for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    candidates += filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    secrets = {path.resolve() for path in hidden}
    roots = {Path(path).resolve() for path in candidates if os.path.exists(path)}
    allowed = {path for root in roots for path in _without(root, secrets)}
    return sorted(str(path) for path in allowed if allowed.isdisjoint(path.parents))


def _without(root: Path, secrets: set[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds a secret is allowed child by child."""
    if root in secrets:
        return
    within = {secret for secret in secrets if secret.is_relative_to(root)}
    if not within:
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _without(child, within)
