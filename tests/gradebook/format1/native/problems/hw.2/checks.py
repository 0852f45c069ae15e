
from grader import Problem

problem = Problem("Halving", strand="theory", points=4)


@problem.variant
def numbers(rng):
    return {"amount": 2 * int(rng.integers(10**6, 10**7))}


problem.number("half")
problem.written("why", {"Names the inverse": 2, "Gives an example": 1})
