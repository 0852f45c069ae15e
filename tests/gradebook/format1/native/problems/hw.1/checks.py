
from grader import Problem

problem = Problem("Doubling", strand="practice", points=2)


@problem.cases("double", count=5)
def whole_numbers(rng, size):
    """Doubles whole numbers."""
    return [int(rng.integers(10**8, 10**9))]
