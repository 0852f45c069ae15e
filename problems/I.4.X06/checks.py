from networks import random_layers

problem = Problem("The Jacobian is a product", strand="mathematics", points=3)
SIZES = {"n": "positive integer", "h": "positive integer"}


@problem.cases("network_jacobian", count=48, keeps_arguments=True)
def whole_numbers(rng, size):
    """Gives the Jacobian of one layer or many, also where a pre-activation is exactly 0."""
    widths = rng.integers(1 + size // 4, size + 2, 1 + rng.integers(1, 2 + size // 2))
    return [random_layers(rng, widths), rng.integers(-2, 3, widths[0]) + 0.0]


@problem.cases("network_jacobian", count=12, keeps_arguments=True)
def equal_widths(rng, size):
    """Is right when all the shapes are square, and when a unit is only just on."""
    layers, x = random_layers(rng, [4] * (size + 1), 3), rng.normal(0, 1, 4).round(3)
    layers[0][1][0] = 1e-9 - x @ layers[0][0][:, 0]
    return [layers, x]


problem.formula("cost_from_input", SIZES, points=0.5)
problem.formula("cost_from_output", SIZES, points=0.5)
