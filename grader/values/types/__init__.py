"""The entries of `grader.values.table`.

NumPy's names are imported one by one here, so that a slip such as `np.random = ...` in a notebook
does not break the packing of its answers.
"""
