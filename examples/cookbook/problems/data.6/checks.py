import pandas as pd

problem = Problem("A fitted model")


@problem.check(practice=False)
def predicts_new_parcels(model, rng):
    """The model predicts the weight of new parcels."""
    new = pd.DataFrame(rng.uniform(1, 5, (20, 2)), columns=["length", "width"])
    error = np.abs(model.predict(new) - (3 * new.length + 2 * new.width)).mean()
    assert error < 1, f"Its mean error is {error:.2f}."
