"""Runs a command of this grader in a Linux container, for machines that cannot confine.

The container supplies Linux. The usual sandbox still stands between student code and the course.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from grader import files
from grader.cache import digest_of
from grader.errors import GraderError
from grader.grading.requirements import requirements_for
from grader.runtime.sandbox.readable import ENGINE

_HOST = PurePosixPath("/host")
_EXTRAS = ("site", "nbgrader")
_RECIPE = """\
FROM {base}
RUN apt-get update && apt-get install --yes --no-install-recommends libseccomp2 tzdata \\
    && rm -rf /var/lib/apt/lists/*
COPY requirements.txt versions.txt /opt/grader/
# The versions on the instructor's machine come first. The course's own pins may rule them out.
RUN install="python -m pip install --no-cache-dir -r /opt/grader/requirements.txt"; \\
    $install -c /opt/grader/versions.txt || $install
COPY grader /opt/grader/engine/grader
RUN chmod -R a+rX /opt/grader && python -m compileall -q /opt/grader/engine
ENV PYTHONPATH=/opt/grader/engine PYTHONUNBUFFERED=1 HOME=/tmp GRADER_IN_CONTAINER=1
ENTRYPOINT ["python", "-P", "-m", "grader"]
"""


@dataclass(frozen=True)
class Engine:
    program: str
    root_is_the_user: bool  # Whether files that root makes in a container belong to our user.


def find_engine() -> Engine:
    chosen = os.environ.get("GRADER_CONTAINER_ENGINE")
    programs = list(filter(None, map(shutil.which, [chosen] if chosen else ["docker", "podman"])))
    if not programs:
        raise GraderError(f"--container needs {chosen or 'Docker or Podman'}. Install it first.")
    for program in programs:
        asked = subprocess.run([program, "info"], capture_output=True, text=True, errors="replace")
        if asked.returncode == 0:
            is_mapped = re.search(r"rootless(?!: false)|Docker Desktop", asked.stdout)
            return Engine(program, sys.platform != "linux" or bool(is_mapped) or not os.geteuid())
    reason = asked.stderr.strip().partition("\n")[0]
    raise GraderError(f"{Path(program).stem} does not answer: {reason} Start it, and try again.")


def image_for(engine: Engine, root: Path, tell: Callable[[str], None]) -> str:
    """Builds it, unless this grader with these requirements has been built before."""
    requirements = requirements_for(root, _EXTRAS)
    base = "docker.io/library/python:{}.{}-slim".format(*sys.version_info)
    context = {
        "Dockerfile": _RECIPE.format(base=os.environ.get("GRADER_BASE_IMAGE", base)).encode(),
        "requirements.txt": requirements.wanted.encode(),
        "versions.txt": requirements.versions.encode(),
    }
    for path in ENGINE.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            context[f"grader/{path.relative_to(ENGINE).as_posix()}"] = path.read_bytes()
    # With this prefix, no engine looks for the name in a public registry.
    image = f"localhost/grader:{digest_of(context).hex()[:16]}"
    if not subprocess.run(
        [engine.program, "image", "inspect", image], capture_output=True
    ).returncode:
        return image
    for line in [*requirements.notices, "Building the container's image. This happens once."]:
        tell(line)
    with tempfile.TemporaryDirectory() as folder:
        for name, content in context.items():
            files.write(Path(folder, name), content)
        command = [engine.program, "build", "--tag", image, folder]
        built = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if built.returncode:
        last_lines = "\n".join(built.stdout.decode(errors="replace").splitlines()[-20:])
        raise GraderError(f"The image could not be built. It needs the network.\n{last_lines}")
    return image


def inside(path: PurePath) -> PurePosixPath:
    """Where an absolute path of this machine appears in the container."""
    drive = re.sub(r"\W+", "", path.drive)
    return _HOST.joinpath(drive, *path.parts[1:])


def run_command(
    engine: Engine,
    image: str,
    arguments: Sequence[str],
    folder: PurePath,
    mounts: Mapping[PurePath, bool],
    published: str | None = None,
) -> list[str]:
    """`mounts` says of each path whether it may be written. It is offline unless `published`."""
    command = [engine.program, "run", "--rm", "--security-opt", "label=disable"]
    command += ["--publish", published] if published else ["--network", "none"]
    if engine.root_is_the_user:
        # Student code may then run as another user. Shared folders need not honour files' modes,
        # so that user is kept out of the folder above them.
        command += ["--tmpfs", f"{_HOST}:mode=700"]
    else:
        command += ["--user", f"{os.getuid()}:{os.getgid()}"]
    for path, writable in sorted(mounts.items()):
        if any(path.is_relative_to(other) and mounts[other] for other in mounts if other != path):
            continue
        if ":" in str(inside(path)):
            raise GraderError(
                f"A container cannot be given {path}. Take the colon out of its name."
            )
        command += ["--volume", f"{path}:{inside(path)}:{'rw' if writable else 'ro'}"]
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        command += ["--interactive", "--tty"]
    return [*command, "--workdir", str(inside(folder)), image, *arguments]
