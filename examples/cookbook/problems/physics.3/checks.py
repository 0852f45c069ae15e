problem = Problem("An equation")
problem.formula("gas_law", dict.fromkeys("PVnRT", "positive"))
