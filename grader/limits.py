"""What one submission may use, and the accidents that stop its code."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

MB = 2**20
Seconds = Annotated[float, Meta(gt=0, le=10**6)]
Count = Annotated[int, Meta(gt=0, le=10**9)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """`course.toml` and a problem can change each figure."""

    cpu_seconds: Seconds = 30  # For one cell or one check.
    notebook_cpu_seconds: Seconds = 600  # For all the cells of a notebook, with their replays.
    memory_mb: Count = 2048
    processes: Count = 128  # Threads count too.
    disk_mb: Count = 256
    output_mb: Count = 8  # Output past this is dropped, at no cost to the student.
    answer_mb: Count = 16  # All that an answer returns in one check.
    file_mb: Count = 64
    cells: Count = 5000

    @property
    def idle_seconds(self) -> float:
        """The wall clock behind the CPU limit. Time spent waiting for a core does not count."""
        return 2 * self.cpu_seconds + 5


Cause = Literal[
    "cpu", "waiting", "notebook_cpu", "memory", "processes", "disk", "files", "crash", "killed"
]

_TIME_LIMIT = "the instructor can raise the limit with --time-limit or `cpu_seconds`"
# For each cause: what happened, and which setting would have allowed it.
_WORDING: dict[Cause, tuple[str, str]] = {
    "cpu": ("was stopped after {:g} s", _TIME_LIMIT),
    "waiting": ("was stopped after {:g} s of waiting", _TIME_LIMIT),
    "notebook_cpu": ("was not run: the cells had used {:g} s", "`notebook_cpu_seconds`"),
    "memory": ("needed more than {:g} MB of memory", "`memory_mb` under [limits] in course.toml"),
    "processes": (
        "needed more than {:g} processes and threads",
        "`processes` under [limits] in course.toml",
    ),
    "disk": ("needed more than {:g} MB of disk", "`disk_mb` under [limits] in course.toml"),
    "files": ("kept too many files open", ""),
    "crash": ("crashed or ended Python", ""),
    "killed": ("was ended by the machine, which may have run out of memory", ""),
}


class Accident(Struct, frozen=True):
    """Student code hung, crashed or passed a limit. Its texts complete "Cell 3 ..."."""

    cause: Cause
    limit: float = 0  # The figure that was passed, in the unit of its setting.

    @classmethod
    def past(cls, cause: Cause, limits: Limits) -> "Accident":
        figures: dict[Cause, float] = {
            "cpu": limits.cpu_seconds,
            "waiting": limits.idle_seconds,
            "notebook_cpu": limits.notebook_cpu_seconds,
            "memory": limits.memory_mb,
            "processes": limits.processes,
            "disk": limits.disk_mb,
        }
        return cls(cause, figures.get(cause, 0))

    @property
    def timed_out(self) -> bool:
        return self.cause in ("cpu", "waiting", "notebook_cpu")

    @property
    def summary(self) -> str:
        return _WORDING[self.cause][0].format(self.limit)

    @property
    def explanation(self) -> str:
        """The summary, with the setting that raises the limit."""
        remedy = _WORDING[self.cause][1]
        return f"{self.summary} ({remedy})" if remedy else self.summary

    def __str__(self) -> str:
        return self.explanation
