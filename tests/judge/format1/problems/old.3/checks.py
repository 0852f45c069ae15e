problem = Problem("Asserts and words", points=2)
problem.written("reason", {"Gives a reason": 1})


@problem.check
def adds_up(pair):
    """The two numbers add up to 10."""
    assert pair.sum() == 10, f"They add up to {pair.sum()}."
