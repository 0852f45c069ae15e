problem = Problem("Layers as objects", strand="practice", points=4)


def halves(rng, *shapes):
    return [rng.integers(-4, 5, shape) / 2 for shape in shapes]


def used_twice(layer, other, X, G, *attributes):
    """Only the latest input counts, whatever this layer or another saw before or since."""
    layer.forward(1 - X[:1])
    seen = {"forward(X)": layer.forward(X)}
    other.forward(-X)
    seen["backward(-G)"], seen["backward(G)"] = layer.backward(-G), layer.backward(G)
    seen |= {name: getattr(layer, name) for name in attributes}
    if attributes:
        layer.W, layer.b = layer.W + 1, layer.b - 1
    then = "with W + 1 and b - 1, " * bool(attributes)
    seen[f"{then}forward(-X)"], seen["then backward(G)"] = layer.forward(-X), layer.backward(G)
    return seen | {f"then {name}": getattr(layer, name) for name in attributes}


def as_affine(Affine, W, b, X, G):
    return used_twice(Affine(W, b), Affine(-W, -b), X, G, "dW", "db")


@problem.cases("AffineLayer", through=as_affine, points=2, count=9, keeps_arguments=True)
def affine_passes(rng, size):
    """The affine layer gives its output and three gradients, pass after pass."""
    n, d, m = [size] * 3 if size < 3 else rng.permutation([size - 2, 2, 3])
    return halves(rng, (d, m), m, (n, d), (n, m))


@problem.cases(
    "ReluLayer",
    through=lambda R, X, G: used_twice(R(), R(), X, G),
    points=1,
    count=9,
    keeps_arguments=True,
)
def relu_passes(rng, size):
    """ReLU passes a gradient back only where its own latest input was positive."""
    X, G = halves(rng, *[(size // 2 + 1, size + 1)] * 2)
    if size % 2:
        X[0, 0], G[0, 0] = 0, 1
    return [X / 2**40 if size == 6 else X, G]


class SineLayer:
    """The check's own, so that a chain is judged apart from the other two classes."""

    def __init__(self, M):
        self.M = M

    def forward(self, X):
        self.X = X
        return np.sin(X @ self.M)

    def backward(self, G):
        return (G * np.cos(self.X @ self.M)) @ self.M.T


def as_chain(Chain, sine_layers, X, G):
    parts = [SineLayer(M) for M in sine_layers]
    chain = Chain([parts[0], Chain(parts[1:])] if len(parts) > 3 else parts)
    return used_twice(chain, Chain([]), X, G)


@problem.cases("LayerChain", through=as_chain, points=1, count=6, keeps_arguments=True)
def chain_passes(rng, size):
    """A chain runs any layers forwards and backwards, other chains among them."""
    return [list(rng.normal(size=(size - 1, 2, 2)).round(1)), *rng.normal(size=(2, 2, 2)).round(1)]
