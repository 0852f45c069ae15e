problem = Problem("Leaving elementwise behind", strand="theory", points=2)
problem.formula("softmax_off_diagonal", dict.fromkeys(["s_i", "s_j"], "unit interval"), points=0.5)


@problem.cases("elementwise_jacobian", points=0.5, count=12, keeps_arguments=True)
def any_derivative(rng, size):
    """Puts the derivative that it is given in the right places."""
    dphi = [np.cos, np.sinh, lambda z: 1 / (1 + np.square(z))][rng.integers(3)]
    return [dphi, rng.integers(-4, 5, size) * (np.arange(size) != 2) / 2]


@problem.cases("softmax_jacobian", count=48, atol=1e-12, keeps_arguments=True)
def moderate_and_extreme(rng, size):
    """Gives softmax's Jacobian, also where the exponential overflows or underflows."""
    z = rng.normal(0, 2, size) + rng.choice([0, 0, 990, -990], rng.choice([1, size]))
    return [z.clip(-1000, 1000).round(1)]


@problem.cases("softmax_jacobian", count=12, atol=1e-12, keeps_arguments=True)
def ties_and_edges(rng, size):
    """Is right for equal entries, faint ones, and where the exponential only just fits."""
    top = [0, 5, 709.5, -720, -742, 1000][size - 1]
    gaps = [0, 0, rng.integers(1, 9) / 4, rng.integers(19, 23), top + 1000]
    return [top - rng.permutation(gaps[: [3, 4, 3, 3, 3, 5][size - 1]])]
