problem = Problem("What is left of a deep linear network", strand="mathematics", points=3)
problem.formula("two_layer_hessian", {"w_1": "real", "w_2": "real", "t": "positive"}, points=1)
problem.formula("saddle_eigenvalues", {"t": "positive"}, points=0.5)


@problem.cases("reachable_rank", points=0.5, count=48, keeps_arguments=True)
def any_depth(rng, size):
    """Gives the rank wherever the narrowest layer is."""
    return [rng.integers(1, 13, 2 + size // 2).tolist()]


def product(best_narrow_layers, T, r):
    W1, W2 = best_narrow_layers(T, r)
    shapes, wanted = (np.shape(W1), np.shape(W2)), ((len(T), r), (r, len(T[0])))
    assert shapes == wanted, f"W1 and W2 have the shapes {shapes}, not {wanted}."
    return {"W1 @ W2": np.dot(W1, W2)}


@problem.cases(
    "best_narrow_layers", through=product, count=24, rtol=1e-6, atol=1e-6, keeps_arguments=True
)
def tall_wide_and_square(rng, size):
    """The two layers multiply to the nearest matrix of that rank."""
    while True:
        T = rng.normal(0, 2, rng.integers(1 + (size > 1), size + 2, 2)).round(1) + 0.0
        if np.diff(np.linalg.svd(T, compute_uv=False), append=0).max() < -0.1:
            return [T, int(rng.integers(1, min(T.shape) + 1))]
