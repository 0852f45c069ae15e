from networks import random_layers

problem = Problem("Counting linear regions", strand="theory", points=4)
problem.variant(lambda rng: {"regions_to_match": 1000 * int(rng.integers(3_000, 40_000))})


@problem.cases("pattern_count", count=42, keeps_arguments=True)
def any_depth(rng, size):
    """Counts the patterns of all the hidden layers together, with a unit at 0 as off."""
    if size == 6:  # The patterns differ in only a few of many units.
        layers = [(np.ones((1, 100)), -np.arange(100.0)), *random_layers(rng, [100, 1])]
        return [layers, np.arange(0, 100, 10)[:, None] + rng.integers(0, 20, (10, 1)) / 2]
    widths = rng.integers(1 + size // 4, 3 + size // 2, 2 + rng.integers(1, 2 + size // 2))
    X = rng.integers(-6, 7, (rng.integers(1, size**2 + 3), widths[0])) / 2
    return [random_layers(rng, widths), X]


problem.formula("plane_regions", {"n": "positive integer"})
problem.formula("deep_regions", dict.fromkeys(["n", "d", "L"], "positive integer"))
problem.number("matching_width")
