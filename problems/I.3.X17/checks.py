problem = Problem("Off the compact set", strand="theory", points=4)


@problem.cases("outer_lines", points=1.5, count=48, atol=1e-7, keeps_arguments=True)
def any_units(rng, size):
    """Finds both lines, also with constant units and distant folds."""
    # Powers of two keep the arithmetic exact for an answer that measures f beyond the last fold.
    w = rng.choice([-2, -1, -0.5, 0, 0, 0.5, 1, 2], size) / rng.choice([1, 1, 1, 2**21], size)
    b, v = rng.integers(-4, 5, (2, size)) / 2
    return [w, b, v, rng.integers(-4, 5) / 2]


@problem.check(points=1, repeat=36)
def silent_inside_loud_outside(rogue_unit, rng):
    """The unit is 0 on the whole interval, and has the given value at x."""
    low, gap = int(rng.integers(-5, 4)) / 2, float(rng.choice([0.001, 0.25, 3]))
    high, shift = low + int(rng.integers(1, 5)), float(rng.choice([-50, -0.5, 2, 100]))
    x = round([low - gap, high + gap][rng.integers(2)], 3)
    w, b, v = map(float, rogue_unit(low, high, x, shift))
    for t, wanted in [(low, 0), (high, 0), (x, shift)]:  # A unit is monotonic: the ends suffice.
        found, call = v * max(w * t + b, 0) + 0.0, f"rogue_unit{low, high, x, shift}"
        assert abs(found - wanted) <= 1e-6, f"{call} is {found:.9g} at t = {t:g}, not {wanted:g}."


problem.written(
    "extrapolation_reply",
    {
        "Says that the promise is for one compact set at a time, which the real line is not": 0.5,
        "Argues that a finite ReLU network ends in a line, which cannot follow the sine": 0.5,
        "Says that good weights exist, with no promise that training finds them": 0.5,
    },
)
