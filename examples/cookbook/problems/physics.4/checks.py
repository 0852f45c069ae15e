problem = Problem("Exact and forgiving text")
problem.value("prefix", text="exact", practice=False)
problem.value("force_unit")
