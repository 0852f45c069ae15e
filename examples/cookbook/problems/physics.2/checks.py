problem = Problem("Significant figures")
problem.value("photon", figures=3)
