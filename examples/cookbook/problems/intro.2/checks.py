problem = Problem("Changing a list")


@problem.cases("rotate")
def short_lists(rng, size):
    """Changes the list that it is given."""
    return [rng.integers(0, 10, size).tolist()]
