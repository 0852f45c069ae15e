problem = Problem("Layer normalisation", strand="practice", points=3)
READY_MADE = ["scipy.stats.zscore", "sklearn.preprocessing.scale", "sklearn.StandardScaler"]
problem.ban("layer_norm", *READY_MADE, "torch.nn.LayerNorm", "torch.nn.functional.layer_norm")


@problem.cases("layer_norm", count=30, atol=1e-6, keeps_arguments=True)
def any_batch(rng, size):
    """Normalises each row by itself, then applies each unit's gain and shift."""
    n, m = rng.integers(1, size + 2, 2)
    gamma, beta = rng.integers(-3, 4, (2, m)).astype(float)
    return [rng.integers(-4, 5, (n, m)).astype(float), gamma, beta, [1e-5, 0.25][rng.integers(2)]]


@problem.cases("layer_norm", count=12, atol=1e-6, keeps_arguments=True)
def awkward_rows(rng, size):
    """Copes with rows that are constant, that barely vary, or that lie far from 0."""
    Z = rng.normal(0, 1, (3, size + 2)).round(2) * [[0], [1e-3], [1]] + [[2], [0], [1e7]]
    Z[2, 0] += 4
    gamma, beta = rng.integers(1, 4, (2, size + 2)).astype(float)
    return [rng.permutation(Z), gamma, beta, [1e-5, 1e-8][size % 2]]


problem.formula("layer_norm_bound", {"m": "integer [2, oo)"}, points=1)
