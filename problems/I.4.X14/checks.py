from networks import random_layers

problem = Problem("Residual blocks", strand="mathematics", points=4)


def blocks_and_input(rng, size, d, inner):
    """A unit is exactly at its kink only among whole numbers, where rounding cannot move it."""
    decimals = 3 if size == 4 else 0
    blocks = [random_layers(rng, [d, m, d], decimals) for m in inner]
    x = rng.uniform(-2.5, 2.5, d).round(decimals) + 0.0
    if decimals:  # One unit is only just on.
        W, b = blocks[0][0]
        b[0] = 1e-9 - x @ W[:, 0]
    return blocks, x


@problem.cases("residual_jacobian", points=1.5, count=36, atol=1e-9, keeps_arguments=True)
def one_block(rng, size):
    """Differentiates the skip and the branch, also where a unit is exactly at its kink."""
    d, m = rng.integers(1, size // 2 + 3, 2)
    (block,), x = blocks_and_input(rng, size, d, [m])
    return [block, x]


@problem.cases("residual_stack_jacobian", points=1.5, count=30, atol=1e-9, keeps_arguments=True)
def several_blocks(rng, size):
    """Chains the blocks in order, each at its own input."""
    d, inner = rng.integers(1 + (size > 2), 4), rng.integers(1, 5, size // 2 + 1)
    return list(blocks_and_input(rng, size, d, inner))


problem.formula("residual_floor", {"c": "unit interval", "L": "positive integer"}, points=0.5)
problem.formula("residual_floor_limit", {"c": "unit interval"}, points=0.5)
