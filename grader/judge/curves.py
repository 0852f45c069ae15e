"""Plots a function of one number against the solution's."""

import math

import numpy as np

from grader.details import Plot
from grader.judge.plain import unpacked
from grader.runtime.wire.peer import JudgePeer
from grader.values.arrays import as_array

_POINTS = 97
_VISIBLE = 0.005  # Of the height of the plot: about a pixel.


def middle_of(calls: list[bytes]) -> tuple[float, float] | None:
    """Where each call passes one float, the middle of the range that they cover."""
    arguments = [unpacked(call)[:-1] for call in calls]
    if not all(len(each) == 1 and isinstance(each[0], float) for each in arguments):
        return None
    low, high = np.quantile([each[0] for each in arguments], [0.15, 0.85], method="nearest")
    return (float(f"{low:.1g}"), float(f"{high:.1g}")) if -1e9 < low < high < 1e9 else None


def curve(
    peer: JudgePeer, answer: str, span: tuple[float, float], takes_arrays: bool
) -> Plot | None:
    """The answer's curve, as both the returned and the expected one."""
    x = np.linspace(*span, _POINTS)
    points = [x] if takes_arrays else x.tolist()
    results = peer.operate_each(answer, "call", [peer.pack([point, None]) for point in points])
    numbers = [unpacked(each) if isinstance(each, bytes) else math.nan for each in results]
    y = as_array(numbers[0] if takes_arrays else numbers)
    if y is None or y.shape != x.shape or y.dtype.kind == "c":
        return None
    heights = tuple(value if math.isfinite(value) else None for value in y.astype(float).tolist())
    return Plot(answer, tuple(x.tolist()), heights, heights)


def shows_a_difference(plot: Plot) -> bool:
    """Two equal curves beside a failure would only puzzle: the answer fails elsewhere."""
    returned, expected = (np.array(each, dtype=float) for each in (plot.returned, plot.expected))
    if (np.isnan(returned) != np.isnan(expected)).any():
        return True
    known = ~np.isnan(expected)
    gaps = np.abs(returned - expected)[known]
    return bool(known.any() and gaps.max() > _VISIBLE * np.ptp(expected[known]))
