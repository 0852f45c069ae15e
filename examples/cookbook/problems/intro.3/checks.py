problem = Problem("Raising an error")


@problem.cases("average", raises=ValueError)
def some_are_empty(rng, size):
    """Returns the average, or raises ValueError."""
    return [rng.integers(0, 10, size - 1).tolist()]
