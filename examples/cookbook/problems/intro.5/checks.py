problem = Problem("Writing a file")


@problem.cases("save_names", count=12)
def a_few_names(rng, size):
    """Writes one name on each line."""
    return [rng.choice(["ash", "elm", "fir", "oak"], size).tolist(), "names.txt"]
