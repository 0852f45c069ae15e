problem = Problem("Cases and a ban", points=2)
problem.ban("doubled", "numpy.multiply")


@problem.cases("doubled", count=12)
def short_lists(rng, size):
    """Doubles each number."""
    return [rng.integers(-9, 10, size).tolist()]


def twice(Counter, step):
    counter = Counter(step)
    return [counter.advance(), counter.advance()]


@problem.cases("Counter", through=twice, count=6)
def any_step(rng, size):
    """Keeps its total."""
    return [int(rng.integers(1, 1000))]
