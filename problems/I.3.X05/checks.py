problem = Problem("GELU and its dip", strand="mathematics", points=4)


@problem.cases("gelu", count=24, rtol=0, atol=1e-9, plot=(-4, 4), keeps_arguments=True)
def exact_gelu(rng, size):
    """Computes the exact GELU, on arrays of any shape."""
    shape = [(1,), (3,), (2, 2), (5,), (2, 3), (2, 1, 4)][size - 1]
    reach = [3, 3, 1, 7, 7, rng.choice([12, 1000])][size - 1]
    return [rng.uniform(-reach, reach, shape).round(1) + 0.0]


@problem.cases("gelu", count=1, rtol=0, atol=1e-9, keeps_arguments=True)
def out_to_the_tails(rng, size):
    """Stays exact where GELU is close to ReLU."""
    return [rng.permutation(np.arange(-64, 65) / 8)]


problem.formula("gelu_prime", {"z": "real"}, points=1, rtol=1e-9)
problem.number("gelu_dip_z", points=0.5, rtol=1e-4)
problem.number("gelu_dip_value", points=0.5, rtol=1e-4)
problem.number("gelu_tanh_gap", points=1, rtol=1e-4)
