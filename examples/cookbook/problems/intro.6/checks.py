problem = Problem("An endless generator")


@problem.cases("powers", count=12, take=6)
def any_base(rng, size):
    """Yields the powers in turn."""
    return [int(rng.integers(2, 5 * size))]
