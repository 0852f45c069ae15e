problem = Problem("Missing values")
problem.value("priced")
