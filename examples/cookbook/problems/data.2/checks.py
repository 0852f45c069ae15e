problem = Problem("Means by group")
problem.needs("data.1")
problem.value("mean_price")
