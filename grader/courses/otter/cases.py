"""Otter's rules for a question's points and for an autograder's settings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from grader.courses.otter.master import Case, Master

_HARMLESS_PLUGINS = ("otter.plugins.builtin.GmailNotifications",)


class Malformed(ValueError):
    """Its message says what is wrong and how to mend it. The reader adds the place."""


@dataclass(frozen=True)
class StatedCase:
    case: Case
    points: Any = None  # As the author gave them, if at all.


def stated_case(case: Case, settings: dict[str, Any]) -> StatedCase:
    case = replace(
        case,
        hidden=bool(settings.get("hidden")),
        success_message=str(settings.get("success_message") or ""),
        failure_message=str(settings.get("failure_message") or ""),
    )
    return StatedCase(case, settings.get("points"))


def share_points(total: Any, stated: Sequence[StatedCase]) -> tuple[Case, ...]:
    """Cases without points share what the others leave of the question's.

    If the question states none either, they share one point, or none if another case has any.
    """
    own = [each.points for each in stated]
    if isinstance(total, dict):
        total = number(total.get("each", 1), "`each`") * len(stated)
    if isinstance(total, list):
        if len(total) != len(stated):
            raise Malformed(f"`points` lists {len(total)} numbers for {len(stated)} tests")
        own, total = total, None
    given = sum(number(points, "`points`") for points in own if points is not None)
    if total is None:
        left = 0.0 if given else 1.0
    elif (left := number(total, "`points`") - given) < -1e-9:
        raise Malformed(f"the tests carry {given:g} points, and the question only {total:g}")
    share = max(0.0, left) / max(1, own.count(None))
    return tuple(
        replace(each.case, points=share if points is None else float(points))
        for each, points in zip(stated, own, strict=True)
    )


def number(value: Any, what: str) -> float:
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise Malformed(f"{what} must be a number from 0 up, and is {value!r}")
    return float(value)


def with_autograder_settings(master: Master, settings: dict[str, Any]) -> Master:
    """`settings` is otter_config.json, or `generate` in a master. What changes no score is left."""
    if str(settings.get("lang", "python")).lower() != "python":
        raise Malformed("it is an R assignment. Only Python can be graded")
    if settings.get("grade_from_log"):
        raise Malformed(
            "`grade_from_log` would load the variables that students saved. Take that setting "
            "out, so that their notebooks are run"
        )
    for plugin in settings.get("plugins") or ():
        name = next(iter(plugin), "") if isinstance(plugin, dict) else plugin
        if name not in _HARMLESS_PLUGINS:
            raise Malformed(
                f"the plug-in {name} may change scores, and grader runs no plug-ins. Take it out "
                "of `plugins`"
            )
    seed = settings.get("seed")
    if seed is not None and type(seed) is not int:
        raise Malformed(f"the seed must be a whole number, and is {seed!r}")
    scaling: dict[str, Any] = {
        key: number(settings[key], f"`{key}`")
        for key in ("points_possible", "score_threshold")
        if settings.get(key) is not None
    }
    return replace(
        master,
        assignment_name=str(settings.get("assignment_name") or ""),
        seed=seed,
        seed_variable=str(settings.get("seed_variable") or ""),
        **scaling,
    )
